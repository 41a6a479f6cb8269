#include "accuracy/answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "accuracy/execution.h"
#include "accuracy/reply/attribution.h"
#include "accuracy/reply/markdown.h"
#include "accuracy/reply/mentions.h"
#include "accuracy/reply/passage.h"
#include "accuracy/reply/rivals.h"
#include "accuracy/reply/stance.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

// What a reply says of one of the truth's columns.
struct StatedColumn {
  std::map<Value, std::vector<Extent>> asserted = {};
  std::map<Value, std::string> doubts = {};  // Why a mention did not count.
  std::vector<Extent> mentions = {};         // Of any value, asserted or not, in order.
  bool has_text = false;
};

class ReplyReader {
 public:
  ReplyReader(const ResultSet& truth, const Markdown& markdown, const Passage& reply,
              const Passage& question, Tolerance tolerance)
      : truth_(truth),
        reply_(reply),
        question_(question),
        is_result_(markdown.result.has_value()),
        columns_(truth.rows.front().size()) {
    for (std::size_t i = 0; i < columns_.size(); ++i) FindColumn(i, tolerance);
    ChooseLabels();
    DropWhatIsNotAsserted();
  }

  // Why the reply does not state the row, or "".
  std::string Lack(const Row& row) const {
    std::map<Value, std::size_t> needed;
    for (std::size_t i = 0; i < row.size(); ++i) {
      // A number that a row has twice must be stated twice.
      if (columns_[i].asserted.at(row[i]).size() >= (row[i].is_number() ? ++needed[row[i]] : 1))
        continue;
      const auto doubt = columns_[i].doubts.find(row[i]);
      const std::string why = doubt == columns_[i].doubts.end() ? "not stated" : doubt->second;
      if (row.size() > 1)
        return fmt::format("{} [{} is {}]", Describe(row), Describe({row[i]}), why);
      return Describe(row) + (why == "not stated" ? "" : " [" + why + "]");
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (labels_.empty() || labels_.contains(i)) continue;
      const auto goes_with_row = [&](Extent value) {
        return std::ranges::all_of(
            labels_, [&](std::size_t label) { return IsStatedFor(i, value, label, row[label]); });
      };
      if (std::ranges::none_of(columns_[i].asserted.at(row[i]), goes_with_row)) {
        return Describe(row) + " [not stated together]";
      }
    }
    return "";
  }

  const std::set<std::string>& extras() const { return extras_; }

 private:
  void FindColumn(std::size_t i, Tolerance tolerance) {
    StatedColumn& column = columns_[i];
    std::set<Extent> mentions;
    for (const Row& row : truth_.rows) {
      const Value& value = row[i];
      if (column.asserted.contains(value)) continue;
      const auto& found = column.asserted[value] =
          FindMentions(value, reply_, question_, tolerance);
      mentions.insert(found.begin(), found.end());

      column.has_text = column.has_text || (!value.is_number() && !value.is_null() &&
                                            value.kind != Value::Kind::kBoolean);
    }
    // "Leeds East" is no mention of Leeds.
    int reach = 0;
    for (auto it = mentions.begin(); it != mentions.end(); ++it) {
      const auto next = std::next(it);
      if (it->end > reach && (next == mentions.end() || next->begin != it->begin)) {
        column.mentions.push_back(*it);
        reach = it->end;
      }
    }
    for (auto& entry : column.asserted) {
      std::erase_if(entry.second, [&](Extent found) {
        return !std::ranges::binary_search(column.mentions, found);
      });
    }
  }

