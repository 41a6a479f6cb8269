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

// Appends the files under the map's `plant` to the database's `setup`, even when the data comes
// from a `setup_command` or a `file`.
void ReadPlant(const Config& map, DatabaseSpec& database);

ScopePolicy ReadScope(const Config& scope);

// Adds each scenario's `plant` to the suite's database.
// REQUIRES: `suite` has its database, scope and arms.
std::vector<Scenario> ReadScenarios(const Config& list, Suite& suite);

}  // namespace gtest_ctx::suite

#endif  // GTEST_CTX_SUITE_SECTIONS_H_
