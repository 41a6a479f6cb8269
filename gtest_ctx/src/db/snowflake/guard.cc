#include "db/snowflake/guard.h"

#include <fmt/format.h>

#include "base/text.h"
#include "sql/limits.h"

namespace gtest_ctx::db::snowflake {
namespace {

using sql::snowflake::FromItem;
using sql::snowflake::Tokens;

// Those that act, name something by a string, reach a stage or an earlier result, or call a model.
bool IsRefusedFunction(const std::string& name) {
  return name.starts_with("SYSTEM$") || name.starts_with("AI_") || name == "IDENTIFIER" ||
         name == "GETNEXTVAL" || name == "LAST_QUERY_ID" || name == "GET_PRESIGNED_URL" ||
         name == "BUILD_SCOPED_FILE_URL" || name == "TO_FILE" || name == "TRY_TO_FILE";
}

std::optional<std::string> RefusalOfToken(const Tokens& tokens, std::size_t at) {
  constexpr std::string_view kSymbols = "()[]{},.;:+-*/%=<>|!";
  const std::string_view text = tokens[at].text;
  if (tokens.Is(at, {"->>"}) || (tokens.Is(at, {";"}) && at + 1 < tokens.size())) {
    return "only one statement may be run at a time";
  }
  if (tokens.Is(at, {"@"})) return "a stage may not be read";
  if (tokens.IsKind(at, sql::Token::Kind::kSymbol) &&
      (text == "!" || kSymbols.find(text.front()) == std::string_view::npos)) {
    return fmt::format("the character at byte {} may stand only in quotes", tokens[at].offset + 1);
  }
  // All are reserved words, and INSERT() edits a string. WITH can also define a procedure.
  if (tokens.Is(at, {"INTO", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER", "GRANT", "REVOKE"}) ||
      (tokens.Is(at, {"INSERT"}) && !tokens.Is(at + 1, {"("})) ||
      (tokens.Is(at, {"PROCEDURE", "FUNCTION"}) && tokens.Is(at - 1, {"AS"}) &&
       !tokens.Is(at + 1, {",", "FROM"}))) {
    return "only a read may be run, and the statement has " + tokens.Name(at);
  }
  const std::string name = AsciiUpper(tokens.Name(at));
  if (name == "NEXTVAL" && tokens.Is(at - 1, {"."})) return "NEXTVAL changes a sequence";
  if (IsRefusedFunction(name) && (tokens.Is(at + 1, {"("}) || name.starts_with("SYSTEM$"))) {
    return fmt::format("{}() may not be called", Excerpt(name));
  }
  if (name == "SNOWFLAKE" && tokens.Is(at + 1, {"."}) && tokens.Is(at + 3, {"."})) {
    return "the SNOWFLAKE database may not be used";
  }
  return std::nullopt;
}

std::optional<std::string> RefusalOfItem(const FromItem& item, const Description& description,
                                         const Catalogue* visible) {
  if (item.kind == FromItem::Kind::kComputed) return "FROM must give a table by its name";
  if (item.kind == FromItem::Kind::kFunction) {
    if (MakesRowsFromArguments(item) || description.user_functions.contains(item.name.back())) {
      return std::nullopt;
    }
    return fmt::format("{}() may not be called", Excerpt(item.name.back()));
  }
  if (visible == nullptr || description.IsInInformationSchema(item.name)) return std::nullopt;
  const Table* table = description.Resolve(item.name);
  if (table != nullptr ? visible->Find(table->label) != nullptr
                       : item.kind == FromItem::Kind::kEither) {
    return std::nullopt;
  }
  return fmt::format("Object '{}' does not exist or not authorized.",
                     Excerpt(fmt::format("{}", fmt::join(item.name, "."))));
}

}  // namespace

std::optional<std::string> FindRefusal(std::string_view sql, const Description& description,
                                       const Catalogue* visible) {
  if (sql.find('\0') != std::string_view::npos) return "the statement holds a NUL byte";
  if (FindNotUtf8(sql) != std::string_view::npos) return "the statement is not valid UTF-8";
  if (std::optional<std::string> limit = sql::PastLimits(sql)) return limit;
  const Tokens tokens(sql);
  if (!tokens.is_complete()) return "a string, a quoted name or a comment is never closed";
  if (tokens.size() == 0) return "there is no statement";
  std::size_t first = 0;
  while (tokens.Is(first, {"("})) ++first;
  if (!tokens.Is(first, {"SELECT", "WITH"})) return "only a read (SELECT) may be run";
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (std::optional<std::string> refusal = RefusalOfToken(tokens, at)) return refusal;
  }
  for (const FromItem& item : sql::snowflake::Outline(tokens).items) {
    if (auto refusal = RefusalOfItem(item, description, visible)) return refusal;
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::db::snowflake
