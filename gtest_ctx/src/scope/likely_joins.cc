#include "scope/likely_joins.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "base/text.h"
#include "types/ownership_rule.h"
#include "types/tenant_schema.h"
#include "types/trusted_key.h"

namespace gtest_ctx::scope {
namespace {

using TablesByIdName = std::map<std::string, const Table*>;

std::string Unspaced(const std::string& name) { return ReplaceAll(AsciiLower(name), "_", ""); }

void AddIdNames(const Table& table, TablesByIdName& tables) {
  const std::string name = Unspaced(table.name);
  for (const auto& [plural, singular] :
       std::map<std::string, std::string>{{"", ""}, {"s", ""}, {"es", ""}, {"ies", "y"}}) {
    if (name.size() <= plural.size() || !name.ends_with(plural)) continue;
    tables.emplace(name.substr(0, name.size() - plural.size()) + singular + "id", &table);
  }
}

std::optional<ForeignKey> LikelyKeyOf(const Table& table, const Column& column,
                                      const TablesByIdName& tables) {
  if (IsPolymorphicUuid(table, column)) {
    return ForeignKey{{column.name}, std::string(kAnyTable), {"id"}};
  }
  const std::string name = Unspaced(column.name);
  for (std::size_t start = 0; name.ends_with("id") && start < name.size(); ++start) {
    const auto found = tables.find(name.substr(start));
    if (found == tables.end()) continue;
    const Table& target = *found->second;
    if (&target == &table && target.primary_key.front() == column.name) break;
    return ForeignKey{{column.name}, target.label, target.primary_key};
  }
  return std::nullopt;
}

}  // namespace

std::vector<TrustedJoin> LikelyJoins(const ScopePolicy& policy, const Catalogue& catalogue) {
  std::vector<const Table*> owned;
  TablesByIdName by_id_name;
  for (const Table& table : catalogue.tables) {
    if (IsTenantTable(policy, table) || !HasOwnerColumn(policy, catalogue, table)) continue;
    owned.push_back(&table);
    if (table.primary_key.size() == 1) AddIdNames(table, by_id_name);
  }
  std::vector<TrustedJoin> joins;
  for (const Table* table : owned) {
    for (const Column& column : table->columns) {
      const std::optional<ForeignKey> key = LikelyKeyOf(*table, column, by_id_name);
      const auto is_listed = [&](const TrustedJoin& join) {
        return join.key.columns.front() == column.name && catalogue.Find(join.table) == table;
      };
      if (key && KeysOfColumn(catalogue, *table, column.name).empty() &&
          OwnerColumn(*policy.FindOwned(*table)) != column.name &&
          std::ranges::none_of(policy.trusted_joins, is_listed)) {
        joins.push_back({table->label, *key});
      }
    }
  }
  return joins;
}

}  // namespace gtest_ctx::scope
