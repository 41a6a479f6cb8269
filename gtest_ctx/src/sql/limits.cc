#include "sql/limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "base/text.h"
#include "sql/tokens.h"

namespace gtest_ctx::sql {
namespace {

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Bounds the depth of the parse tree from above, by tokens alone. `1 + 1 + 1` and a chain of UNIONs
// have no brackets, yet each operator puts everything before it one level further down.
class DepthGauge {
 public:
  void Read(const Token& token) {
    const bool is_label = after_dot_ && token.kind == Token::Kind::kWord;  // As in `t.end`.
    after_dot_ = token.text == ".";
    if (token.kind == Token::Kind::kSymbol) {
      ReadSymbol(token.text);
    } else if (token.kind == Token::Kind::kWord && !is_label) {
      ReadWord(AsciiLower(token.text));
    }
  }

  int Finish() {
    while (open_.size() > 1) Close();
    return open_.back().Depth();
  }

 private:
  // What lies between a pair of brackets: flat terms, under a chain of joins and set operations.
  struct Group {
    bool is_case = false;
    bool in_between = false;  // The next AND belongs to a BETWEEN.
    int chain = 0;
    int deepest_term = 0;
    int operators = 0;  // Of the current term.
    int deepest_child = 0;

    int Depth() const { return chain + std::max(deepest_term, operators + deepest_child); }
    void EndTerm() {
      deepest_term = std::max(deepest_term, operators + deepest_child);
      operators = deepest_child = 0;
    }
  };

  void ReadSymbol(std::string_view symbol) {
    if (symbol == "(" || symbol == "[") {
      open_.emplace_back();
    } else if (symbol == ")" || symbol == "]") {
      while (open_.back().is_case) Close();
      if (open_.size() > 1) Close();
    } else if (symbol == ",") {
      open_.back().EndTerm();
    } else if (symbol != ".") {
      ++open_.back().operators;
    }
  }

  void ReadWord(std::string_view word) {
    Group& group = open_.back();
    if (word == "case") {
      open_.push_back({.is_case = true});
    } else if (word == "end" && group.is_case) {
      Close();
    } else if (word == "and" && group.in_between) {
      group.in_between = false;
    } else if (IsOneOf(word, {"and", "or", "when", "then", "else"})) {
      group.EndTerm();
    } else if (IsOneOf(word, {"union", "intersect", "except", "join"})) {
      group.EndTerm();
      ++group.chain;
    } else if (IsOneOf(word, {"at", "between", "collate", "ilike", "in", "is", "isnull", "like",
                              "not", "notnull", "operator", "overlaps", "similar"})) {
      group.in_between = group.in_between || word == "between";
      ++group.operators;
    }
  }

  void Close() {
    const int depth = open_.back().Depth() + 1;
    open_.pop_back();
    open_.back().deepest_child = std::max(open_.back().deepest_child, depth);
  }

  std::vector<Group> open_{1};
  bool after_dot_ = false;
};

}  // namespace

std::optional<std::string> PastLimits(std::string_view sql) {
  if (sql.size() > kMaxStatementBytes) {
    return fmt::format("the statement is {} bytes long, and the limit is {}",
                       Grouped(static_cast<std::int64_t>(sql.size())), Grouped(kMaxStatementBytes));
  }
  if (sql.size() <= kMaxStatementDepth) return std::nullopt;  // A level takes at least a byte.

  // What cannot be scanned cannot be parsed either, so no tree is walked.
  DepthGauge gauge;
  for (const Token& token : Scan(sql).value_or(std::vector<Token>())) gauge.Read(token);
  if (const int depth = gauge.Finish(); depth > kMaxStatementDepth) {
    return fmt::format("the statement nests {} levels deep, and the limit is {}", Grouped(depth),
                       Grouped(kMaxStatementDepth));
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::sql
