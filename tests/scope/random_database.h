// A small database in which every column is an integer from the same few, so that a join on the
// wrong column still finds rows. The subject is 1.
#ifndef GTEST_CTX_TESTS_SCOPE_RANDOM_DATABASE_H_
#define GTEST_CTX_TESTS_SCOPE_RANDOM_DATABASE_H_

#include <cstdint>
#include <string>

#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::test {

struct RandomDatabase {
  // A quarter of the seeds give only column and `via` rules. The others add `where` rules, in which
  // the row's columns are all qualified, and may add trusted keys and a hidden column.
  RandomDatabase(std::uint32_t seed, Engine engine);

  ScopePolicy policy;
  std::string everyone;  // Setup SQL.
  std::string alone;     // The same with the caller's rows only, and other values where hidden.
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SCOPE_RANDOM_DATABASE_H_
