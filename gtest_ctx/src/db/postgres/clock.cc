#include "db/postgres/clock.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "base/instant.h"
#include "base/text.h"
#include "db/words.h"

namespace gtest_ctx::db::postgres {
namespace {

using std::chrono::sys_seconds;
using TokenKind = sql::Token::Kind;

// What stands in for the tokens from some index up to `last`.
struct Replacement {
  std::size_t last = 0;
  std::string text;
  std::string column = {};  // The name that the original gives a result column.
};

bool MayReadClock(std::string_view sql) {
  const std::string lower = AsciiLower(sql);
  return std::ranges::any_of(
      std::initializer_list<const char*>{"now", "current_", "localtime", "_timestamp", "age",
                                         "timeofday", "today", "tomorrow", "yesterday"},
      [&](const char* part) { return lower.find(part) != std::string::npos; });
}

std::string DayOf(sys_seconds instant) { return FormatInstant(instant).substr(0, 10); }

std::string Constant(sys_seconds now, std::string_view type) {
  const std::string text = ReplaceAll(FormatInstant(now), "T", " ");
  return fmt::format("CAST('{}' AS {})", type == "date" ? DayOf(now) : text, type);
}

std::optional<Replacement> ForKeyword(const Words& words, std::size_t at, sys_seconds now) {
  static const std::map<std::string, std::string_view> kTypes = {
      {"current_date", "date"},
      {"current_time", "timetz"},
      {"localtime", "time"},
      {"localtimestamp", "timestamp"},
      {"current_timestamp", "timestamptz"}};
  const auto type = kTypes.find(words.Meaning(at));
  if (type == kTypes.end() || !words.IsKind(at, TokenKind::kWord)) return std::nullopt;
  const bool labels_column = words.Is(at - 1, {"as"}) || words.Is(at - 1, {"."});
  if (labels_column) return std::nullopt;
  const bool has_precision = words.Is(at + 1, {"("}) && words.Is(at + 3, {")"});
  return Replacement{has_precision ? at + 3 : at, Constant(now, type->second), type->first};
}

bool HasOneArgument(const Words& words, std::size_t open) {
  const std::size_t close = words.Closing(open);
  for (std::size_t i = open + 1; i < close; ++i) {
    if (words.Is(i, {","})) return false;
    if (words.Is(i, {"(", "["})) i = words.Closing(i);
  }
  return close > open + 1;
}

std::optional<Replacement> ForCall(const Words& words, std::size_t at, sys_seconds now) {
  if (words.Is(at - 1, {".", "function"})) return std::nullopt;
  const bool may_name_table = words.Is(at - 1, {"table", "view", "into", "as", "with", "references",
                                                "exists", "index", "copy", ")"});
  if (words.MatchesAt(at, {"pg_catalog", "."})) at += 2;
  if (!words.IsName(at) || !words.Is(at + 1, {"("})) return std::nullopt;
  const std::string& name = words.Meaning(at);
  if (name == "age" && !may_name_table && HasOneArgument(words, at + 1)) {
    return Replacement{at + 1, fmt::format("age({}, ", Constant(now, "date"))};
  }
  if (!words.Is(at + 2, {")"})) return std::nullopt;
  if (name == "timeofday") {
    return Replacement{
        at + 2,
        fmt::format("to_char({}, 'Dy Mon DD HH24:MI:SS.US YYYY TZ')", Constant(now, "timestamptz")),
        name};
  }
  if (name == "now" || name == "transaction_timestamp" || name == "statement_timestamp" ||
      name == "clock_timestamp") {
    return Replacement{at + 2, Constant(now, "timestamptz"), name};
  }
  return std::nullopt;
}

// Only where the text gives it a type: a bare 'today' may well be compared with text.
std::optional<Replacement> ForLiteral(const Words& words, std::size_t at, sys_seconds now) {
  static const std::map<std::string, int> kDays = {
      {"yesterday", -1}, {"today", 0}, {"tomorrow", 1}};
  const auto is_time_type = [&](std::size_t index) {
    return words.Is(index, {"date", "timestamp", "timestamptz", "time", "timetz"});
  };
  const bool typed =
      is_time_type(at - 1) ||
      (words.Is(at - 3, {"with", "without"}) && words.MatchesAt(at - 2, {"time", "zone"})) ||
      (words.Is(at + 1, {"::", "as"}) && is_time_type(at + 2) &&
       (words.Is(at + 1, {"::"}) || words.MatchesAt(at - 2, {"cast", "("}))) ||
      words.MatchesAt(at - 2, {"date", "("});
  if (!typed) return std::nullopt;
  const std::string word = AsciiLower(Trim(words.Meaning(at)));
  if (word == "now") return Replacement{at, QuoteLiteral(ReplaceAll(FormatInstant(now), "T", " "))};
  const auto days = kDays.find(word);
  if (days == kDays.end()) return std::nullopt;
  return Replacement{at, QuoteLiteral(DayOf(now + std::chrono::days(days->second)))};
}

std::optional<Replacement> ForBody(const Words& words, std::size_t at, sys_seconds now) {
  const std::string_view text = words[at].text;
  const bool is_code = words.Is(0, {"do"}) || (words.Is(0, {"create"}) && words.Is(at - 1, {"as"}));
  if (!is_code || !text.starts_with('$')) return std::nullopt;
  const std::string_view tag = text.substr(0, text.find('$', 1) + 1);
  const std::string_view body = text.substr(tag.size(), text.size() - 2 * tag.size());
  std::string frozen = FreezeClock(body, now);
  if (frozen == body) return std::nullopt;
  return Replacement{at, fmt::format("{0}{1}{0}", tag, frozen)};
}

std::optional<Replacement> ReplacementAt(const Words& words, std::size_t at, sys_seconds now) {
  if (words.IsKind(at, TokenKind::kString)) {
    auto body = ForBody(words, at, now);
    return body ? body : ForLiteral(words, at, now);
  }
  auto keyword = ForKeyword(words, at, now);
  return keyword ? keyword : ForCall(words, at, now);
}

// Follows the brackets, to know where a SELECT lists its columns.
class SelectLists {
 public:
  void Pass(const Words& words, std::size_t at) {
    if (words.Is(at, {"(", "["})) open_.push_back(false);
    if (words.Is(at, {")", "]"}) && open_.size() > 1) open_.pop_back();
    if (words.Is(at, {"select"})) open_.back() = true;
    if (Ends(words, at) && !words.Is(at, {")"})) open_.back() = false;
  }

