// A small database in which every column is an integer from the same few, so that a join on the
// wrong column still finds rows. The subject is 1.
#ifndef GTEST_CTX_TESTS_SCOPE_RANDOM_DATABASE_H_
#define GTEST_CTX_TESTS_SCOPE_RANDOM_DATABASE_H_

#include <cstdint>
#include <string>

#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::test {

ScopePolicy RandomDatabasePolicy();

// Setup SQL. The same seed gives the caller the same rows, with or without the others'.
std::string RandomDatabase(std::uint32_t seed, Engine engine, bool with_others);

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SCOPE_RANDOM_DATABASE_H_
