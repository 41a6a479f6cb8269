#include "accuracy/plain_value.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "types/value_meaning.h"

namespace gtest_ctx::accuracy {
namespace {

void AppendElements(const meaning::List& list, Row& flat) {
  for (const Value& element : list.elements) {
    if (const auto* inner = MeaningAs<meaning::List>(element)) {
      AppendElements(*inner, flat);
    } else {
      flat.push_back(Plain(element));
    }
  }
}

bool HasList(const Row& row) {
  return std::ranges::any_of(
      row, [](const Value& it) { return MeaningAs<meaning::List>(it) != nullptr; });
}

// A shorter part repeats its last row. REQUIRES: each has one.
ResultSet SideBySide(const std::vector<ResultSet>& parts) {
  ResultSet all;
  for (const ResultSet& part : parts) all.rows.resize(std::max(all.rows.size(), part.rows.size()));
  for (const ResultSet& part : parts) {
    all.columns.insert(all.columns.end(), part.columns.begin(), part.columns.end());
    for (std::size_t i = 0; i < all.rows.size(); ++i) {
      const Row& row = part.rows[std::min(i, part.rows.size() - 1)];
      all.rows[i].insert(all.rows[i].end(), row.begin(), row.end());
    }
  }
  return all;
}

// A narrower part is filled with NULLs.
ResultSet Stacked(const std::vector<ResultSet>& parts) {
  ResultSet all;
  for (const ResultSet& part : parts) {
    if (part.columns.size() > all.columns.size()) all.columns = part.columns;
    all.rows.insert(all.rows.end(), part.rows.begin(), part.rows.end());
  }
  for (Row& row : all.rows) row.resize(all.columns.size());
  return all;
}

ResultSet AsTable(const Value& value, const std::string& name, bool is_in_list) {
  const auto* list = MeaningAs<meaning::List>(value);
  if (list == nullptr) return {{name}, {{Plain(value)}}};
  if (list->elements.empty()) return {{name}, {Row(1)}};
  const bool is_struct = !list->names.empty();
  std::vector<ResultSet> parts;
  for (std::size_t i = 0; i < list->elements.size(); ++i) {
    parts.push_back(
        AsTable(list->elements[i], is_struct ? list->names[i] : name, !is_struct && !is_in_list));
  }
  const bool is_pair = is_in_list && parts.size() == 2;
  return is_struct || is_pair ? SideBySide(parts) : Stacked(parts);
}

}  // namespace

ResultSet Unnested(const ResultSet& data) {
  if (std::ranges::none_of(data.rows, HasList)) {
    ResultSet plain = data;
    for (Row& row : plain.rows) std::ranges::transform(row, row.begin(), Plain);
    return plain;
  }
  std::vector<ResultSet> rows;
  for (const Row& row : data.rows) {
    std::vector<ResultSet> cells;
    for (std::size_t i = 0; i < row.size(); ++i)
      cells.push_back(AsTable(row[i], data.columns[i], false));
    rows.push_back(SideBySide(cells));
  }
  return Stacked(rows);
}

Value Plain(const Value& value) {
  const auto* unformatted = MeaningAs<meaning::Unformatted>(value);
  return unformatted != nullptr ? unformatted->value : value;
}

std::optional<Row> ElementsOf(const Value& value) {
  const auto* list = MeaningAs<meaning::List>(value);
  if (list == nullptr) return std::nullopt;
  Row flat;
  AppendElements(*list, flat);
  return flat;
}

std::optional<double> SecondsIn(const Value& value) {
  const auto* interval = MeaningAs<meaning::Interval>(value);
  if (interval == nullptr) return std::nullopt;
  return static_cast<double>(interval->seconds) +
         (static_cast<double>(interval->microseconds) / 1e6);
}

}  // namespace gtest_ctx::accuracy
