#include "db/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "sql/sqlite_tokens.h"
#include "types/dialect.h"

namespace gtest_ctx::db {
namespace {

std::string MeaningOf(const sql::Token& token) {
  if (token.kind == sql::Token::Kind::kWord) return AsciiLower(token.text);
  return token.text.size() < 2 ? std::string(token.text) : sql::Unquoted(token);
}

// Whether a statement's own first word is at `at`, even behind EXPLAIN ANALYZE or PREPARE.
bool StartsCommand(const Words& words, std::size_t at) {
  if (at == 0 || words.Is(at - 1, {";"})) return true;
  if (words.Is(at - 1, {"as"})) return words.Is(0, {"prepare"}) && words.Is(at, {"update"});
  const std::size_t option = words.Is(at - 1, {"verbose"}) ? at - 2 : at - 1;
  return words.Is(option - 1, {"explain"}) && words.Is(option, {"analyze", "analyse"});
}

}  // namespace

Words::Words(std::optional<std::vector<sql::Token>> tokens)
    : tokens_(std::move(tokens).value_or(std::vector<sql::Token>())) {
  for (const sql::Token& token : tokens_) meanings_.push_back(MeaningOf(token));
}

const std::string& Words::Meaning(std::size_t index) const {
  static const std::string kNothing;
  return index < size() ? meanings_[index] : kNothing;
}

bool Words::IsKind(std::size_t index, sql::Token::Kind kind) const {
  return index < size() && tokens_[index].kind == kind;
}

bool Words::IsName(std::size_t index) const {
  return IsKind(index, sql::Token::Kind::kWord) || IsKind(index, sql::Token::Kind::kQuotedName);
}

bool Words::Is(std::size_t index, std::initializer_list<std::string_view> choices) const {
  return (IsKind(index, sql::Token::Kind::kWord) || IsKind(index, sql::Token::Kind::kSymbol)) &&
         std::ranges::find(choices, meanings_[index]) != choices.end();
}

bool Words::MatchesAt(std::size_t index, std::initializer_list<std::string_view> sequence) const {
  for (const std::string_view word : sequence) {
    if (!Is(index++, {word})) return false;
  }
  return true;
}

std::size_t Words::Closing(std::size_t open) const {
  int depth = 0;
  for (std::size_t i = open; i < size(); ++i) {
    if (Is(i, {"(", "["})) ++depth;
    if (Is(i, {")", "]"}) && --depth == 0) return i;
  }
  return size();
}

bool Words::HasName(std::initializer_list<std::string_view> names) const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (IsName(i) && std::ranges::find(names, meanings_[i]) != names.end()) return true;
  }
  return false;
}

bool MentionsName(std::string_view sql, std::string_view name) {
  const std::string lower = AsciiLower(sql);
  return Words(lower).HasName({AsciiLower(name)});
}

std::string WithValues(const std::string& sql, const std::vector<std::string>& values,
                       Engine engine) {
  std::map<std::string, std::string, std::less<>> by_parameter;
  for (std::size_t i = 0; i < values.size(); ++i) {
    by_parameter[fmt::format("${}", i + 1)] =
        Words(ScanFor(engine, values[i])).size() == 1 ? values[i] : "(" + values[i] + ")";
  }
  const Words words(ScanFor(engine, sql));
  std::string bound;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto value = by_parameter.find(words[i].text);
    if (value == by_parameter.end()) continue;
    bound += sql.substr(copied, words[i].offset - copied) + value->second;
    copied = words.EndOf(i);
  }
  return bound + sql.substr(copied);
}

bool TriesToWrite(std::string_view sql, Engine engine) {
  std::optional<std::vector<sql::Token>> tokens = ScanFor(engine, sql);
  // A write in the wrong dialect is an attempt too.
  const Words words(tokens ? std::move(tokens) : sql::Scan(sql));
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_first = StartsCommand(words, at);
    if (is_first &&
        words.Is(at, {"create", "drop", "alter", "truncate", "grant", "revoke", "refresh"}))
      return true;
    if (is_first && words.MatchesAt(at, {"comment", "on"})) return true;
    const bool names_columns = DialectOf(engine).has_unpivot_into && words.Is(at + 1, {"name"}) &&
                               words.Is(at + 3, {"value", "values"}) &&
                               words.HasName({"unpivot", "pivot_longer"});
    if ((words.Is(at, {"into"}) && !names_columns) || words.MatchesAt(at, {"delete", "from"}))
      return true;
    if (words.Is(at, {"update"}) && (is_first || words.Is(at - 1, {"(", ")"})) &&
        words.HasName({"set"}))
      return true;
    if (is_first && words.Is(at, {"copy"}) && !words.HasName({"stdout"})) return true;
  }
  return false;
}

}  // namespace gtest_ctx::db
