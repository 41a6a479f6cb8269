#include "types/trusted_key.h"

#include <algorithm>

#include "base/text.h"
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
  const auto non_owner = std::ranges::find_if(key->columns, [&](const std::string& column) {
    return rule == nullptr || OwnerColumn(*rule) != column;
  });
  return non_owner == key->columns.end() ? key->columns.front() : *non_owner;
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

bool IsUuid(const Column& column) { return AsciiLower(column.type) == "uuid"; }

bool IsUniqueAlone(const Table& table, const std::string& column) {
  const std::vector<std::string> key = {column};
  return table.primary_key == key || std::ranges::count(table.unique_keys, key) > 0;
}

bool IsPolymorphicUuid(const Table& table, const Column& column) {
  const std::string name = AsciiLower(column.name);
  if (!IsUuid(column) || name.size() <= 2 || !name.ends_with("id")) return false;
  const std::string type = name.substr(0, name.size() - 2) + "type";
  return std::ranges::any_of(table.columns,
                             [&](const Column& other) { return AsciiLower(other.name) == type; });
}

bool HasOwnerColumn(const ScopePolicy& policy, const Catalogue& catalogue, const Table& table) {
  const std::vector<const OwnedTable*> chain = RuleChain(policy, catalogue, table);
  return !chain.empty() && SubjectColumn(*chain.back());
}

std::vector<TableKey> TrustableKeys(const ScopePolicy& policy, const Catalogue& catalogue) {
  std::vector<TableKey> keys;
  for (const Table& table : catalogue.tables) {
    if (!HasOwnerColumn(policy, catalogue, table)) continue;
    for (const TableKey& key : KeysOfTable(catalogue, table)) {
      if (HasOwnerColumn(policy, catalogue, *key.target)) keys.push_back(key);
    }
  }
  return keys;
}

std::vector<TableKey> KeysOfJoin(const TrustedJoin& join, const ScopePolicy& policy,
                                 const Catalogue& catalogue) {
  std::vector<TableKey> keys;
  const Table* table = catalogue.Find(join.table);
  if (table == nullptr || !HasOwnerColumn(policy, catalogue, *table)) return keys;
  const auto add = [&](const Table* target) {
    if (target != nullptr && HasOwnerColumn(policy, catalogue, *target)) {
      keys.push_back({table, &join.key, target, /*is_join=*/true});
    }
  };
  if (join.key.target != kAnyTable) {
    add(catalogue.Find(join.key.target));
    return keys;
  }
  for (const Table& target : catalogue.tables) {
    const Column* key = target.FindColumn(join.key.target_columns.front());
    if (key != nullptr && IsUuid(*key) && IsUniqueAlone(target, key->name)) add(&target);
  }
  return keys;
}

std::vector<TableKey> TrustedKeys(const ScopePolicy& policy, const Catalogue& catalogue) {
  if (policy.trusts_all_keys) return TrustableKeys(policy, catalogue);
  std::vector<TableKey> named;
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
