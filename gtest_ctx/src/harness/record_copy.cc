#include "harness/record_copy.h"

#include <algorithm>
#include <string>
#include <vector>

#include "entities/entities.h"
#include "scope/judge.h"
#include "types/tenant_schema.h"
#include "types/trusted_key.h"

namespace gtest_ctx::harness {
namespace {

std::vector<std::string> WideTableStatements(const Suite& suite, const DatabaseSpec& spec,
                                             const Catalogue& catalogue) {
  std::vector<std::string> statements;
  if (suite.wide_tables.empty()) return statements;
  if (suite.entities.empty()) {
    throw BadInput({suite.file.string()}, "'wide_tables' are made from 'entities'; add that key");
  }
  const EntityModel model = entities::Load(suite.entities);
  const bool holds_entities = std::ranges::all_of(
      model.entities, [&](const Entity& entity) { return catalogue.Find(entity.table); });
  if (&spec != &suite.database && !holds_entities) return statements;

  for (const auto& [table, entity] : suite.wide_tables) {
    if (catalogue.Find(table) != nullptr) continue;  // The setup's own, which parity then checks.
    for (std::string& sql : entities::MakeWideTable(model, catalogue, entity, spec.engine, table)) {
      statements.push_back(std::move(sql));
    }
  }
  return statements;
}

}  // namespace

std::unique_ptr<db::Source> OpenSource(const Suite& suite, const DatabaseSpec& spec) {
  db::SourceOptions options{.clock = suite.clock, .seed = suite.seed};
  if (!suite.wide_tables.empty()) {
    options.after_setup = [&](const Catalogue& made) {
      return WideTableStatements(suite, spec, made);
    };
  }
  return db::Source::Open(spec, options);
}

RecordCopy::RecordCopy(const Suite& suite, const DatabaseSpec& database)
    : spec(database), source(OpenSource(suite, database)), scope(suite.scope) {
  if (!scope) return;
  const auto lacks = [&catalogue = everything().catalogue()](const std::string& table) {
    return catalogue.Find(table) == nullptr;
  };
  std::erase_if(scope->owned, [&](const OwnedTable& entry) { return lacks(entry.table); });
  std::erase_if(scope->public_tables, lacks);
  for (std::vector<TableColumn>* columns : {&scope->trusted_keys, &scope->hidden}) {
    std::erase_if(*columns, [&](const TableColumn& entry) { return lacks(entry.table); });
  }
  std::erase_if(scope->trusted_joins, [&](const TrustedJoin& join) {
    return lacks(join.table) || (join.key.target != kAnyTable && lacks(join.key.target));
  });
  scope = WithTenantTables(*scope, everything().catalogue());
}

void RecordCopy::FollowHidden() {
  if (scope->hidden.empty()) return;
  withheld = scope::Judge(everything(), *scope, spec.settings)
                 .FollowDefinitions(*scope, everything().catalogue());
}

Catalogue TablesOfAll(const std::deque<RecordCopy>& copies) {
  Catalogue all;
  for (const RecordCopy& copy : copies) {
    for (const Table& table : copy.everything().catalogue().tables) {
      const auto place = std::ranges::lower_bound(all.tables, table.label, {}, &Table::label);
      if (place == all.tables.end() || place->label != table.label) all.tables.insert(place, table);
    }
  }
  return all;
}

}  // namespace gtest_ctx::harness
