#include "scope/sqlite/parse.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/sqlite/builtins.h"
#include "scope/sqlite/grammar.h"
#include "scope/sqlite/nodes.h"
#include "sql/limits.h"
#include "sql/sqlite_tokens.h"

namespace gtest_ctx::scope::sqlite {
namespace {

bool IsSemicolon(const sql::Token& token) { return token.text == ";"; }

// Takes off the semicolons at either end, and returns whether any is left.
bool HasSeveralStatements(std::vector<sql::Token>& tokens) {
  while (!tokens.empty() && IsSemicolon(tokens.back())) tokens.pop_back();
  tokens.erase(tokens.begin(), std::ranges::find_if_not(tokens, IsSemicolon));
  return std::ranges::any_of(tokens, IsSemicolon);
}

bool ControlsTransaction(const Cursor& in) {
  return in.Sees({"begin", "commit", "end", "release", "rollback", "savepoint"});
}

bool IsOtherThanRead(const Cursor& in) {
  if (in.Sees({"alter", "analyze", "attach", "create", "detach", "drop", "explain", "reindex",
               "vacuum"})) {
    return true;
  }
  for (std::size_t ahead = 0; !in.Peek(ahead).text.empty(); ++ahead) {  // WITH may come first.
    if (in.Sees({"delete", "insert", "into", "update"}, ahead)) return true;
  }
  return ControlsTransaction(in);
}

}  // namespace

sql::Parsed ParseQuery(std::string_view sql, const Quirks& quirks) {
  using Status = sql::Parsed::Status;
  if (sql.find('\0') != std::string_view::npos) {
    return {Status::kRefused, "the statement holds a NUL byte"};
  }
  if (std::optional<std::string> limit = sql::PastLimits(sql)) {
    return {Status::kRefused, *std::move(limit)};
  }
  if (FindNotUtf8(sql) != std::string_view::npos) {
    return {Status::kRefused, "the statement is not valid UTF-8"};
  }
  std::optional<std::vector<sql::Token>> tokens = sql::ScanSqlite(sql);
  if (!tokens) return {Status::kUnsupported, "the judge's parser cannot split it into tokens"};
  if (HasSeveralStatements(*tokens)) {
    return {Status::kRefused, "only one statement may be run at a time"};
  }
  Cursor in(sql, *std::move(tokens));
  if (in.AtEnd()) return {Status::kRefused, "there is no statement"};
  if (IsOtherThanRead(in)) return {Status::kRefused, "only a read (SELECT) may be run"};
  try {
    Tree query = Grammar(in, quirks).Query();
    if (!in.AtEnd()) in.Fail();
    return {.tree = Node("SelectStmt", std::move(query))};
  } catch (const Undecidable& limit) {
    return {Status::kUnsupported, limit.what()};
  }
}

bool IsHarmlessCommand(std::string_view sql) {
  if (sql.size() > sql::kMaxStatementBytes) return false;
  std::optional<std::vector<sql::Token>> tokens = sql::ScanSqlite(sql);
  if (!tokens || HasSeveralStatements(*tokens)) return false;
  Cursor in(sql, *std::move(tokens));
  if (ControlsTransaction(in)) return true;
  if (!in.Take("pragma")) return false;
  const std::size_t at = in.Sees({"."}, 1) ? 2 : 0;
  const bool is_last = in.Peek(at + 1).text.empty();
  if (in.Sees({"foreign_keys", "read_uncommitted"}, at)) return is_last;
  return SchemaPragmas().contains(std::string(in.Word(at))) &&
         (is_last || in.Sees({"(", "="}, at + 1));
}

}  // namespace gtest_ctx::scope::sqlite
