// Bounds on a statement, checked before the parser (which recurses without a guard) sees it.
#ifndef GTEST_CTX_SQL_LIMITS_H_
#define GTEST_CTX_SQL_LIMITS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx::sql {

inline constexpr std::size_t kMaxStatementBytes = std::size_t{256} * 1024;

// Each bracket, CASE, operator, JOIN and set operation on the way to the innermost term is a level.
// Lists, and chains of AND or OR, are flat.
inline constexpr int kMaxStatementDepth = 1000;

// Which limit the statement is past, if any. Takes linear time and does not recurse.
std::optional<std::string> PastLimits(std::string_view sql);

}  // namespace gtest_ctx::sql

#endif  // GTEST_CTX_SQL_LIMITS_H_
