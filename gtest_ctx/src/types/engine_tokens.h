// A statement's tokens, by the scanner that is nearest to its engine's.
#ifndef GTEST_CTX_TYPES_ENGINE_TOKENS_H_
#define GTEST_CTX_TYPES_ENGINE_TOKENS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "sql/snowflake/tokens.h"
#include "sql/sqlite_tokens.h"
#include "types/dialect.h"

namespace gtest_ctx {

// As sql::Scan.
inline std::optional<std::vector<sql::Token>> ScanFor(Engine engine, std::string_view text) {
  if (DialectOf(engine).has_slash_comments) {
    const sql::snowflake::Tokens tokens(text);
    return tokens.is_complete() ? std::optional(tokens.all()) : std::nullopt;
  }
  return DialectOf(engine).has_bracketed_names ? sql::ScanSqlite(text) : sql::Scan(text);
}

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_ENGINE_TOKENS_H_
