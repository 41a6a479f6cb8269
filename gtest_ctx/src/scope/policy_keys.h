// The keys and joins between owned tables, grouped by what the policy says of them.
#ifndef GTEST_CTX_SCOPE_POLICY_KEYS_H_
#define GTEST_CTX_SCOPE_POLICY_KEYS_H_

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "scope/ownership.h"

namespace gtest_ctx::scope {

// One end of a trusted join. The two ends have each other's sets, and never the same one, since a
// value may match no row: two rows at one end may share it and have different owners.
struct JoinEnd {
  const Relation* table;
  std::string column;
  KeySet own;     // Holds the column's values in the caller's rows.
  KeySet others;  // A row whose value is in it is the caller's.
  bool types_agree = true;
};

struct PolicyKeys {
  std::vector<std::pair<const Relation*, Reference>> trusted;  // And checked on the data.
  std::vector<JoinEnd> joined;                                 // Likewise.
  std::map<const Relation*, std::vector<UnprovedKey>> unproved;
};

PolicyKeys ClassifyKeys(const Schema& schema, const ScopePolicy& policy,
                        const Catalogue& catalogue);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_POLICY_KEYS_H_
