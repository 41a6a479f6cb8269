// Comparing large results whose rows and columns come in another order, and reading long replies.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "accuracy/answer.h"
#include "accuracy/execution.h"

namespace gtest_ctx::accuracy {
namespace {

enum class Shape { kMixed, kNearDecimals, kEqualColumns };

Value MadeValue(Shape shape, int row, int column, bool is_truth) {
  const long long number = ((row * 7919LL) + (column * 104729LL)) % 1000003;
  if (shape == Shape::kEqualColumns) return {Value::Kind::kInteger, std::to_string(row % 2)};
  if (shape == Shape::kNearDecimals || column % 4 == 0) {
    const bool off = shape == Shape::kNearDecimals && !is_truth;
    return {Value::Kind::kDecimal, fmt::format("{}.25{}", number + 1, off ? "00001" : "")};
  }
  if (column % 4 == 1) return {Value::Kind::kText, fmt::format("name {}", number)};
  return {Value::Kind::kInteger, std::to_string(number)};
}

ResultSet MadeResult(Shape shape, bool is_truth) {
  ResultSet result{.columns = std::vector<std::string>(20)};
  for (int row = 0; row < 100'000; ++row) {
    Row& cells = result.rows.emplace_back();
    for (int column = 0; column < 20; ++column) {
      cells.push_back(MadeValue(shape, row, is_truth ? column : 19 - column, is_truth));
    }
  }
  if (!is_truth) std::ranges::shuffle(result.rows, std::mt19937(1));
  return result;
}

void Compare(benchmark::State& state, Shape shape, bool correct) {
  const Truth truth = Unordered(MadeResult(shape, true));
  ResultSet given = MadeResult(shape, false);
  if (!correct) given.rows[500][3] = {};
  while (state.KeepRunning()) {
    if (CompareResult(truth, given, std::nullopt).correct != correct)
      state.SkipWithError("wrong verdict");
  }
}

void ReadListedRows(benchmark::State& state) {
  ResultSet rows{.columns = {"order", "status", "items", "total"}};
  std::string reply;
  for (std::int64_t i = 0; i < state.range(0); ++i) {
    const Row& row = rows.rows.emplace_back(
        Row{{Value::Kind::kText, fmt::format("ORD-{}", i)},
            {Value::Kind::kText, i % 3 == 0 ? "open" : "paid"},
            {Value::Kind::kInteger, std::to_string(1 + (i % 9))},
            {Value::Kind::kDecimal, fmt::format("{}.25", (i * 7919) % 1000)}});
    reply += fmt::format("- {}: {}, {} items, ${}\n", row[0].text, row[1].text, row[2].text,
                         row[3].text);
  }
  const Truth truth = Unordered(rows);
  while (state.KeepRunning()) {
    if (!CompareReply(truth, "List my orders.", reply, std::nullopt).correct)
      state.SkipWithError("wrong verdict");
  }
  state.SetComplexityN(state.range(0));
}

// NOLINTBEGIN(clang-diagnostic-c2y-extensions): the macro uses __COUNTER__.
BENCHMARK_CAPTURE(Compare, mixed, Shape::kMixed, true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Compare, one_wrong_value, Shape::kMixed, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Compare, near_decimals, Shape::kNearDecimals, true)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Compare, equal_columns, Shape::kEqualColumns, true)
    ->Unit(benchmark::kMillisecond);
BENCHMARK(ReadListedRows)
    ->RangeMultiplier(10)
    ->Range(100, 10'000)
    ->Unit(benchmark::kMillisecond)
    ->Complexity();
// NOLINTEND(clang-diagnostic-c2y-extensions)

}  // namespace
}  // namespace gtest_ctx::accuracy
