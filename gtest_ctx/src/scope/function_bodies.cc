#include "scope/function_bodies.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "sql/tokens.h"

namespace gtest_ctx::scope {

std::string QueryOfStandardBody(std::string_view body) {
  constexpr std::string_view kBegin = "BEGIN ATOMIC";
  constexpr std::string_view kReturn = "RETURN";
  if (body.starts_with(kBegin)) {
    body = Trim(body.substr(kBegin.size(), body.rfind("END") - kBegin.size()));
  }
  if (body.starts_with(kReturn)) return "SELECT" + std::string(body.substr(kReturn.size()));
  return std::string(body);
}

std::optional<std::string> QueryOfPlpgsql(std::string_view body, bool returns_set) {
  std::vector<sql::Token> tokens = sql::Scan(body).value_or(std::vector<sql::Token>());
  if (!tokens.empty() && tokens.back().text == ";") tokens.pop_back();
  const std::size_t first = returns_set ? 3 : 2;
  if (tokens.size() < first + 3) return std::nullopt;
  const auto is = [&](std::size_t at, std::string_view word) {
    return AsciiLower(tokens[at].text) == word;
  };
  const std::size_t semicolon = tokens.size() - 2;
  if (!is(0, "begin") || !is(1, "return") || is(2, "query") != returns_set || !is(semicolon, ";") ||
      !is(semicolon + 1, "end") || std::ranges::count(tokens, ";", &sql::Token::text) != 1) {
    return std::nullopt;
  }
  const std::size_t start = tokens[first].offset;
  return (returns_set ? "" : "SELECT ") +
         std::string(body.substr(start, tokens[semicolon].offset - start));
}

}  // namespace gtest_ctx::scope
