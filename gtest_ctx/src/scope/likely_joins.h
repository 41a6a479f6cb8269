// Joins that neither the schema nor the policy has, for a remedy to offer. No proof rests on one.
#ifndef GTEST_CTX_SCOPE_LIKELY_JOINS_H_
#define GTEST_CTX_SCOPE_LIKELY_JOINS_H_

#include <vector>

#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::scope {

// Going by names: from `previous_plan_id` to `plans`, and from a polymorphic uuid to any table.
std::vector<TrustedJoin> LikelyJoins(const ScopePolicy& policy, const Catalogue& catalogue);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_LIKELY_JOINS_H_
