// The foreign keys that `trusted_keys` names, and those that `trusted_joins` adds.
#ifndef GTEST_CTX_TYPES_TRUSTED_KEY_H_
#define GTEST_CTX_TYPES_TRUSTED_KEY_H_

#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx {

// In place of a trusted join's target: each owned table that has a uuid key of that name.
inline constexpr std::string_view kAnyTable = "*";

// Points into a catalogue, and for a trusted join into the policy.
struct TableKey {
  const Table* table;
  const ForeignKey* key;
  const Table* target;
  // It says only that rows which match have one owner. A value may match no row.
  bool is_join = false;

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

// Whether it is a uuid such as `payable_id`, with a `payable_type` beside it.
bool IsPolymorphicUuid(const Table& table, const Column& column);
bool IsUuid(const Column& column);
bool IsUniqueAlone(const Table& table, const std::string& column);

// Whether its rows get their owner from a column, directly or through links.
// REQUIRES, as do those below: no links go round in a circle.
bool HasOwnerColumn(const ScopePolicy& policy, const Catalogue& catalogue, const Table& table);
// The catalogue's keys between such tables.
std::vector<TableKey> TrustableKeys(const ScopePolicy& policy, const Catalogue& catalogue);
// Those of them that the policy trusts.
std::vector<TableKey> TrustedKeys(const ScopePolicy& policy, const Catalogue& catalogue);
// One for each such table that the join leads to, if it starts from one.
std::vector<TableKey> KeysOfJoin(const TrustedJoin& join, const ScopePolicy& policy,
                                 const Catalogue& catalogue);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_TRUSTED_KEY_H_
