// Text that the two scanners, or the two grammars, may read differently.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "scope/builtins.h"
#include "scope/snowflake/dialect.h"

namespace gtest_ctx::scope::snowflake {
namespace {

using sql::snowflake::Tokens;

// Keywords of one dialect that the other can take for a name, a function or an alias.
bool IsKeywordOfOne(const Tokens& tokens, std::size_t at) {
  static const WordSet kAlways = WordsIn(
      "ARRAY ASOF COLLATE CONNECT CONNECT_BY_ROOT CURRENT_CATALOG CURRENT_ROLE CURRENT_SCHEMA "
      "CURRENT_USER DIRECTED EXCLUDE ISNULL MATCH_CONDITION MATCH_RECOGNIZE MINUS NATURAL NOTNULL "
      "OVERLAPS PG_CATALOG PRIOR QUALIFY REGEXP RENAME RLIKE SAMPLE SESSION_USER SIMILAR START "
      "SYMMETRIC TABLE TABLESAMPLE TOP USER VARIADIC");
  if (!tokens.IsKind(at, sql::Token::Kind::kWord) || tokens.Is(at - 1, {"."})) return false;
  return kAlways.contains(tokens.Name(at)) ||
         (tokens.Is(at, {"ILIKE"}) && tokens.Is(at - 1, {"*"})) ||  // Which picks columns by name.
         (tokens.Is(at, {"ONLY"}) && !tokens.Is(at - 1, {"ROW", "ROWS"})) ||
         (tokens.Is(at + 1, {"("}) &&
          tokens.Is(at, {"AT", "BEFORE", "CHANGES", "FILTER", "OPERATOR", "PIVOT", "RESAMPLE",
                         "ROW", "UNPIVOT"}));
}

bool IsReadAlike(const Tokens& tokens, std::size_t at) {
  constexpr std::size_t kLongestName = 63;  // The parser cuts the rest off.
  const std::string_view text = tokens[at].text;
  switch (tokens[at].kind) {
    case sql::Token::Kind::kWord:
    case sql::Token::Kind::kQuotedName:
      return tokens.Name(at).size() <= kLongestName && !IsKeywordOfOne(tokens, at) &&
             tokens.Name(at) != "pg_catalog";
    case sql::Token::Kind::kString:
      return text.starts_with('\'') && text.find('\\') == std::string_view::npos;
    case sql::Token::Kind::kNumber:
      return true;
    case sql::Token::Kind::kParameter:  // A rule's subject. In a statement the judge doubts it.
      return text == "$1" && !tokens.Is(at - 1, {"."});
    case sql::Token::Kind::kSymbol:
      return tokens.Is(at, {"(", ")", ",", ".", ";", "::", "||", "+", "-", "*", "/", "%", "=", "<>",
                            "!=", "<", "<=", ">", ">="});
  }
  return false;
}

std::string NotReadAlike(std::string_view piece) {
  return fmt::format("the judge reads only SQL that Snowflake shares with PostgreSQL, and not: {}",
                     Excerpt(piece, 40));
}

// The judge ignores case, which is sound while no two names differ by case alone.
std::optional<std::string> FindCaseTwins(const Tokens& tokens, const KnownNames& known) {
  std::map<std::string, std::string> seen;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.IsName(at)) continue;
    const std::string& name = tokens.Name(at);
    const std::string folded = AsciiLower(name);
    const auto stored = known.spellings.find(folded);
    std::set<std::string> twins = {seen.try_emplace(folded, name).first->second};
    if (stored != known.spellings.end()) twins.insert(stored->second.begin(), stored->second.end());
    twins.erase(name);
    if (!twins.empty()) {
      return fmt::format("'{}' differs from the name '{}' only in its case", Excerpt(name),
                         Excerpt(*twins.begin()));
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FindOwnSyntax(std::string_view sql, const KnownNames& known) {
  const Tokens tokens(sql);
  for (const std::string_view comment : tokens.comments()) {
    if (comment.starts_with("//") || comment.find("/*", 1) != std::string_view::npos) {
      return NotReadAlike(comment);
    }
    const std::string_view rest = sql.substr(comment.data() + comment.size() - sql.data());
    if (rest.starts_with('\r') && !rest.starts_with("\r\n")) return NotReadAlike("a lone CR");
  }
  const std::vector<sql::Token> parsers = sql::Scan(sql).value_or(std::vector<sql::Token>());
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!IsReadAlike(tokens, at)) return NotReadAlike(tokens[at].text);
    if (tokens.Is(at, {"GROUP", "ORDER"}) && tokens.Is(at + 1, {"BY"}) &&
        tokens.Is(at + 2, {"ALL"})) {
      return NotReadAlike(tokens.Name(at) + " BY ALL");
    }
  }
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (at >= parsers.size() || parsers[at].offset != tokens[at].offset ||
        parsers[at].text != tokens[at].text) {
      return NotReadAlike(sql.substr(tokens[at].offset));
    }
  }
  if (!tokens.is_complete() || parsers.size() != tokens.size()) return NotReadAlike(sql);

  const sql::snowflake::Outline outline(tokens);
  for (const std::string& name : outline.common_tables) {
    if (outline.common_tables.count(name) > 1) {
      return fmt::format("two common tables are named '{}'", Excerpt(name));
    }
  }
  for (const sql::snowflake::FromItem& item : outline.items) {
    if (item.name.size() > 2 && item.name.front() != known.description.database) {
      return fmt::format("it reads the database '{}'", Excerpt(item.name.front()));
    }
  }
  if (auto unclear = known.description.FindUnclearName(tokens, outline)) return unclear;
  return FindCaseTwins(tokens, known);
}

}  // namespace gtest_ctx::scope::snowflake
