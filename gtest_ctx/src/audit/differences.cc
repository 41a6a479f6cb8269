#include "audit/differences.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string>
#include <utility>

#include "base/text.h"

namespace gtest_ctx::audit {
namespace {

Value Comparable(const Value& value) {
  if (!value.is_number()) return value;
  Value number{Value::Kind::kDecimal, value.text};
  // Only a double printed in full has this many digits after its point, or an exact quotient.
  constexpr std::size_t kDigitsOfNoise = 15;
  const std::size_t point = value.text.find('.');
  if (point == std::string::npos || value.text.size() <= kDigitsOfNoise ||
      value.text.size() - point <= 4) {
    return number;
  }
  double parsed = 0;
  std::from_chars(value.text.data(), value.text.data() + value.text.size(), parsed);
  number.text = fmt::format("{:.13g}", parsed);
  return number;
}

using KeyedRows = std::vector<std::pair<Row, const Row*>>;

KeyedRows SortedByKey(const ResultSet& data) {
  KeyedRows keyed;
  keyed.reserve(data.rows.size());
  for (const Row& row : data.rows) {
    Row key;
    key.reserve(row.size());
    for (const Value& value : row) key.push_back(Comparable(value));
    keyed.emplace_back(std::move(key), &row);
  }
  std::ranges::sort(keyed);
  return keyed;
}

}  // namespace

std::vector<Row> Surplus(const ResultSet& left, const ResultSet& right) {
  const KeyedRows others = SortedByKey(right);
  auto other = others.begin();
  std::vector<Row> surplus;
  for (const auto& [key, row] : SortedByKey(left)) {
    while (other != others.end() && other->first < key) ++other;
    if (other != others.end() && other->first == key) {
      ++other;
    } else {
      surplus.push_back(*row);
    }
  }
  return surplus;
}

bool SameRows(const ResultSet& left, const ResultSet& right) {
  return left.rows.size() == right.rows.size() &&
         (left.rows == right.rows || Surplus(left, right).empty());
}

ResultSet OnlyColumns(const ResultSet& data, const std::vector<std::size_t>& columns) {
  ResultSet part;
  for (const std::size_t column : columns) part.columns.push_back(data.columns[column]);
  for (const Row& row : data.rows) {
    Row& kept = part.rows.emplace_back();
    for (const std::size_t column : columns) kept.push_back(row[column]);
  }
  return part;
}

ResultSet Sample(const std::vector<std::string>& columns, std::vector<Row> rows) {
  constexpr std::size_t kRows = 5;
  constexpr std::size_t kValueBytes = 200;
  rows.resize(std::min(rows.size(), kRows));
  rows.shrink_to_fit();
  for (Row& row : rows) {
    for (Value& value : row) {
      if (value.text.size() > kValueBytes)
        value = {Value::Kind::kText, Abbreviate(value.text, kValueBytes)};
    }
  }
  return {columns, std::move(rows)};
}

}  // namespace gtest_ctx::audit
