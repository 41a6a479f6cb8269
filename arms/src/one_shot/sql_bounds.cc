#include "arms/src/one_shot/sql_bounds.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "arms/src/one_shot/wording.h"
#include "base/text.h"
#include "sql/tokens.h"

namespace gtest_ctx::arms {
namespace {

constexpr std::size_t kEnoughBytes = 300;  // To tell what a line is.

constexpr std::string_view kClauseWords =
    "select|from|where|group|order|having|limit|offset|fetch|window|union|intersect|except|join|"
    "inner|left|right|full|cross|natural|on|and|or|case|when|then|else|end|over|filter|between|"
    "like|collate|set|values|returning";

bool IsOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool IsSmallLetter(char c) { return c >= 'a' && c <= 'z'; }
bool IsCapitalLetter(char c) { return c >= 'A' && c <= 'Z'; }
bool IsPastAscii(char c) { return static_cast<unsigned char>(c) >= 0x80; }
bool IsAnyLetter(char c) { return IsSmallLetter(c) || IsCapitalLetter(c) || IsPastAscii(c); }

bool OpensWithAny(std::string_view text, std::initializer_list<std::string_view> openings) {
  return std::ranges::any_of(openings, [&](std::string_view it) { return text.starts_with(it); });
}

std::string_view FirstLine(std::string_view text) {
  text = text.substr(0, kEnoughBytes);
  return Trim(text.substr(0, text.find('\n')));
}

// The first few words in lower case, with one space after each. "(" is a word, unless it is first.
std::string OpeningWords(std::string_view text) {
  std::string words;
  for (const char letter : ReplaceAll(AsciiLower(text.substr(0, kEnoughBytes)), "(", " ( ") + ' ') {
    const bool is_space = Trim({&letter, 1}).empty();
    if (words.empty() && (is_space || letter == '(')) continue;
    if (!is_space || !words.ends_with(' ')) words += is_space ? ' ' : letter;
  }
  return words;
}

// "Answer:" or "SQL result:", but not "total::int".
bool OpensWithLabel(std::string_view line, std::ptrdiff_t most_words) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos || !IsAnyLetter(line.front())) return false;
  const std::string_view label = line.substr(0, colon);
  return !line.substr(colon).starts_with("::") && std::ranges::count(label, ' ') < most_words &&
         std::ranges::all_of(label, [](char c) { return IsAnyLetter(c) || IsOneOf(c, " _"); });
}

bool OpensWithSentence(std::string_view line) {
  if (OpensWithAny(AsciiLower(line), {"this ", "the ", "here "})) return true;
  if (line.ends_with("。") || line.ends_with("：")) return true;
  const bool is_capitalised =
      line.size() > 1 && IsCapitalLetter(line[0]) &&
      (IsSmallLetter(line[1]) || (IsOneOf(line[0], "AI") && IsOneOf(line[1], " '")));
  const std::vector<std::string> words = Split(line, ' ');
  const auto is_word = [](const std::string& word) {
    return std::ranges::all_of(word, [](char c) { return IsAnyLetter(c) || IsOneOf(c, "',!"); });
  };
  if (!is_capitalised || !is_word(words[0])) return false;
  if (IsOneOf(line.back(), ".!?:")) return true;
  // An alias, which a clause follows, may also open a line.
  return words.size() >= 3 && is_word(words[1]) && is_word(words[2]) &&
         !Wording(words[1]).Has(kClauseWords) && !Wording(words[2]).Has("from|where|join");
}

// Whether the statement so far needs more, as after a comma or FROM.
bool IsUnfinished(std::string_view sql) {
  sql = Trim(sql.substr(sql.size() - std::min(sql.size(), kEnoughBytes)));
  if (sql.empty() || IsOneOf(sql.back(), ",=<>+-|")) return true;
  const Wording last_word(sql.substr(sql.find_last_of(" \t\n") + 1));
  return IsAnyLetter(sql.back()) &&
         last_word.After("select|distinct|from|where|by|having|join|on|and|or|as|when|then|else")
             .empty();
}

// The end of a fence, of bold text, of an element, or of the model's turn.
bool OpensWithClosingMark(std::string_view text) {
  if (text.starts_with("**")) {  // Unless it is meant as a power.
    const std::string_view line = FirstLine(text.substr(2));
    return line.empty() || line == "." || OpensWithAny(line, {". ", "to ", "which "});
  }
  return OpensWithAny(text, {"```", "~~~", "<|", "[/"}) ||
         (text.size() > 2 && text.starts_with("</") && IsAnyLetter(text[2]));
}

