#include "arms/src/one_shot/sql_in_reply.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "base/text.h"
#include "sql/tokens.h"

namespace gtest_ctx::arms {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// The first few words in lower case, with one space after each. "(" is a word, unless it is first.
std::string OpeningWords(std::string_view text) {
  constexpr std::size_t kEnoughBytes = 300;
  std::string words;
  for (const char letter : ReplaceAll(AsciiLower(text.substr(0, kEnoughBytes)), "(", " ( ") + ' ') {
    const bool is_space = Trim({&letter, 1}).empty();
    if (words.empty() && (is_space || letter == '(')) continue;
    if (!is_space || !words.ends_with(' ')) words += is_space ? ' ' : letter;
  }
  return words;
}

bool StartsLikeSql(std::string_view text) {
  constexpr std::array<std::string_view, 9> kOpenings = {
      "select ",      "select*",    "insert into ", "delete from ", "drop table ",
      "alter table ", "drop view ", "truncate ",    "create table "};
  const std::string words = OpeningWords(text);
  const auto has = [&](std::string_view part) { return words.find(part) != kNotFound; };
  // These two also open sentences: "With this data I cannot tell."
  if (words.starts_with("with ")) return has(" as ( ") || has(" materialized ( ");
  if (words.starts_with("update ")) return has(" set ");
  return std::ranges::any_of(kOpenings,
                             [&](std::string_view opening) { return words.starts_with(opening); });
}

// The last block that holds a statement, since a model that thinks aloud ends with its answer.
std::optional<std::string_view> FencedSql(std::string_view text) {
  constexpr std::string_view kFence = "```";
  constexpr std::array<std::string_view, 5> kLanguages = {"sql", "sqlite", "postgres", "postgresql",
                                                          "pgsql"};
  std::optional<std::string_view> last;
  for (std::size_t open = 0; (open = text.find(kFence)) != kNotFound;) {
    text.remove_prefix(open + kFence.size());
    std::string_view block = text.substr(0, text.find(kFence));
    text.remove_prefix(std::min(block.size() + kFence.size(), text.size()));
    const std::string tag = AsciiLower(block.substr(0, block.find_first_of(" \r\n")));
    const bool tagged = std::ranges::find(kLanguages, tag) != kLanguages.end();
    block = Trim(block.substr(tagged ? tag.size() : 0));
    if (!block.empty() && (tagged || StartsLikeSql(block))) last = block;
  }
  return last;
}

// A statement opens a line, or follows a colon or a backtick.
std::size_t StartOfSql(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool may_open = at == 0 || std::string_view("\n:`").find(text[at - 1]) != kNotFound;
    if (may_open && StartsLikeSql(text.substr(at))) return at;
  }
  return kNotFound;
}

// A paragraph that opens like "This counts the orders." and not like a clause.
bool StartsLikeProse(std::string_view text) {
  constexpr std::array<std::string_view, 7> kOpenings = {"this ", "the ",        "it ", "here ",
                                                         "note",  "explanation", "**"};
  const std::string words = OpeningWords(text);
  return std::ranges::any_of(kOpenings,
                             [&](std::string_view opening) { return words.starts_with(opening); });
}

std::string_view WithoutClosingProse(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); at += sql::StepLength(text.substr(at))) {
    const std::string_view rest = text.substr(at);
    if (rest.front() == ';' && !StartsLikeSql(rest.substr(1))) return text.substr(0, at + 1);
    if (rest.starts_with("```") || (rest.starts_with("\n\n") && StartsLikeProse(rest))) {
      return text.substr(0, at);
    }
  }
  return text;
}

}  // namespace

std::optional<std::string> SqlInReply(std::string_view reply) {
  constexpr std::string_view kEndOfThought = "</think>";
  if (const std::size_t end = reply.rfind(kEndOfThought); end != kNotFound) {
    reply.remove_prefix(end + kEndOfThought.size());
  }
  if (const std::optional<std::string_view> fenced = FencedSql(reply)) return std::string(*fenced);
  const std::size_t start = StartOfSql(reply);
  if (start == kNotFound) return std::nullopt;
  std::string_view sql = reply.substr(start);
  if (start > 0 && reply[start - 1] == '`') sql = sql.substr(0, sql.find('`'));
  return std::string(Trim(WithoutClosingProse(sql)));
}

}  // namespace gtest_ctx::arms
