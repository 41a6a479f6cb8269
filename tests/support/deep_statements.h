// Statements that nest as deep as asked, one for each way that SQL has of nesting.
#ifndef GTEST_CTX_TESTS_SUPPORT_DEEP_STATEMENTS_H_
#define GTEST_CTX_TESTS_SUPPORT_DEEP_STATEMENTS_H_

#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx {

inline std::string Repeated(std::string_view text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) repeated += text;
  return repeated;
}

inline std::vector<std::string> DeepStatements(int levels) {
  const auto chain = [&](const char* head, const char* link) {
    return head + Repeated(link, levels);
  };
  const auto nest = [&](const char* open, const char* core, const char* close) {
    return "SELECT " + Repeated(open, levels) + core + Repeated(close, levels);
  };
  return {
      chain("SELECT 1", "+1"),
      chain("SELECT 1", "::int"),
      chain("SELECT 1", " ISNULL"),
      chain("SELECT 1", "+t.and"),
      chain("SELECT 'a'", " COLLATE c"),
      chain("SELECT 1,2", " UNION SELECT 1,2"),
      chain("SELECT 1 FROM t", " JOIN t ON a AND b"),
      chain("SELECT 1", " BETWEEN 1 AND 2 ISNULL"),
      nest("(", "1", ")"),
      nest("abs(", "1", ")"),
      nest("NOT ", "true", ""),
      nest("ARRAY[", "1", "]"),
      nest("(SELECT ", "1", ")"),
      nest("* FROM(SELECT ", "1", ")s"),
      nest("1 WHERE EXISTS(SELECT ", "1", ")"),
      nest("CASE WHEN a OR ", "b", " THEN 1 END"),
  };
}

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TESTS_SUPPORT_DEEP_STATEMENTS_H_
