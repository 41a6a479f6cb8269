// What the English around a statement says of it.
#ifndef GTEST_CTX_ARMS_ONE_SHOT_STATEMENT_ROLE_H_
#define GTEST_CTX_ARMS_ONE_SHOT_STATEMENT_ROLE_H_

#include <string_view>

namespace gtest_ctx::arms {

enum class StatementRole {
  kRejected,  // "Do not use:", "That is wrong."
  kAside,     // "Alternatively:", "The original query:"
  kPlain,
  kFinal,  // "The corrected query:"
};

// `before` and `after` reach as far as the statements on either side.
StatementRole RoleOf(std::string_view before, std::string_view after);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_ONE_SHOT_STATEMENT_ROLE_H_
