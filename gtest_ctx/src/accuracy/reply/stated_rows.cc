#include "accuracy/reply/stated_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "accuracy/reply/attribution.h"
#include "accuracy/reply/mentions.h"
#include "accuracy/reply/other_candidates.h"
#include "accuracy/reply/side_figures.h"
#include "accuracy/reply/stance.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {

StatedRows::StatedRows(const ResultSet& truth, const Markdown& markdown, const Passage& reply,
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

std::string StatedRows::DescribeMissing(const Row& row) const {
  std::map<Value, std::size_t> needed;
  for (std::size_t i = 0; i < row.size(); ++i) {
    // A number that a row has twice must be stated twice.
    if (columns_[i].asserted.at(row[i]).size() >= (row[i].is_number() ? ++needed[row[i]] : 1))
      continue;
    const auto doubt = columns_[i].doubts.find(row[i]);
    const std::string why = doubt == columns_[i].doubts.end() ? "not stated" : doubt->second;
    if (row.size() > 1) return fmt::format("{} [{} is {}]", Describe(row), Describe({row[i]}), why);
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

void StatedRows::FindColumn(std::size_t i, Tolerance tolerance) {
  StatedColumn& column = columns_[i];
  std::set<Extent> mentions;
  for (const Row& row : truth_.rows) {
    const Value& value = row[i];
    if (column.asserted.contains(value)) continue;
    const auto& found = column.asserted[value] = FindMentions(value, reply_, question_, tolerance);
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
void StatedRows::ChooseLabels() {
  const bool one_row = truth_.rows.size() == 1;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].has_text && (!one_row || labels_.empty())) labels_.insert(i);
  }
  if (labels_.empty() && !one_row) labels_.insert(0);
  if (labels_.size() == columns_.size() && labels_.size() > 1) {
    labels_.erase(
        std::ranges::max(labels_, {}, [&](std::size_t i) { return columns_[i].asserted.size(); }));
  }
}

// Returns why the mention beside the other candidate does not count.
std::string StatedRows::NoteExtra(Extent other_candidate) {
  const Tokens& t = reply_.tokens();
  while (t.JoinedAt(other_candidate.begin)) --other_candidate.begin;
  while (t.JoinedAt(other_candidate.end)) ++other_candidate.end;
  extras_.insert("'" + Excerpt(t.Text(other_candidate.begin, other_candidate.end), 60) + "'");
  return "listed among others";
}

void StatedRows::DropWhatIsNotAsserted() {
  std::vector<Extent> known;
  for (const StatedColumn& column : columns_)
    known.insert(known.end(), column.mentions.begin(), column.mentions.end());
  const Stance stance(reply_, question_);
  const SideFigures side_figures(reply_, question_, stance);
  const OtherCandidates other_candidates(reply_, question_, known);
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
      if (side_figures.Include(mention)) return "only a detail beside another answer";
      if (const auto other_candidate = other_candidates.AmongFigures(mention))
        return NoteExtra(*other_candidate);
      if (value.is_number()) return "";
    }
    if (value.kind == Value::Kind::kText && other_candidates.IsPartOfName(mention))
      return "only part of another name";
    if (!labels_.contains(column)) return "";
    if (one_row && other_candidates.IsRunnerUp(mention)) return "named as a runner-up";
    const std::optional<Extent> other_candidate = other_candidates.Beside(mention);
    return other_candidate ? NoteExtra(*other_candidate) : "";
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

bool StatedRows::IsStatedFor(std::size_t column, Extent value, std::size_t label_column,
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

}  // namespace gtest_ctx::accuracy