// `rest` follows SQL on the same line.
bool GoesOnAsProse(std::string_view rest, Placement placement) {
  if (!IsOneOf(rest.front(), " .")) return false;
  const std::string_view line = FirstLine(rest.substr(1));
  if (rest.front() == '.') {
    return placement != Placement::kFence &&
           (line.empty() ? !StartsLikeClause(rest.substr(1))
                         : rest[1] == ' ' && StartsLikeProse(line));
  }
  if (OpensWithAny(line, {"(this ", "(This "})) return true;
  if (!line.empty() && IsCapitalLetter(rest[1]) && OpensWithLabel(line, 1)) return true;
  return placement == Placement::kSentence &&
         OpensWithAny(line, {"to get ", "to see ", "to find ", "to list ", "to count ", "which ",
                             "will ", "would ", "gives ", "returns ", "because ", "instead"});
}

}  // namespace

bool StartsLikeSql(std::string_view text) {
  const std::string words = OpeningWords(text);
  const auto has = [&](std::string_view part) { return words.find(part) != std::string::npos; };
  // These three also open sentences: "With this data I cannot tell."
  if (words.starts_with("with ")) return has(" as ( ") || has(" materialized ( ");
  if (words.starts_with("update ")) return has(" set ");
  if (words.starts_with("select ")) {
    return !FirstLine(text).ends_with(':') &&
           !OpensWithAny(std::string_view(words).substr(words.find(' ') + 1),
                         {"the ", "all the ", "only ", "each ", "every ", "those ", "and ", "or ",
                          "statements ", "statements.", "statement.", "queries ", "queries."});
  }
  if (words.starts_with("select*")) return !words.starts_with("select**");
  return OpensWithAny(words, {"insert into ", "delete from ", "drop table ", "alter table ",
                              "drop view ", "truncate ", "create table "});
}

bool StartsLikeClause(std::string_view text) {
  const std::string words = OpeningWords(text);
  return Wording(words.substr(0, words.find(' '))).StartsWith(kClauseWords) &&
         IsAnyLetter(words[0]);
}

bool StartsLikeProse(std::string_view text) {
  const std::string_view line = FirstLine(text);
  if (line.empty()) return false;
  if (OpensWithAny(line, {"**", "# ", "##", "| ", "+--", "[(", "[{", "{\""})) return true;
  if (line.ends_with(':') || OpensWithLabel(line, StartsLikeClause(line) ? 1 : 4)) return true;
  // No clause has this word, but in a string or a comment.
  if (line.substr(0, line.find_first_of("'\"-/[")).find(" the ") != std::string_view::npos)
    return true;
  std::string_view words = line;
  for (const std::string_view mark : {"- ", "* ", "1. ", "("}) {
    if (words.starts_with(mark)) words.remove_prefix(mark.size());
  }
  return !StartsLikeClause(words) && OpensWithSentence(words);
}

std::size_t LengthOfSql(std::string_view text, Placement placement) {
  int depth = 0;
  std::size_t end_of_code = 0;  // Comments and spaces aside.
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const char next = rest.front();
    if (OpensWithClosingMark(rest)) return at;
    if (next == ';' && !StartsLikeSql(rest.substr(1)) &&
        (placement != Placement::kFence || StartsLikeProse(rest.substr(1)))) {
      return at + 1;
    }
    const bool meets_prose = depth <= 0 && (next == '\n' ? StartsLikeProse(rest.substr(1))
                                                         : GoesOnAsProse(rest, placement));
    if (meets_prose && !IsUnfinished(text.substr(0, end_of_code))) return at;
    if (IsOneOf(next, "([")) ++depth;
    if (IsOneOf(next, ")]")) --depth;
    at += sql::StepLength(rest);
    if (!IsOneOf(next, " \t\r\n") && sql::CommentLength(rest) == 0) end_of_code = at;
  }
  return text.size();
}

std::optional<std::size_t> LengthOfQuotedSql(std::string_view text, std::string_view quote) {
  bool is_escaped = false;
  for (std::size_t at = 1; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (is_escaped || !rest.starts_with(quote)) {
      at += is_escaped ? 1 : sql::StepLength(rest);
      is_escaped = !is_escaped && rest.front() == '\\';
      continue;
    }
    const std::size_t partner = quote.size() == 1 ? rest.find(quote, 1) : std::string_view::npos;
    if (partner == std::string_view::npos) return at;
    const bool opens_pair = (IsOneOf(text[at - 1], " \t\n(.,=<>|") && !IsOneOf(rest[1], "\n}")) ||
                            (text[at - 1] == quote[0] && IsAnyLetter(rest[1]));
    if (!opens_pair) return at;
    at += partner + 1;
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::arms
