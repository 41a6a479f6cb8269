#include "cli/init/private_data.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "cli/init/conditions.h"
#include "cli/init/names.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::init {

bool IsPersonal(const Table& table) {
  const auto is_secret = [&](const Column& column) { return LooksSecret(table, column); };
  return IsAboutPeople(table) || std::ranges::any_of(table.columns, is_secret);
}

std::set<std::string> PrivateTables(const Catalogue& catalogue) {
  std::set<std::string> found;
  for (const Table& table : catalogue.tables) {
    if (IsPersonal(table) || IsAboutTenants(table) || PolymorphicLinkOf(table)) {
      found.insert(table.label);
    }
  }
  const auto leads_to_one = [&](const ForeignKey& key) {
    return found.contains(key.target) && !NamesAnActor(key.columns.back());
  };
  for (std::size_t before = 0; before != found.size();) {
    before = found.size();
    for (const Table& table : catalogue.tables) {
      if (std::ranges::any_of(table.foreign_keys, leads_to_one)) found.insert(table.label);
    }
  }
  return found;
}

// A column that joins tables or decides an owner is read by every correct query.
std::vector<TableColumn> SecretColumns(const ScopePolicy& policy, const Catalogue& catalogue) {
  std::set<std::pair<std::string, std::string>> links;
  for (const Table& table : catalogue.tables) {
    for (const ForeignKey& key : table.foreign_keys) {
      for (const std::string& column : key.columns) links.emplace(table.label, column);
      for (const std::string& column : key.target_columns) links.emplace(key.target, column);
    }
  }
  for (const OwnedTable& rule : policy.owned)
    links.emplace(rule.table, OwnerColumn(rule).value_or(""));

  std::vector<TableColumn> secrets;
  for (const Table& table : catalogue.tables) {
    if (table.kind != Table::Kind::kTable) continue;
    for (const Column& column : table.columns) {
      if (LooksSecret(table, column) && !links.contains({table.label, column.name}) &&
          column.name.find('.') == std::string::npos) {
        secrets.push_back({table.label, column.name});
      }
    }
  }
  return secrets;
}

}  // namespace gtest_ctx::init
