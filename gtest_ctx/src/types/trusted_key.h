// The foreign keys that `trusted_keys` names, and those that `trusted_joins` adds.
#ifndef GTEST_CTX_TYPES_TRUSTED_KEY_H_
#define GTEST_CTX_TYPES_TRUSTED_KEY_H_

#include <string>
#include <vector>

#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx {

// Points into a catalogue, and for a trusted join into the policy.
struct TableKey {
  const Table* table;
  const ForeignKey* key;
  const Table* target;

  // The column by which `trusted_keys` would list it.
  const std::string& NamingColumn(const ScopePolicy& policy) const;
  // With its table: "bills.client_id".
  std::string Name(const ScopePolicy& policy) const;
  friend bool operator==(const TableKey&, const TableKey&) = default;
};

std::vector<TableKey> KeysOfTable(const Catalogue& catalogue, const Table& table);
// The table's keys of that one column, or else those that have it among others.
std::vector<TableKey> KeysOfColumn(const Catalogue& catalogue, const Table& table,
                                   const std::string& column);
// Those of its trusted joins whose tables exist.
std::vector<TableKey> KeysOfJoins(const ScopePolicy& policy, const Catalogue& catalogue);

// Those between tables whose rows get their owner from a column, directly or through links.
// REQUIRES: no links go round in a circle.
std::vector<TableKey> TrustableKeys(const ScopePolicy& policy, const Catalogue& catalogue);
// Those of them that the policy trusts.
std::vector<TableKey> TrustedKeys(const ScopePolicy& policy, const Catalogue& catalogue);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_TRUSTED_KEY_H_
