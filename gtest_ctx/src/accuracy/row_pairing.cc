#include "accuracy/row_pairing.h"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>

namespace gtest_ctx::accuracy {
namespace {

using KeyedRow = std::pair<std::uint64_t, std::size_t>;
using SameRow = std::function<bool(const KeyedRow& truth, const KeyedRow& given)>;

std::vector<KeyedRow> SortedByKey(const Hashes& keys) {
  std::vector<KeyedRow> rows;
  for (std::size_t row = 0; row < keys.size(); ++row) rows.emplace_back(keys[row], row);
  std::ranges::sort(rows);
  return rows;
}

// Removes and returns the leading rows that have `key`.
std::span<KeyedRow> TakeKey(std::span<KeyedRow>& rows, std::uint64_t key) {
  const auto end =
      std::ranges::find_if(rows, [&](const KeyedRow& row) { return row.first != key; });
  const std::span<KeyedRow> taken(rows.begin(), end);
  rows = rows.subspan(taken.size());
  return taken;
}

// Rows that share a key seldom differ in anything but their numbers.
void SortByNumbers(std::span<KeyedRow> rows, const ResultSet& result,
                   const std::vector<std::size_t>& columns) {
  std::ranges::sort(rows, [&](const KeyedRow& left, const KeyedRow& right) {
    for (const std::size_t column : columns) {
      const std::partial_ordering order =
          CompareNumbers(result.rows[left.second][column], result.rows[right.second][column]);
      if (std::is_neq(order)) return std::is_lt(order);
    }
    return false;
  });
}

// Kuhn's maximum matching, for rows that are each near to several others.
void PairNearRows(std::span<KeyedRow> truth, std::span<KeyedRow> given, const SameRow& same,
                  Unpaired& unpaired) {
  // Past this many, a row tries only its neighbours in sorted order.
  constexpr std::size_t kReach = 200;
  std::vector<std::optional<std::size_t>> partner(truth.size());
  std::vector<std::size_t> seen_by(truth.size(), given.size());
  std::size_t searcher = 0;
  std::size_t moves_left = 0;
  const std::function<bool(std::size_t)> place = [&](std::size_t row) {
    const std::size_t first = row - std::min(row, kReach);
    const std::size_t spare = truth.size() - std::min(truth.size(), given.size());
    const std::size_t last = std::min(truth.size(), row + kReach + spare);
    for (const bool displace : {false, true}) {
      for (std::size_t i = first; i < last; ++i) {
        if (partner[i].has_value() != displace || seen_by[i] == searcher) continue;
        if (displace && moves_left == 0) return false;
        if (!same(truth[i], given[row])) continue;
        seen_by[i] = searcher;
        if (displace) --moves_left;
        if (displace && !place(*partner[i])) continue;
        partner[i] = row;
        return true;
      }
    }
    return false;
  };
  for (; searcher < given.size(); ++searcher) {
    moves_left = given.size() <= kReach ? kReach : 0;
    if (!place(searcher)) unpaired.given.push_back(given[searcher].second);
  }
  for (std::size_t i = 0; i < truth.size(); ++i) {
    if (!partner[i]) unpaired.truth.push_back(truth[i].second);
  }
}

}  // namespace

Unpaired PairRows(const ResultSet& truth, const ResultSet& given,
                  const std::vector<std::size_t>& columns, const PairedKeys& keys,
                  Tolerance tolerance) {
  const SameRow same = [&](const KeyedRow& wanted, const KeyedRow& offered) {
    return std::ranges::equal(truth.rows[wanted.second], columns,
                              [&](const Value& value, std::size_t i) {
                                return SameValue(value, given.rows[offered.second][i], tolerance);
                              });
  };
  std::vector<std::size_t> own_columns;
  for (std::size_t i = 0; i < columns.size(); ++i) own_columns.push_back(i);

  std::vector<KeyedRow> truth_rows = SortedByKey(keys.truth);
  std::vector<KeyedRow> given_rows = SortedByKey(keys.given);
  std::span<KeyedRow> truth_left = truth_rows;
  std::span<KeyedRow> given_left = given_rows;
  Unpaired unpaired;
  while (!truth_left.empty() || !given_left.empty()) {
    const std::uint64_t key = std::min(truth_left.empty() ? UINT64_MAX : truth_left[0].first,
                                       given_left.empty() ? UINT64_MAX : given_left[0].first);
    const std::span<KeyedRow> wanted = TakeKey(truth_left, key);
    const std::span<KeyedRow> offered = TakeKey(given_left, key);
    const std::size_t both = std::min(wanted.size(), offered.size());
    const auto pair_off = [&] {
      return std::ranges::equal(wanted.first(both), offered.first(both), same);
    };
    if (!pair_off()) {
      SortByNumbers(wanted, truth, own_columns);
      SortByNumbers(offered, given, columns);
      if (!pair_off()) {
        PairNearRows(wanted, offered, same, unpaired);
        continue;
      }
    }
    for (const KeyedRow& row : wanted.subspan(both)) unpaired.truth.push_back(row.second);
    for (const KeyedRow& row : offered.subspan(both)) unpaired.given.push_back(row.second);
  }
  std::ranges::sort(unpaired.truth);
  std::ranges::sort(unpaired.given);
  return unpaired;
}

}  // namespace gtest_ctx::accuracy
