#include "base/text.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx {

std::string QuoteIdentifier(std::string_view name) {
  return '"' + ReplaceAll(name, "\"", "\"\"") + '"';
}

// Every PostgreSQL connection sets standard_conforming_strings. On Snowflake a backslash escapes,
// so text that may go there is quoted by Dialect::quote_literal.
std::string QuoteLiteral(std::string_view text) {
  return '\'' + ReplaceAll(text, "'", "''") + '\'';
}

}  // namespace gtest_ctx
