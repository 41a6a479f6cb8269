#include "scope/hidden.h"

#include <algorithm>
#include <vector>

#include "sql/tokens.h"

namespace gtest_ctx::scope {
namespace {

void AddGeneratedColumns(const Relation& table, std::map<std::string, StoredColumn>& hidden) {
  for (std::size_t before = 0; before < hidden.size();) {
    before = hidden.size();
    for (const Attribute& column : table.columns) {
      if (column.generated_by.empty()) continue;
      const auto tokens = sql::Scan(column.generated_by);
      if (!tokens) hidden.try_emplace(column.name, hidden.begin()->second);  // It may use any.
      for (const sql::Token& token : tokens.value_or(std::vector<sql::Token>())) {
        const auto source = std::ranges::find_if(hidden, [&](const auto& entry) {
          return token.text == entry.first || token.text == QuoteIdentifier(entry.first);
        });
        if (source != hidden.end()) hidden.try_emplace(column.name, source->second);
      }
    }
  }
}

}  // namespace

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
  for (auto& [table, columns] : hidden) AddGeneratedColumns(*table, columns);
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