  // If the tokens from `first` to `last`, with any casts after them, are a whole column of the
  // list: the index of its last token.
  std::optional<std::size_t> WholeColumn(const Words& words, std::size_t first,
                                         std::size_t last) const {
    if (!open_.back() || !words.Is(first - 1, {"select", "distinct", "all", ",", ")"}))
      return std::nullopt;
    while (words.Is(last + 1, {"::"}) && words.IsName(last + 2)) last += 2;
    if (last + 1 == words.size() || words.Is(last + 1, {","}) || Ends(words, last + 1)) return last;
    return std::nullopt;
  }

 private:
  static bool Ends(const Words& words, std::size_t at) {
    return words.Is(at, {"from", "into", "where", "group", "having", "order", "limit", "union",
                         "intersect", "except", ";", ")"});
  }

  std::vector<bool> open_ = {false};
};

}  // namespace

std::string FreezeClock(std::string_view sql, const Clock& clock) {
  if (!clock || !MayReadClock(sql)) return std::string(sql);
  const Words words(sql);
  SelectLists lists;
  std::string frozen;
  std::size_t copied = 0;
  const auto copy_to = [&](std::size_t end) {
    frozen += sql.substr(copied, end - copied);
    copied = end;
  };
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (const std::optional<Replacement> found = ReplacementAt(words, at, *clock)) {
      copy_to(words[at].offset);
      frozen += found->text;
      copied = words.EndOf(found->last);
      const auto column_end = lists.WholeColumn(words, at, found->last);
      if (column_end && !found->column.empty()) {
        copy_to(words.EndOf(*column_end));
        frozen += " AS " + QuoteIdentifier(found->column);
      }
      for (; at < found->last; ++at) lists.Pass(words, at);
    }
    lists.Pass(words, at);
  }
  copy_to(sql.size());
  return frozen;
}

bool ReadsClock(std::string_view sql) { return FreezeClock(sql, sys_seconds()) != sql; }

}  // namespace gtest_ctx::db::postgres
