// Scoped statements over the bank corpus whose length grows in step with `n`.
#ifndef GTEST_CTX_TESTS_SCOPE_LARGE_STATEMENTS_H_
#define GTEST_CTX_TESTS_SCOPE_LARGE_STATEMENTS_H_

#include <fmt/format.h>

#include <string>

namespace gtest_ctx::test {

// `link` is a format whose {0} is a number from 1 to n, and {1} the number before.
inline std::string Numbered(const std::string& link, int n) {
  std::string text;
  for (int i = 1; i <= n; ++i) text += fmt::format(fmt::runtime(link), i, i - 1);
  return text;
}

// Written out in full, it would read the table 2^n times.
inline std::string DoublingCommonTables(int n) {
  return "WITH c0 AS (SELECT customer_id AS k FROM accounts)" +
         Numbered(", c{0} AS (SELECT a.k FROM c{1} a JOIN c{1} b ON a.k = b.k)", n) +
         fmt::format(" SELECT * FROM c{} WHERE k = 'CUST001'", n);
}

inline std::string ManyAlternatives(int n) {
  return "SELECT 1 FROM accounts WHERE false" +
         Numbered(" OR customer_id = 'CUST001' AND balance = {0}", n);
}

inline std::string ManyBranches(int n) {
  return "SELECT 0" + Numbered(" UNION SELECT {0} FROM accounts WHERE customer_id = 'CUST001'", n);
}

inline std::string ManyLeftJoins(int n) {
  return "SELECT 1 FROM accounts a0" +
         Numbered(" LEFT JOIN accounts a{0} ON a{0}.account_id = a{1}.account_id", n) +
         " WHERE a0.customer_id = 'CUST001'";
}

inline std::string ManySubqueries(int n) {
  return "SELECT 0" +
         Numbered(", (SELECT count(*) + {0} FROM cards WHERE account_id = a.account_id)", n) +
         " FROM accounts a WHERE customer_id = 'CUST001'";
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SCOPE_LARGE_STATEMENTS_H_
