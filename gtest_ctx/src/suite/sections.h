// The larger sections of a suite file. Each reader notes its mistakes and carries on.
#ifndef GTEST_CTX_SUITE_SECTIONS_H_
#define GTEST_CTX_SUITE_SECTIONS_H_

#include <vector>

#include "gtest_ctx/config.h"
#include "gtest_ctx/scenario.h"
#include "gtest_ctx/scope_policy.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::suite {

DatabaseSpec ReadDatabase(const Config& database);

ScopePolicy ReadScope(const Config& scope);

// REQUIRES: `suite` has its scope and arms.
std::vector<Scenario> ReadScenarios(const Config& list, const Suite& suite);

}  // namespace gtest_ctx::suite

#endif  // GTEST_CTX_SUITE_SECTIONS_H_
