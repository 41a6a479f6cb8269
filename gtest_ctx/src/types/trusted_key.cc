#include "types/trusted_key.h"

#include <algorithm>

#include "types/ownership_rule.h"

namespace gtest_ctx {

std::vector<TableKey> KeysOfTable(const Catalogue& catalogue, const Table& table) {
  std::vector<TableKey> keys;
  for (const ForeignKey& key : table.foreign_keys) {
    const Table* target = catalogue.Find(key.target);
    if (target != nullptr && key.columns.size() == key.target_columns.size()) {
      keys.push_back({&table, &key, target});
    }
  }
  return keys;
}

const std::string& TableKey::NamingColumn(const ScopePolicy& policy) const {
  const OwnedTable* rule = policy.FindOwned(*table);
  const auto telling = std::ranges::find_if(key->columns, [&](const std::string& column) {
    return rule == nullptr || OwnerColumn(*rule) != column;
  });
  return telling == key->columns.end() ? key->columns.front() : *telling;
}

std::string TableKey::Name(const ScopePolicy& policy) const {
  return table->label + "." + NamingColumn(policy);
}

std::vector<TableKey> KeysOfColumn(const Catalogue& catalogue, const Table& table,
                                   const std::string& column) {
  std::vector<TableKey> keys = KeysOfTable(catalogue, table);
  std::erase_if(
      keys, [&](const TableKey& it) { return std::ranges::count(it.key->columns, column) == 0; });
  const auto is_composite = [](const TableKey& it) { return it.key->columns.size() > 1; };
  if (!std::ranges::all_of(keys, is_composite)) std::erase_if(keys, is_composite);
  return keys;
}

std::vector<TableKey> KeysOfJoins(const ScopePolicy& policy, const Catalogue& catalogue) {
  std::vector<TableKey> keys;
  for (const TrustedJoin& join : policy.trusted_joins) {
    const TableKey key{catalogue.Find(join.table), &join.key, catalogue.Find(join.key.target)};
    if (key.table != nullptr && key.target != nullptr) keys.push_back(key);
  }
  return keys;
}

std::vector<TableKey> TrustableKeys(const ScopePolicy& policy, const Catalogue& catalogue) {
  const auto has_owner_column = [&](const Table& table) {
    const std::vector<const OwnedTable*> chain = RuleChain(policy, catalogue, table);
    return !chain.empty() && SubjectColumn(*chain.back());
  };
  std::vector<TableKey> keys;
  for (const Table& table : catalogue.tables) {
    if (!has_owner_column(table)) continue;
    for (const TableKey& key : KeysOfTable(catalogue, table)) {
      if (has_owner_column(*key.target)) keys.push_back(key);
    }
  }
  for (const TableKey& key : KeysOfJoins(policy, catalogue)) {
    if (has_owner_column(*key.table) && has_owner_column(*key.target)) keys.push_back(key);
  }
  return keys;
}

std::vector<TableKey> TrustedKeys(const ScopePolicy& policy, const Catalogue& catalogue) {
  if (policy.trusts_all_keys) return TrustableKeys(policy, catalogue);
  std::vector<TableKey> named = KeysOfJoins(policy, catalogue);
  for (const TableColumn& entry : policy.trusted_keys) {
    const Table* table = catalogue.Find(entry.table);
    if (table == nullptr) continue;
    for (const TableKey& key : KeysOfColumn(catalogue, *table, entry.column)) named.push_back(key);
  }
  if (named.empty()) return named;
  std::vector<TableKey> keys = TrustableKeys(policy, catalogue);
  std::erase_if(keys, [&](const TableKey& key) { return std::ranges::count(named, key) == 0; });
  return keys;
}

}  // namespace gtest_ctx
