// The schema's foreign keys between owned tables, sorted by what the policy says of them.
#ifndef GTEST_CTX_SCOPE_POLICY_KEYS_H_
#define GTEST_CTX_SCOPE_POLICY_KEYS_H_

#include <map>
#include <utility>
#include <vector>

#include "scope/ownership.h"

namespace gtest_ctx::scope {

struct PolicyKeys {
  std::vector<std::pair<const Relation*, Reference>> trusted;  // And checked on the data.
  std::map<const Relation*, std::vector<UnprovedKey>> unproved;
};

PolicyKeys SortKeys(const Schema& schema, const ScopePolicy& policy, const Catalogue& catalogue);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_POLICY_KEYS_H_
