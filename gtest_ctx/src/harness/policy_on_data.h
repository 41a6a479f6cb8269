// What only the database can say about a scope policy.
#ifndef GTEST_CTX_HARNESS_POLICY_ON_DATA_H_
#define GTEST_CTX_HARNESS_POLICY_ON_DATA_H_

#include <optional>
#include <vector>

#include "db/source.h"
#include "gtest_ctx/scope_policy.h"
#include "types/trusted_key.h"

namespace gtest_ctx::harness {

// A few rows on which the key does not join two rows of one subject: their own key, the foreign
// key, their owner and that of the row referred to. Nothing when the data cannot all be read.
//
// REQUIRES: the key is one of TrustableKeys or KeysOfJoin. Throws Outage.
std::optional<ResultSet> RowsThatBreak(const TableKey& key, const ScopePolicy& policy,
                                       db::Source& source);

// The join's keys, less those that a few queries over many targets show to hold.
std::vector<TableKey> KeysInDoubt(const TrustedJoin& join, const ScopePolicy& policy,
                                  db::Source& source);

// Checks the policy against the catalogue and the data, and sets its `unchecked_keys`. Throws
// BadInput as scope::CheckPolicy does, for a `where` that the database refuses, and for rows that
// break a trusted key.
void CheckPolicyOnData(ScopePolicy& policy, db::Source& source);

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_POLICY_ON_DATA_H_
