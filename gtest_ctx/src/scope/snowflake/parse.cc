#include <any>
#include <memory>
#include <utility>

#include "base/text.h"
#include "scope/snowflake/dialect.h"

#include "sql/limits.h"

namespace gtest_ctx::scope::snowflake {
namespace {

using sql::snowflake::Tokens;

sql::Parsed Unsupported(std::string why) {
  return {.status = sql::Parsed::Status::kUnsupported, .problem = std::move(why)};
}

// In forms that the parser knows, and with each token where it was: CURRENT_DATE() loses its
// brackets, and the `day` of DATEADD(day, ...), which is no column, becomes a number.
std::string InSharedForms(std::string_view sql) {
  const Tokens tokens(sql);
  std::string text(sql);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.IsKind(at, sql::Token::Kind::kWord) || !tokens.Is(at + 1, {"("})) continue;
    if (tokens.Is(at, {"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP"}) &&
        tokens.Is(at + 2, {")"})) {
      text[tokens[at + 1].offset] = text[tokens[at + 2].offset] = ' ';
    } else if (TakesDatePart(AsciiLower(tokens.Name(at))) && tokens.Is(at + 3, {","}) &&
               tokens.IsKind(at + 2, sql::Token::Kind::kWord) &&
               IsDatePart(AsciiLower(tokens.Name(at + 2)))) {
      const std::size_t length = tokens[at + 2].text.size();
      text.replace(tokens[at + 2].offset, length, "1" + std::string(length - 1, ' '));
    }
  }
  return text;
}

}  // namespace

sql::Parsed Parse(std::string_view sql, const Schema& schema) {
  if (std::optional<std::string> limit = sql::PastLimits(sql)) {
    return {.status = sql::Parsed::Status::kRefused, .problem = *std::move(limit)};
  }
  const KnownNames& known = *std::any_cast<const std::shared_ptr<KnownNames>&>(schema.parser_state);
  if (auto syntax = FindOwnSyntax(sql, known)) return Unsupported(*std::move(syntax));
  sql::Parsed parsed = sql::Parse(InSharedForms(sql));
  if (parsed.status == sql::Parsed::Status::kUnreadable) {
    return Unsupported("the judge reads only SQL that Snowflake shares with PostgreSQL: " +
                       parsed.problem);
  }
  if (parsed.status != sql::Parsed::Status::kRead) return parsed;
  if (auto meaning = FindOtherMeaning(parsed.tree, known)) return Unsupported(*std::move(meaning));
  return parsed;
}

}  // namespace gtest_ctx::scope::snowflake
