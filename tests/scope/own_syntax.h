// What an engine adds to the random statements that all engines share.
#ifndef GTEST_CTX_TESTS_SCOPE_OWN_SYNTAX_H_
#define GTEST_CTX_TESTS_SCOPE_OWN_SYNTAX_H_

#include <random>
#include <string>
#include <vector>

namespace gtest_ctx::test {

// In these patterns {v} is the value in question, and {a} a new name. Each {c} is some column, {n}
// a number, {t} a test and {q} a query. A query has the columns owner, account, card and x.
struct OwnSyntax {
  std::vector<std::string> values = {};  // Each is {v}, or nearly.
  std::vector<std::string> pins = {};    // Tests that {v} is 1, or near misses.
  std::vector<std::string> joins = {};   // To follow FROM's tables. Each adds the column {a}.value.
  std::vector<std::string> queries = {};
  // Rewrites the whole statement, and may change what it means.
  std::string (*respell)(const std::string& sql, std::mt19937& random) = nullptr;
};

const OwnSyntax& DuckDbSyntax();
const OwnSyntax& SqliteSyntax();

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SCOPE_OWN_SYNTAX_H_
