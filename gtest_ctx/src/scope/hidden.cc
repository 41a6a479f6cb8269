#include "scope/hidden.h"

#include <algorithm>
#include <vector>

namespace gtest_ctx::scope {

HiddenColumns FindHiddenColumns(const Schema& schema, const ScopePolicy& policy) {
  HiddenColumns hidden;
  for (const TableColumn& entry : policy.hidden) {
    const Relation* listed = schema.FindListed(entry.table);
    if (listed == nullptr) continue;
    const StoredColumn column{listed, schema.Fold(entry.column)};
    for (const auto& [id, table] : schema.relations) {
      std::vector<const Relation*> line = schema.Ancestors(table);
      line.push_back(&table);
      if (std::ranges::count(line, listed) == 0) continue;
      for (const Relation* sharer : line) hidden[sharer].try_emplace(column.name, column);
    }
  }
  return hidden;
}

void Expose(const Origin& value, Block& block) {
  const auto found = value.block->hidden.find(value.var);
  if (found != value.block->hidden.end() && !block.exposes) block.exposes = found->second;
}

void ExposeColumns(const Block& source, Block& block) {
  if (source.hidden.empty()) return;
  for (const Var column : source.columns) Expose({&source, column}, block);
}

void PassHidden(const Origin& value, Block& block, Var var) {
  const auto found = value.block->hidden.find(value.var);
  if (found != value.block->hidden.end()) block.hidden.try_emplace(var, found->second);
}

std::optional<StoredColumn> HiddenInResult(const Block& statement) {
  Block reader;
  reader.exposes = statement.exposes;
  ExposeColumns(statement, reader);
  return reader.exposes;
}

}  // namespace gtest_ctx::scope
