#include "base/text.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx {

std::string QuoteIdentifier(std::string_view name) {
  return '"' + ReplaceAll(name, "\"", "\"\"") + '"';
}

// Backslashes need no care: every PostgreSQL connection sets standard_conforming_strings.
std::string QuoteLiteral(std::string_view text) {
  return '\'' + ReplaceAll(text, "'", "''") + '\'';
}

}  // namespace gtest_ctx
