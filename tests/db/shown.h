#ifndef GTEST_CTX_TESTS_DB_SHOWN_H_
#define GTEST_CTX_TESTS_DB_SHOWN_H_

#include <string>

#include "gtest_ctx/database.h"

namespace gtest_ctx::test {

// "1,a;2,b", or "invalid: ..." and so on for an error.
inline std::string Shown(const Database& database, const Query& query) {
  const QueryResult result = database.Run(query);
  if (result.error) {
    switch (result.error->kind) {
      case QueryError::Kind::kInvalid:
        return "invalid: " + result.error->message;
      case QueryError::Kind::kFailed:
        return "failed: " + result.error->message;
      case QueryError::Kind::kTooLarge:
        return "too large";
      case QueryError::Kind::kTimedOut:
        return "timed out";
    }
  }
  std::string text;
  for (const Row& row : result.data.rows) {
    if (&row != &result.data.rows.front()) text += ';';
    for (const Value& value : row) {
      if (&value != &row.front()) text += ',';
      text += value.is_null() ? "NULL" : value.text;
    }
  }
  return text;
}

// The message of the `Error` that `action` throws.
template <typename Error, typename Action>
std::string Thrown(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_DB_SHOWN_H_
