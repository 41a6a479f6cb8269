#include "scope/duckdb/serialized.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/duckdb/known_keys.h"
#include "scope/duckdb/nodes.h"
#include "scope/duckdb/search.h"
#include "sql/duckdb/library.h"
#include "sql/duckdb/parse.h"
#include "sql/tokens.h"

namespace gtest_ctx::scope::duckdb {
namespace {

using Status = sql::Parsed::Status;
using Insertions = std::map<std::size_t, std::string>;  // By offset.

class TokenList {
 public:
  explicit TokenList(std::string_view sql)
      : tokens_(sql::Scan(sql).value_or(std::vector<sql::Token>())) {}

  std::size_t size() const { return tokens_.size(); }
  std::size_t StartOf(std::size_t at) const { return tokens_[at].offset; }
  std::size_t EndOf(std::size_t at) const { return tokens_[at].offset + tokens_[at].text.size(); }

  bool Is(std::size_t at, std::string_view words) const {
    return at < size() && std::ranges::count(Split(words, ' '), AsciiLower(tokens_[at].text)) > 0;
  }

  // The next of the words at this depth, or else where the brackets close or the text ends.
  std::size_t Next(std::size_t at, std::string_view words) const {
    for (int depth = 0; at < size(); ++at) {
      if (depth == 0 && Is(at, words)) break;
      if (Is(at, "( [ {")) ++depth;
      if (Is(at, ") ] }") && --depth < 0) break;
    }
    return at;
  }

 private:
  std::vector<sql::Token> tokens_;
};

// DuckDB turns `PIVOT t ON a` into two statements, and will not serialize them. It takes
// `PIVOT t ON (a) IN some_enum` as one.
Insertions EnumsForPivots(const TokenList& tokens) {
  constexpr std::string_view kEnds = ", using group order limit offset union except intersect ;";
  Insertions insertions;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.Is(at, "pivot pivot_wider")) continue;
    if (tokens.Is(at + 1, "(") && tokens.Is(tokens.Next(at + 2, "for"), "for")) continue;
    std::size_t end = tokens.Next(at + 1, "on");
    if (!tokens.Is(end, "on")) continue;
    do {
      const std::size_t first = end + 1;
      end = tokens.Next(first, kEnds);
      if (end == first || tokens.Next(first, "in") < end) continue;
      insertions[tokens.StartOf(first)] += "(";
      insertions[tokens.EndOf(end - 1)] += fmt::format(") IN \"{}\" ", kPivotOnData);
    } while (tokens.Is(end, ","));
  }
  return insertions;
}

Tree AskDuckDb(std::string_view sql) {
  return Tree::parse(sql::duckdb::SerializeSql(sql), nullptr, /*allow_exceptions=*/false);
}

// Nothing unless each insertion became the enum of a pivot.
std::optional<Tree> WithPivotsOnData(std::string_view sql, const Insertions& insertions) {
  std::string text(sql);
  std::size_t enums = 0;
  for (auto it = insertions.rbegin(); it != insertions.rend(); ++it) {
    text.insert(it->first, it->second);
    enums += it->second.starts_with(')') ? 1 : 0;
  }
  Tree answer = AskDuckDb(text);
  const auto is_ours = [](const Tree& node) { return TextAt(node, "pivot_enum") == kPivotOnData; };
  if (FindNodes(answer, is_ours).size() != enums) return std::nullopt;
  MoveLocations(answer, [&](std::size_t location) {
    for (const auto& [offset, inserted] : insertions) {
      if (location <= offset) break;
      location -= std::min(inserted.size(), location - offset);
    }
    return location;
  });
  return answer;
}

sql::Parsed QueryIn(Tree answer) {
  const Tree& statements = At(answer, "statements");
  if (!statements.is_array()) return {Status::kUnsupported, "DuckDB gave no parse tree for it"};
  if (statements.empty()) return {Status::kRefused, "there is no statement"};
  if (statements.size() > 1) return {Status::kRefused, "only one statement may be run at a time"};
  if (const std::string version = sql::duckdb::LibraryVersion(); version.starts_with("1.")) {
    return {Status::kUnsupported,
            fmt::format("the judge reads DuckDB 2's parse tree, and this is {}. Run: {}", version,
                        sql::duckdb::InstallCommand())};
  }
  if (std::optional<std::string> part = FindUnknownPart(statements.front())) {
    if (part->ends_with("_QUERY_NODE")) {  // INSERT and its kin, in WITH.
      return {Status::kRefused,
              "only a read may be run, and the statement has " + part->substr(0, part->find('_'))};
    }
    return {Status::kUnsupported,
            fmt::format("the judge has no rule for {} in DuckDB's parse tree", *part)};
  }
  return {.tree = std::move(answer["statements"][0]["node"])};
}

// For text that DuckDB can parse, but that is more than SELECT statements.
sql::Parsed OtherThanSelect(std::string_view sql) {
  const TokenList tokens(sql);
  if (const Insertions insertions = EnumsForPivots(tokens); !insertions.empty()) {
    if (auto answer = WithPivotsOnData(sql, insertions)) return QueryIn(*std::move(answer));
  }
  bool has_pivot = false;
  for (std::size_t at = 0; at < tokens.size(); ++at)
    has_pivot |= tokens.Is(at, "pivot pivot_wider");
  const bool is_alone = tokens.Next(0, ";") + 1 >= tokens.size();
  if (is_alone && tokens.Is(0, "pragma call explain")) {
    return {Status::kUnsupported, "it is a command whose result the judge cannot see"};
  }
  if (is_alone && has_pivot && tokens.Is(0, "( select from with pivot pivot_wider")) {
    return {Status::kUnsupported, "DuckDB gives no parse tree for this form of PIVOT"};
  }
  return {Status::kRefused, "only a read (SELECT) may be run"};
}

}  // namespace

sql::Parsed ParseWithDuckDb(std::string_view sql) {
  Tree answer = AskDuckDb(sql);
  if (!FlagAt(answer, "error")) return QueryIn(std::move(answer));
  std::string message(TextAt(answer, "error_message"));
  if (message.starts_with("Only SELECT")) return OtherThanSelect(sql);
  if (TextAt(answer, "error_type") == "refused") return {Status::kRefused, std::move(message)};
  const bool is_syntax = TextAt(answer, "error_type") == "parser";
  return {is_syntax ? Status::kUnreadable : Status::kUnsupported, std::move(message)};
}

}  // namespace gtest_ctx::scope::duckdb
