#include "accuracy/execution.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "tests/support/test_database.h"

namespace gtest_ctx::accuracy {
namespace {

using Grid = std::vector<std::vector<int>>;

ResultSet FromGrid(const Grid& grid) {
  ResultSet result{.columns = std::vector<std::string>(grid.front().size())};
  for (const auto& numbers : grid) {
    Row& row = result.rows.emplace_back();
    for (const int number : numbers) row.push_back({Value::Kind::kInteger, std::to_string(number)});
  }
  return result;
}

Finding CompareGrids(const Grid& truth, const Grid& given) {
  return CompareResult(Unordered(FromGrid(truth)), FromGrid(given), std::nullopt);
}

bool SomePermutationMatches(const Grid& truth, const Grid& given) {
  std::vector<std::size_t> order(given.front().size());
  std::iota(order.begin(), order.end(), 0);
  do {
    Grid projected;
    for (const auto& row : given) {
      auto& cells = projected.emplace_back();
      for (std::size_t i = 0; i < truth.front().size(); ++i) cells.push_back(row[order[i]]);
    }
    if (std::ranges::is_permutation(truth, projected)) return true;
  } while (std::ranges::next_permutation(order).found);
  return false;
}

TEST(Execution, AgreesWithTryingEveryPermutation) {
  std::mt19937 random(1);
  const auto bits = [&](std::size_t columns) {
    Grid grid(4, std::vector<int>(columns));
    for (auto& row : grid)
      std::ranges::generate(row, [&] { return static_cast<int>(random() % 2); });
    return grid;
  };
  int matches = 0;
  for (int round = 0; round < 2000; ++round) {
    const Grid truth = bits(3);
    const Grid given = bits(5);
    const bool expected = SomePermutationMatches(truth, given);
    matches += expected ? 1 : 0;
    ASSERT_EQ(CompareGrids(truth, given).correct, expected)
        << testing::PrintToString(std::pair(truth, given));
  }
  EXPECT_GT(matches, 200);
}

TEST(Execution, ManyEqualColumnsDoNotMultiplyTheSearch) {
  Grid truth = {std::vector(60, 0), std::vector(60, 1), std::vector(60, 1)};
  Grid given = truth;
  std::swap(truth[0][59], truth[1][59]);
  EXPECT_THAT(CompareGrids(truth, given).reason, testing::StartsWith("missing"));
  std::swap(given[0][0], given[2][0]);
  EXPECT_TRUE(CompareGrids(truth, given).correct);
}

TEST(Execution, ASearchThatCannotEndIsCutShortAndFails) {
  Grid truth(30, std::vector(30, 0));
  for (std::size_t i = 0; i < truth.size(); ++i) truth[i][i] = 1;
  Grid given = truth;
  EXPECT_TRUE(CompareGrids(truth, given).correct);
  std::swap(given[0][29], given[29][29]);
  const Finding finding = CompareGrids(truth, given);
  EXPECT_FALSE(finding.correct);
  EXPECT_THAT(finding.reason, testing::HasSubstr("search limit"));
}

TEST(Execution, ShowsMissingAndExtraRows) {
  EXPECT_EQ(CompareGrids({{1, 10}, {2, 20}}, {{10, 1}, {21, 2}}).reason,
            "missing (2, 20); extra (21, 2)");
  EXPECT_EQ(CompareGrids({{1}, {2}, {3}}, {{9, 1}, {9, 3}}).reason,
            "the result has 2 rows and the truth has 3: missing 2");
}

TEST(Execution, FindsTiesInSqlitesDialect) {
  const test::TestDatabase data(
      "CREATE TABLE t (name text, `it's (order) by` text COLLATE NOCASE);"
      "INSERT INTO t VALUES ('a', 'x'), ('b', 'y'), ('c', 'Y'), ('d', 'y'), ('e', 'z')",
      Engine::kSqlite);
  const auto ties = [&](const std::string& sql) {
    return RunTruth({.sql = sql}, data.reader(), {}).ties;
  };
  using Ties = std::vector<Tie>;
  EXPECT_EQ(ties("SELECT name FROM t ORDER BY `it's (order) by`"), (Ties{{1, 1}, {3, 3}, {1, 1}}));
  EXPECT_EQ(ties("SELECT name FROM t ORDER BY [it's (order) by] LIMIT 2, 3;"),
            (Ties{{3, 2}, {1, 1}}));
  EXPECT_EQ(ties("SELECT name, `it's (order) by` AS offset FROM t WHERE 0x1 ORDER BY offset"),
            (Ties{{1, 1}, {3, 3}, {1, 1}}));
  EXPECT_EQ(ties("SELECT `it's (order) by` FROM t"), (Ties{{5, 5}}));
}

}  // namespace
}  // namespace gtest_ctx::accuracy
