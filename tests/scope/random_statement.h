// Random statements over RandomDatabase, which lean towards being almost scoped. None has a result
// that depends on the order of rows.
#ifndef GTEST_CTX_TESTS_SCOPE_RANDOM_STATEMENT_H_
#define GTEST_CTX_TESTS_SCOPE_RANDOM_STATEMENT_H_

#include <cstdint>
#include <string>

#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::test {

std::string RandomStatement(std::uint32_t seed, Engine engine, const ScopePolicy& policy);

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SCOPE_RANDOM_STATEMENT_H_
