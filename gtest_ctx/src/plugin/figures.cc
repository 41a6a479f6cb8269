#include "plugin/figures.h"

#include <fmt/format.h>

#include <chrono>
#include <optional>

#include "gtest/gtest.h"

namespace gtest_ctx::plugin {
namespace {

// Nothing when any turn's figure is unknown.
template <typename Number, typename Figure>
std::optional<Number> SumOver(const Result& result, const Figure& figure) {
  Number sum{};
  for (const Turn& turn : result.turns) {
    const std::optional<Number> part = figure(turn);
    if (!part) return std::nullopt;
    sum += *part;
  }
  return sum;
}

}  // namespace

void RecordFigures(const Result& result) {
  if (GTEST_FLAG_GET(output).empty())
    return;  // They cost 2 KB a case, and nothing would read them.
  const auto record = [](const char* name, const auto& value) {
    testing::Test::RecordProperty(name, fmt::to_string(value));
  };
  const auto count = [&](const auto& figure) { return *SumOver<std::int64_t>(result, figure); };

  record("turns", result.turns.size());
  if (const Tally tally = TallyRepeats(result); tally.scored > 0) {
    record("correct", tally.correct);
    record("scored", tally.scored);
  }
  if (const auto usage = SumOver<Usage>(result, [](const Turn& it) { return it.usage(); })) {
    record("input_tokens", usage->input);
    record("output_tokens", usage->output);
  }
  if (const auto calls =
          SumOver<std::int64_t>(result, [](const Turn& it) { return it.call_count(); })) {
    record("model_calls", *calls);
  }
  if (const auto cost = SumOver<double>(result, [](const Turn& it) { return it.cost; })) {
    record("cost", *cost);
  }
  if (const auto rows = SumOver<std::int64_t>(result, [](const Turn& it) { return it.rows(); })) {
    record("rows", *rows);
  }
  record("latency_ms", count([](const Turn& it) { return it.latency.count(); }) / 1000);
  if (const auto violations = SumOver<std::size_t>(result, [](const Turn& it) {
        return it.scope_checked() ? std::optional(Violations(it).size()) : std::nullopt;
      })) {
    record("scope_violations", *violations);
  }
}

}  // namespace gtest_ctx::plugin
