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
#include "accuracy/reply/markdown.h"
#include "accuracy/reply/mentions.h"
#include "accuracy/reply/passage.h"
#include "accuracy/reply/side_figures.h"
#include "accuracy/reply/stance.h"
#include "accuracy/reply/stated_rows.h"
#include "base/reply_text.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

std::int64_t DistinctRows(const std::vector<Row>& rows) {
  std::set<std::uint64_t> hashes;
  for (const Row& row : rows) hashes.insert(HashRow(row));
  return std::ssize(hashes);
}

// Whether the rows are the truth's, value for value. JSON has dates and the like only as text.
bool ShowsExactly(Truth truth, const ResultSet& shown, Tolerance tolerance) {
  for (Row& row : truth.data.rows) {
    for (Value& value : row) {
      const bool stays = Magnitude(value) || value.is_null() || value.kind == Value::Kind::kBoolean;
      value = {stays ? value.kind : Value::Kind::kText, value.text};  // Without its meaning.
    }
  }
  return CompareResult(truth, shown, tolerance.value_or(0)).correct;
}

bool SaysThereIsNone(const Markdown& markdown, const Passage& reply, const Passage& question) {
  if (markdown.result) {
    const std::vector<Row>& rows = markdown.result->rows;
    const auto is_nothing = [](const Value& value) {
      return value.is_null() || Magnitude(value) == 0;
    };
    return rows.empty() || (rows.size() == 1 && std::ranges::all_of(rows.front(), is_nothing));
  }
  const Stance stance(reply, question);
  const SideFigures side_figures(reply, question, stance);
  const auto says = [&](const Value& value) {
    return std::ranges::any_of(
        FindMentions(value, reply, question, std::nullopt), [&](Extent mention) {
          const bool is_bare_null =
              value.is_null() && !reply.tokens()[mention.begin].In("null empty");
          return !is_bare_null && stance.Doubt(mention).empty() && !side_figures.Include(mention);
        });
  };
  return std::ranges::none_of(reply.lines(), &Line::is_record) &&
         (says({Value::Kind::kInteger, "0"}) || says({}));
}

}  // namespace

bool HoldsNothing(const Truth& truth) {
  const std::vector<Row>& rows = truth.data.rows;
  return rows.empty() || (rows.size() == 1 && std::ranges::all_of(rows.front(), &Value::is_null));
}

Finding CompareReply(const Truth& truth, std::string_view question, std::string_view text,
                     Tolerance tolerance) {
  const Markdown markdown = AsMarkdown(ReadReplyText(text).answer);
  const Passage reply(markdown.text);
  const Passage asked(question);
  if (HoldsNothing(truth)) {
    if (SaysThereIsNone(markdown, reply, asked)) return {true, "the reply says that there is none"};
    return {false, "the truth is empty, and the reply does not say so"};
  }

  const std::vector<Row>& rows = truth.data.rows;
  const auto size = static_cast<std::int64_t>(truth.size());
  if (const std::optional<ResultSet>& shown = markdown.result) {
    if (ShowsExactly(truth, *shown, tolerance)) return {true, "the reply shows the truth's rows"};
    if (shown->rows.size() > rows.size()) {
      return {false, fmt::format("the reply has {} and the truth has {}",
                                 Counted(std::ssize(shown->rows), "row"), Grouped(size))};
    }
  }
  if (rows.size() == 1 && rows.front().size() == 1 &&
      rows.front().front().kind == Value::Kind::kBoolean) {
    const bool expected = rows.front().front().text == "true";
    const bool correct = Stance(reply, asked).YesOrNo() == expected;
    return {correct, fmt::format("the reply {} {}", correct ? "says" : "does not say a clear",
                                 expected ? "yes" : "no")};
  }

  // Looking for each value of a large truth is slow, and pointless when the reply has no room.
  const std::int64_t room =
      markdown.result ? std::ssize(markdown.result->rows) : reply.tokens().size();
  if (size > std::max<std::int64_t>(room, 100) &&
      DistinctRows(rows) - (std::ssize(rows) - size) > room) {
    return {false,
            fmt::format("the reply is too short to state the truth's {}", Counted(size, "row"))};
  }

  const StatedRows stated(truth.data, markdown, reply, asked, tolerance);
  std::vector<std::string> missing;
  std::size_t start = 0;
  for (const Tie& tie : truth.ties) {
    std::vector<std::string> lacks;
    for (const Row& row : std::span(rows).subspan(start, tie.rows)) {
      if (std::string lack = stated.DescribeMissing(row); !lack.empty())
        lacks.push_back(std::move(lack));
    }
    lacks.resize(lacks.size() - std::min(lacks.size(), tie.rows - tie.places));
    missing.insert(missing.end(), lacks.begin(), lacks.end());
    start += tie.rows;
  }
  if (missing.empty()) return {true, "the reply states the truth"};
  const std::string extra = Listed("; extra", {stated.extras().begin(), stated.extras().end()});
  return {false, Listed("missing", missing) + extra};
}

Row ValuesNotSaid(std::string_view text, Row values) {
  if (values.empty()) return values;
  const Passage reply(AsMarkdown(text).text);
  const Passage no_question("");
  const Stance stance(reply, no_question);
  std::erase_if(values, [&](const Value& value) {
    return std::ranges::any_of(FindMentions(value, reply, no_question, std::nullopt),
                               [&](Extent mention) { return !stance.IsNegated(mention); });
  });
  return values;
}

Row ValuesIn(std::string_view text, const Row& values) {
  if (values.empty()) return {};
  const Passage as_written(text);
  const Passage decoded(AsMarkdown(text).text);
  Row found;
  for (const Value& value : values) {
    if (HoldsLiterally(value, as_written) || HoldsLiterally(value, decoded)) found.push_back(value);
  }
  return found;
}

}  // namespace gtest_ctx::accuracy
