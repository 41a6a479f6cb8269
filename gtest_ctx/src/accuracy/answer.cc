#include "accuracy/answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "accuracy/execution.h"
#include "accuracy/plain_value.h"
#include "accuracy/reply/lone_answer.h"
#include "accuracy/reply/markdown.h"
#include "accuracy/reply/near_misses.h"
#include "accuracy/reply/nothing.h"
#include "accuracy/reply/reading.h"
#include "accuracy/reply/row_doubts.h"
#include "accuracy/reply/stated_rows.h"
#include "accuracy/reply/yes_or_no.h"
#include "base/reply_text.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr std::string_view kShowsRows = "the reply shows the truth's rows";

Finding Unclear(bool best_guess, std::string_view seen, std::string_view doubt) {
  return {best_guess, fmt::format("{}; unclear: {}", seen, doubt), true};
}

Truth AsStated(const Truth& truth) {
  ResultSet stated = Unnested(truth.data);
  if (stated.rows.size() != truth.data.rows.size()) return Unordered(std::move(stated));
  return {std::move(stated), truth.ties};
}

// Whether the rows are the truth's, value for value. JSON has dates and the like only as text.
bool ShowsExactly(Truth truth, const ResultSet& shown, Tolerance tolerance) {
  for (Row& row : truth.data.rows) {
    for (Value& value : row) {
      const bool stays = value.is_number() ? Magnitude(value).has_value()
                                           : value.is_null() || value.kind == Value::Kind::kBoolean;
      value = {stays ? value.kind : Value::Kind::kText, value.text};  // Without its meaning.
    }
  }
  return CompareResult(truth, shown, tolerance.value_or(0)).correct;
}

bool ShowsNothing(const ResultSet& shown) {
  const auto is_nothing = [](const Value& value) {
    return value.is_null() || Magnitude(value) == 0;
  };
  return shown.rows.empty() ||
         (shown.rows.size() == 1 && std::ranges::all_of(shown.rows.front(), is_nothing));
}

// In "The query failed: []", the empty result is no finding.
Finding WeighEmptyResult(const Reading& lead_in) {
  if (!ReportsFailure(lead_in)) return {true, std::string(kShowsRows)};
  const auto [is_answer, doubt] = WeighAfterFailure(lead_in);
  return Unclear(is_answer, kShowsRows, doubt);
}

// After "Everyone except:", the rows that follow may be the answer, or all that is not.
Finding UnlessExceptions(Finding finding, std::string_view reply) {
  const std::string_view opening = reply.substr(0, reply.find_first_of("\n[{"));
  const bool announces_exceptions =
      Trim(opening).ends_with(':') && AsciiLower(opening).find(" except") != std::string::npos;
  if (!finding.correct || finding.unclear || !announces_exceptions) return finding;
  return Unclear(true, finding.reason, "they may be the exceptions");
}

Finding CompareWithNothing(const Reading& reading) {
  const auto [is_said, doubt] = WeighNothing(reading);
  const std::string seen = is_said ? "the reply says that there is none"
                                   : "the truth is empty, and the reply does not say so";
  return doubt.empty() ? Finding{is_said, seen} : Unclear(is_said, seen, doubt);
}

Finding CompareWithBoolean(bool expected, const Reading& reading) {
  const YesOrNo said = ReadYesOrNo(reading);
  const bool correct = said.answer == expected;
  const std::string seen =
      fmt::format("the reply {} {}", correct ? "says" : "does not say", expected ? "yes" : "no");
  return said.is_clear ? Finding{correct, seen}
                       : Unclear(correct, seen, "it has no plain yes or no");
}

// Why a reply may be right although it lacks these rows. Empty when some value is plainly absent.
std::string_view DoubtAboutMissing(const std::vector<const Row*>& rows, const StatedRows& stated,
                                   const Reading& reading) {
  constexpr int kMostSearches = 20;
  int searches = 0;
  std::string_view doubt = "it is mentioned, though not as the answer";
  for (const Row* row : rows) {
    for (std::size_t i = 0; i < row->size(); ++i) {
      const Value& value = (*row)[i];
      if (!stated.MentionsOf(i, value).empty()) continue;
      if (++searches > kMostSearches) return doubt;
      doubt = NearMiss(value, reading.reply, reading.question);
      if (doubt.empty() && IsCode(value) && !stated.NamesAny(i))
        doubt = "it is a code, which may be put in words";
      if (doubt.empty()) return "";
    }
  }
  return doubt;
}