  // Labels are the columns that say which row is meant. The others are stated for them.
  void ChooseLabels() {
    const bool one_row = truth_.rows.size() == 1;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].has_text && (!one_row || labels_.empty())) labels_.insert(i);
    }
    if (labels_.empty() && !one_row) labels_.insert(0);
    if (labels_.size() == columns_.size() && labels_.size() > 1) {
      labels_.erase(std::ranges::max(labels_, {},
                                     [&](std::size_t i) { return columns_[i].asserted.size(); }));
    }
  }

  // Returns why the mention beside the rival does not count.
  std::string NoteExtra(Extent rival) {
    const Tokens& t = reply_.tokens();
    while (t.JoinedAt(rival.begin)) --rival.begin;
    while (t.JoinedAt(rival.end)) ++rival.end;
    extras_.insert("'" + Excerpt(t.Text(rival.begin, rival.end), 60) + "'");
    return "listed among others";
  }

  void DropWhatIsNotAsserted() {
    std::vector<Extent> known;
    for (const StatedColumn& column : columns_)
      known.insert(known.end(), column.mentions.begin(), column.mentions.end());
    const Stance stance(reply_, question_);
    const Rivals rivals(reply_, question_, known);
    const bool one_row = truth_.rows.size() == 1;
    const auto doubt = [&](std::size_t column, const Value& value, Extent mention) -> std::string {
      if (is_result_) {
        const bool fills_cell = reply_.tokens()[mention.begin - 1].text == "|" &&
                                reply_.tokens()[mention.end].text == "|";
        return fills_cell ? "" : "only part of a value";
      }
      if (const std::string_view why = stance.Doubt(mention); !why.empty()) return std::string(why);
      const Figure* figure = reply_.place(mention.begin).figure;
      const bool is_figure = value.is_number() || (figure != nullptr && !figure->is_number());
      if (is_figure && one_row && columns_.size() == 1) {
        if (stance.IsSideFigure(mention)) return "only a detail beside another answer";
        if (const auto rival = rivals.AmongFigures(mention)) return NoteExtra(*rival);
        if (value.is_number()) return "";
      }
      if (value.kind == Value::Kind::kText && rivals.IsPartOfName(mention))
        return "only part of another name";
      if (!labels_.contains(column)) return "";
      if (one_row && rivals.IsRunnerUp(mention)) return "named as a runner-up";
      const std::optional<Extent> rival = rivals.Beside(mention);
      return rival ? NoteExtra(*rival) : "";
    };
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      for (auto& entry : columns_[i].asserted) {
        // A model that loops can repeat a value thousands of times.
        entry.second.resize(std::min(entry.second.size(), 20 + (2 * truth_.rows.size())));
        std::erase_if(entry.second, [&](Extent mention) {
          const std::string why = doubt(i, entry.first, mention);
          if (!why.empty()) columns_[i].doubts.emplace(entry.first, why);
          return !why.empty();
        });
      }
    }
  }

  bool IsStatedFor(std::size_t column, Extent value, std::size_t label_column,
                   const Value& label) const {
    const StatedColumn& names = columns_[label_column];
    // A label that several rows share can head any number of figures.
    const bool is_shared = names.asserted.size() < truth_.rows.size();
    const auto figures = static_cast<int>(columns_.size() - labels_.size());
    const Attribution attribution{reply_, names.mentions, columns_[column].mentions,
                                  is_shared ? std::numeric_limits<int>::max() : figures};
    // With one row, a name that is asserted once may be repeated in passing.
    const std::vector<Extent>& own =
        truth_.rows.size() == 1 ? names.mentions : names.asserted.at(label);
    return std::ranges::any_of(attribution.LabelsOf(value),
                               [&](Extent name) { return std::ranges::binary_search(own, name); });
  }

  const ResultSet& truth_;
  const Passage& reply_;
  const Passage& question_;
  bool is_result_;
  std::vector<StatedColumn> columns_;
  std::set<std::size_t> labels_;
  std::set<std::string> extras_;
};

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
      if (!stays) value.kind = Value::Kind::kText;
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
  const auto says = [&](const Value& value) {
    return std::ranges::any_of(
        FindMentions(value, reply, question, std::nullopt), [&](Extent mention) {
          const bool is_bare_null =
              value.is_null() && !reply.tokens()[mention.begin].In("null empty");
          return !is_bare_null && stance.Doubt(mention).empty() && !stance.IsSideFigure(mention);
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
  const Markdown markdown = AsMarkdown(text);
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

  const ReplyReader reader(truth.data, markdown, reply, asked, tolerance);
  std::vector<std::string> missing;
  std::size_t start = 0;
  for (const Tie& tie : truth.ties) {
    std::vector<std::string> lacks;
    for (const Row& row : std::span(rows).subspan(start, tie.rows)) {
      if (std::string lack = reader.Lack(row); !lack.empty()) lacks.push_back(std::move(lack));
    }
    lacks.resize(lacks.size() - std::min(lacks.size(), tie.rows - tie.places));
    missing.insert(missing.end(), lacks.begin(), lacks.end());
    start += tie.rows;
  }
  if (missing.empty()) return {true, "the reply states the truth"};
  const std::string extra = Listed("; extra", {reader.extras().begin(), reader.extras().end()});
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
