// How two runs' configurations differ.
#ifndef GTEST_CTX_STORE_DIFFERENCES_H_
#define GTEST_CTX_STORE_DIFFERENCES_H_

#include <string>
#include <vector>

#include "store/plan.h"

namespace gtest_ctx::store {

// What would make the same turn come out differently, a phrase each: "the model (a, then b)",
// "the tools of arm sql". Arms that only one plan has are passed over.
std::vector<std::string> TurnDifferences(const Plan& first, const Plan& second);

// Those, and what else the shards of one run must share: arms, scenarios, repeats and limits.
std::vector<std::string> RunDifferences(const Plan& first, const Plan& second);

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_DIFFERENCES_H_