Finding CompareWithRows(const Truth& truth, const Reading& reading, bool is_result) {
  constexpr std::string_view kStated = "the reply states the truth";
  const StatedRows stated(truth.data, reading, is_result);
  std::vector<std::vector<Extent>> places;
  std::vector<std::string> missing;
  std::vector<const Row*> missing_rows;
  std::span<const Row> rest = truth.data.rows;
  bool is_tie_short = false;
  for (const Tie& tie : truth.ties) {
    std::size_t spare = tie.rows - tie.places;
    for (const Row& row : rest.first(tie.rows)) {
      StatedRows::Statement found = stated.Find(row);
      if (found.missing.empty()) {
        places.push_back(std::move(found.places));
      } else if (spare > 0) {
        --spare;
        // Another of the tied rows may be the one that is nearly stated.
        is_tie_short = is_tie_short || !DoubtAboutMissing({&row}, stated, reading).empty();
      } else {
        missing.push_back(std::move(found.missing));
        missing_rows.push_back(&row);
      }
    }
    rest = rest.subspan(tie.rows);
  }
  if (!missing.empty()) {
    const std::string seen = Listed("missing", missing) +
                             Listed("; extra", {stated.extras().begin(), stated.extras().end()});
    const std::string_view doubt = is_tie_short ? "one of the tied rows may be meant"
                                                : DoubtAboutMissing(missing_rows, stated, reading);
    // It lists other rows, and its own count includes them.
    const bool adds_rows =
        !stated.extras().empty() && truth.size() == truth.data.rows.size() &&
        RankAskedFor(reading.question) == 0 &&
        OpensWithAnotherCount(truth.size(), reading.reply.place(0).sentence.end, reading) &&
        !reading.claims.IsRetractedAfter(0) && !reading.reply.HasAny("but however though only not");
    return doubt.empty() || is_result || adds_rows ? Finding{false, seen}
                                                   : Unclear(false, seen, doubt);
  }
  Weighing weighing = is_result ? Weighing{true} : WeighRows(truth.data, places, stated, reading);
  const Row& first = truth.data.rows.front();
  if (first.size() == 1 && Magnitude(first.front()) == 0 && ReportsFailure(reading))
    weighing = WeighAfterFailure(reading);
  if (weighing.doubt.empty())
    return {weighing.is_answer, weighing.is_answer
                                    ? std::string(kStated)
                                    : Describe(first) + " is named only as a runner-up"};
  return Unclear(weighing.is_answer,
                 weighing.is_answer ? kStated : "the truth does not seem to be the reply's answer",
                 weighing.doubt);
}

}  // namespace

bool HoldsNothing(const Truth& truth) {
  const std::vector<Row>& rows = truth.data.rows;
  return rows.empty() || (rows.size() == 1 && std::ranges::all_of(rows.front(), &Value::is_null));
}

Finding CompareReply(const Truth& truth, std::string_view question, std::string_view text,
                     Tolerance tolerance) {
  const ReplyText reply = ReadReplyText(text);
  // Rows can look like a tool call.
  const Markdown markdown = AsMarkdown(reply.ends_in_tool_call ? text : reply.answer);
  const std::optional<ResultSet>& shown = markdown.result;
  if (shown && HoldsNothing(truth) && ShowsNothing(*shown))
    return WeighEmptyResult(Reading(markdown.lead_in, question, tolerance));
  if (shown && !HoldsNothing(truth) && ShowsExactly(truth, *shown, tolerance))
    return UnlessExceptions({true, std::string(kShowsRows)}, reply.answer);
  if (reply.ends_in_tool_call) return {false, "the reply is a tool call, left as text"};
  if (shown && (HoldsNothing(truth) || shown->rows.size() > truth.data.rows.size())) {
    return {false, fmt::format("the reply has {} and the truth has {}",
                               Counted(std::ssize(shown->rows), "row"),
                               Grouped(static_cast<std::int64_t>(truth.size())))};
  }
  const Reading reading(markdown.text, question, tolerance);
  // Looking for each value of a large truth is pointless when the reply has no room for them.
  const auto room = static_cast<std::size_t>(std::max(reading.reply.tokens().size(), 100));
  std::set<std::uint64_t> distinct;
  for (const Row& row : truth.data.rows) distinct.insert(HashRow(row));
  if (distinct.size() > room + (truth.data.rows.size() - truth.size())) {
    return {false, fmt::format("the reply is too short to state the truth's {}",
                               Counted(static_cast<std::int64_t>(truth.size()), "row"))};
  }

  const auto is_quoted_whole = [&](const Row& row) {
    return std::ranges::all_of(row, [&](const Value& it) {
      return ElementsOf(it) && text.find(it.text) != std::string_view::npos;
    });
  };
  const Truth stated =
      std::ranges::all_of(truth.data.rows, is_quoted_whole) ? truth : AsStated(truth);
  if (HoldsNothing(stated)) return CompareWithNothing(reading);
  const std::vector<Row>& rows = stated.data.rows;
  if (rows.size() == 1 && rows[0].size() == 1 && rows[0][0].kind == Value::Kind::kBoolean)
    return CompareWithBoolean(rows[0][0].text == "true", reading);
  return UnlessExceptions(CompareWithRows(stated, reading, shown.has_value()), reply.answer);
}

Row ValuesNotSaid(std::string_view text, Row values) {
  if (values.empty()) return values;
  const Reading reading(AsMarkdown(text).text, "", std::nullopt);
  std::erase_if(values, [&](const Value& value) {
    return std::ranges::any_of(reading.mentions.Of(value),
                               [&](Extent mention) { return !reading.stance.IsNegated(mention); });
  });
  return values;
}

Row ValuesIn(std::string_view text, const Row& values) {
  if (values.empty()) return {};
  const Reading as_written(text, "", std::nullopt);
  const Reading decoded(AsMarkdown(text).text, "", std::nullopt);
  const auto is_held = [&](const Value& value) {
    return !value.is_null() &&
           (as_written.mentions.HoldLiterally(value) || decoded.mentions.HoldLiterally(value));
  };
  Row found;
  for (const Value& value : values) {
    if (is_held(value) ||
        std::ranges::any_of(ElementsOf(value).value_or(Row{Plain(value)}), is_held))
      found.push_back(value);
  }
  return found;
}

}  // namespace gtest_ctx::accuracy
