#include "scope/function_bodies.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "base/text.h"
#include "sql/tokens.h"

namespace gtest_ctx::scope {
namespace {

using TokenRun = std::span<const sql::Token>;

bool HasWordAt(TokenRun tokens, std::size_t at, std::string_view word) {
  return at < tokens.size() && AsciiLower(tokens[at].text) == word;
}

bool MentionsName(TokenRun tokens, std::string_view name) {
  return std::ranges::any_of(tokens, [&](const sql::Token& token) {
    return AsciiLower(ReplaceAll(token.text, "\"", "")) == name;
  });
}

std::string TextOfRun(TokenRun tokens) {
  std::string text;
  for (const sql::Token& token : tokens) text.append(token.text) += ' ';
  return text;
}

std::vector<TokenRun> SplitAtSemicolons(TokenRun tokens) {
  std::vector<TokenRun> parts;
  while (!tokens.empty()) {
    const auto end = std::ranges::find(tokens, ";", &sql::Token::text);
    parts.emplace_back(tokens.begin(), end);
    tokens = tokens.subspan(std::min(parts.back().size() + 1, tokens.size()));
  }
  return parts;
}

// The query that gives the variable its value, in "v := x" or "SELECT ... INTO v ...".
std::optional<std::string> QueryAssignedTo(const std::string& variable, TokenRun statement) {
  if (HasWordAt(statement, 0, variable) &&
      (HasWordAt(statement, 1, ":=") || HasWordAt(statement, 1, "="))) {
    if (MentionsName(statement.subspan(2), variable)) return std::nullopt;
    return "SELECT " + TextOfRun(statement.subspan(2));
  }
  std::size_t into = 0;
  while (into < statement.size() && !HasWordAt(statement, into, "into")) ++into;
  const std::size_t name = into + (HasWordAt(statement, into + 1, "strict") ? 2 : 1);
  if (!HasWordAt(statement, 0, "select") || !HasWordAt(statement, name, variable) ||
      HasWordAt(statement, name + 1, ",") || HasWordAt(statement, name + 1, ".")) {
    return std::nullopt;
  }
  const TokenRun before = statement.first(into);
  const TokenRun after = statement.subspan(name + 1);
  if (MentionsName(before, variable) || MentionsName(after, variable)) return std::nullopt;
  return TextOfRun(before) + TextOfRun(after);
}

// `result` with `value` in place of the variable. It may have no query, which could hide names.
std::optional<std::string> QueryReturning(TokenRun result, const std::string& variable,
                                          const std::string& value) {
  std::string query = "SELECT ";
  bool is_used = false;
  for (std::size_t i = 0; i < result.size(); ++i) {
    const TokenRun token = result.subspan(i, 1);
    for (const char* word : {"select", "from", "table", "values"}) {
      if (HasWordAt(token, 0, word)) return std::nullopt;
    }
    if (!MentionsName(token, variable)) {
      query += TextOfRun(token);
    } else if (result[i].kind == sql::Token::Kind::kWord) {  // As anything but a value, no parse.
      query += value;
      is_used = true;
    } else {
      return std::nullopt;
    }
  }
  return is_used ? std::optional(query) : std::nullopt;
}

// `parts` are "DECLARE v type", "BEGIN" with an assignment, and "RETURN x".
std::optional<std::string> QueryWithVariable(std::span<const TokenRun> parts) {
  if (parts[0].size() < 3 || parts[0][1].kind != sql::Token::Kind::kWord ||
      !HasWordAt(parts[0], 0, "declare") || !HasWordAt(parts[1], 0, "begin") ||
      !HasWordAt(parts[2], 0, "return")) {
    return std::nullopt;
  }
  const std::string variable = AsciiLower(parts[0][1].text);
  const std::optional<std::string> query = QueryAssignedTo(variable, parts[1].subspan(1));
  if (!query) return std::nullopt;
  return QueryReturning(parts[2].subspan(1), variable,
                        fmt::format("(CAST(({}) AS {})) ", *query, TextOfRun(parts[0].subspan(2))));
}

}  // namespace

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
  const std::vector<sql::Token> tokens = sql::Scan(body).value_or(std::vector<sql::Token>());
  const std::vector<TokenRun> parts = SplitAtSemicolons(tokens);
  if (parts.empty() || parts.back().size() != 1 || !HasWordAt(parts.back(), 0, "end")) {
    return std::nullopt;
  }
  if (parts.size() == 4 && !returns_set) return QueryWithVariable(parts);
  const TokenRun only = parts.front();
  if (parts.size() != 2 || !HasWordAt(only, 0, "begin") || !HasWordAt(only, 1, "return") ||
      HasWordAt(only, 2, "query") != returns_set) {
    return std::nullopt;
  }
  return returns_set ? TextOfRun(only.subspan(3)) : "SELECT " + TextOfRun(only.subspan(2));
}

}  // namespace gtest_ctx::scope
