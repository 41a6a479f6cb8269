// Comparing large results whose rows and columns come in another order.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <random>
#include <string>
#include <vector>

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

// NOLINTBEGIN(clang-diagnostic-c2y-extensions): the macro uses __COUNTER__.
BENCHMARK_CAPTURE(Compare, mixed, Shape::kMixed, true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Compare, one_wrong_value, Shape::kMixed, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Compare, near_decimals, Shape::kNearDecimals, true)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Compare, equal_columns, Shape::kEqualColumns, true)
    ->Unit(benchmark::kMillisecond);
// NOLINTEND(clang-diagnostic-c2y-extensions)

}  // namespace
}  // namespace gtest_ctx::accuracy
