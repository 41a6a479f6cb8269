#include "accuracy/reply/stated_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "accuracy/reply/attribution.h"
#include "accuracy/reply/lists.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr std::size_t kMostExtras = 20;

// Without those that lie within another: "Leeds East" is no mention of Leeds.
std::vector<Extent> Outermost(const std::set<Extent>& mentions) {
  std::vector<Extent> kept;
  for (auto it = mentions.begin(); it != mentions.end(); ++it) {
    const auto next = std::next(it);
    if ((kept.empty() || it->end > kept.back().end) &&
        (next == mentions.end() || next->begin != it->begin))
      kept.push_back(*it);
  }
  return kept;
}

std::string Quoted(Extent words, const Tokens& t) {
  if (t.JoinedAt(words.begin)) words.begin = PastWord(t, words.begin, -1) + 1;
  return "'" + Excerpt(t.Text(words.begin, PastWord(t, words.end - 1, 1)), 60) + "'";
}

}  // namespace

StatedRows::StatedRows(const ResultSet& truth, const Reading& reading, bool is_result)
    : truth_(truth),
      reading_(reading),
      columns_(FindColumns(truth, reading.mentions)),
      names_(reading.reply, reading.question, AllMentions(columns_)) {
  ChooseLabels();
  FindAsserted(is_result);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (!labels_.empty() && !labels_.contains(i)) Attribute(i);
  }
}

std::vector<StatedRows::StatedColumn> StatedRows::FindColumns(const ResultSet& truth,
                                                              const Mentions& mentions) {
  std::vector<StatedColumn> columns(truth.rows.front().size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    StatedColumn& column = columns[i];
    std::set<Extent> all;
    for (const Row& row : truth.rows) {
      const Value& value = row[i];
      if (column.values.contains(value)) continue;
      const std::vector<Extent>& found = column.values[value].mentions = mentions.Of(value);
      all.insert(found.begin(), found.end());
      column.has_text = column.has_text || (!value.is_number() && !value.is_null() &&
                                            value.kind != Value::Kind::kBoolean);
    }
    column.mentions = Outermost(all);
    for (auto& entry : column.values) {
      std::erase_if(entry.second.mentions, [&](Extent found) {
        return !std::ranges::binary_search(column.mentions, found);
      });
    }
  }
  return columns;
}

std::vector<Extent> StatedRows::AllMentions(const std::vector<StatedColumn>& columns) {
  std::vector<Extent> all;
  for (const StatedColumn& it : columns)
    all.insert(all.end(), it.mentions.begin(), it.mentions.end());
  return all;
}

const std::vector<Extent>& StatedRows::MentionsOf(std::size_t column, const Value& value) const {
  return columns_[column].values.at(value).mentions;
}

void StatedRows::ChooseLabels() {
  const bool one_row = truth_.rows.size() == 1;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].has_text && (!one_row || labels_.empty())) labels_.insert(i);
  }
  if (labels_.empty() && !one_row) labels_.insert(0);
  if (labels_.size() == columns_.size() && labels_.size() > 1) {
    labels_.erase(
        std::ranges::max(labels_, {}, [&](std::size_t i) { return columns_[i].values.size(); }));
  }
}

void StatedRows::FindAsserted(bool is_result) {
  const Tokens& t = reading_.reply.tokens();
  const Lists lists(reading_.reply, reading_.question, names_);
  const auto doubt = [&](std::size_t column, const Value& value, Extent it) -> std::string_view {
    if (is_result)
      return t[it.begin - 1].text == "|" && t[it.end].text == "|" ? "" : "only part of a value";
    if (const std::string_view why = reading_.stance.Doubt(it); !why.empty()) return why;
    if (value.kind == Value::Kind::kText && names_.IsPartOfName(it))
      return "only part of another name";
    if (!labels_.contains(column) || truth_.rows.size() == 1) return "";
    std::optional<Extent> other = lists.OtherRecord(it);
    if (!other) other = lists.OtherMember(it);
    if (other && extras_.size() <= kMostExtras) extras_.insert(Quoted(*other, t));
    return other ? "listed among others" : "";
  };
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    for (auto& [value, stated] : columns_[i].values) {
      for (const Extent mention : stated.mentions) {
        const std::string_view why = doubt(i, value, mention);
        if (why.empty()) stated.asserted.push_back(mention);
        if (stated.doubt.empty()) stated.doubt = why;
      }
    }
  }
}

void StatedRows::Attribute(std::size_t column) {
  constexpr std::size_t kMostLabelsShared = 200;
  struct Labelling {
    Attribution attribution;
    std::multimap<Extent, const Value*> values = {};
  };
  std::vector<Labelling> labellings;
  for (const std::size_t i : labels_) {
    // A label that several rows share can head any number of figures.
    const bool is_shared = columns_[i].values.size() < truth_.rows.size();
    Labelling& it = labellings.emplace_back(
        Labelling{{reading_.reply, columns_[i].mentions, columns_[column].mentions,
                   is_shared ? std::numeric_limits<int>::max()
                             : static_cast<int>(columns_.size() - labels_.size())}});
    for (const auto& [value, stated] : columns_[i].values) {
      // With one row, a name that is asserted once may be repeated in passing.
      for (const Extent place : truth_.rows.size() == 1 ? stated.mentions : stated.asserted)
        it.values.emplace(place, &value);
    }
  }
  for (const auto& [value, stated] : columns_[column].values) {
    for (const Extent place : stated.asserted) {
      std::vector<std::pair<Row, std::vector<Extent>>> found = {{{value}, {place}}};
      for (Labelling& labelling : labellings) {
        const auto shorter = std::exchange(found, {});
        for (const Extent name : labelling.attribution.LabelsOf(place)) {
          const auto label = labelling.values.find(name);
          if (label == labelling.values.end() || found.size() > kMostLabelsShared) continue;
          for (auto longer : shorter) {
            longer.first.push_back(*label->second);
            longer.second.push_back(name);
            found.push_back(std::move(longer));
          }
        }
      }
      columns_[column].statements.insert(found.begin(), found.end());
    }
  }
}

StatedRows::Statement StatedRows::Find(const Row& row) const {
  Statement found;
  std::map<Value, std::size_t> seen;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const StatedValue& stated = columns_[i].values.at(row[i]);
    // A number that a row has twice must be stated twice.
    if (const std::size_t nth = row[i].is_number() ? seen[row[i]]++ : 0;
        nth < stated.asserted.size()) {
      found.places.push_back(stated.asserted[nth]);
      continue;
    }
    const std::string why = stated.doubt.empty() ? "not stated" : stated.doubt;
    if (row.size() > 1)
      return {.missing = fmt::format("{} [{} is {}]", Describe(row), Describe({row[i]}), why)};
    return {.missing = Describe(row) + (stated.doubt.empty() ? "" : " [" + why + "]")};
  }
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (labels_.empty() || labels_.contains(i)) continue;
    Row key = {row[i]};
    for (const std::size_t label : labels_) key.push_back(row[label]);
    const auto statement = columns_[i].statements.find(key);
    if (statement == columns_[i].statements.end())
      return {.missing = Describe(row) + " [not stated together]"};
    auto place = statement->second.begin();
    found.places[i] = *place;
    for (const std::size_t label : labels_) found.places[label] = *++place;
  }
  return found;
}

}  // namespace gtest_ctx::accuracy
