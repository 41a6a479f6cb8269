#include <chrono>
#include <optional>
#include <ostream>

#include "gtest_ctx/matchers.h"
#include "matchers/src/wording.h"

namespace gtest_ctx {
namespace {

using Limit = testing::Matcher<std::int64_t>;
using Figure = std::optional<std::int64_t>;

// A matcher does not tell its bound, but for one that allows 0 and not `actual`, bisection finds
// it.
std::string Overrun(const Limit& limit, std::int64_t actual) {
  if (limit.Matches(actual) || !limit.Matches(0)) return "";
  std::int64_t allowed = 0;
  for (std::int64_t refused = actual; refused - allowed > 1;) {
    const std::int64_t middle = allowed + (refused - allowed) / 2;
    (limit.Matches(middle) ? allowed : refused) = middle;
  }
  return fmt::format(", {} over", Grouped(actual - allowed));
}

Check BudgetCheck(std::string name, std::string unit, const Limit& limit,
                  Figure (*figure)(const Turn&)) {
  return {std::move(name), matchers::Described(limit),
          [unit = std::move(unit), limit, figure](const Turn& turn, std::ostream& why) {
            const Figure actual = figure(turn);
            if (!actual) {
              why << "used an unknown number of " << unit << "s, since none was reported";
              return false;
            }
            why << "used " << Counted(*actual, unit) << Overrun(limit, *actual);
            return limit.Matches(*actual);
          }};
}

}  // namespace

Check InputTokens(const Limit& tokens) {
  return BudgetCheck("input_tokens", "input token", tokens, [](const Turn& turn) {
    return turn.usage() ? Figure(turn.usage()->input) : std::nullopt;
  });
}

Check OutputTokens(const Limit& tokens) {
  return BudgetCheck("output_tokens", "output token", tokens, [](const Turn& turn) {
    return turn.usage() ? Figure(turn.usage()->output) : std::nullopt;
  });
}

Check TotalTokens(const Limit& tokens) {
  return BudgetCheck("total_tokens", "token", tokens, [](const Turn& turn) {
    return turn.usage() ? Figure(turn.usage()->total()) : std::nullopt;
  });
}

Check ModelCalls(const Limit& calls) {
  return BudgetCheck("model_calls", "model call", calls,
                     [](const Turn& turn) { return Figure(turn.call_count()); });
}

Check RowsInContext(const Limit& rows) {
  return BudgetCheck("rows", "row", rows, [](const Turn& turn) { return Figure(turn.rows()); });
}

Check LatencyMs(const Limit& milliseconds) {
  return BudgetCheck("latency", "millisecond", milliseconds, [](const Turn& turn) {
    return Figure(std::chrono::ceil<std::chrono::milliseconds>(turn.latency).count());
  });
}

Check Cost(const testing::Matcher<double>& cost) {
  return {"cost", matchers::Described(cost), [cost](const Turn& turn, std::ostream& why) {
            if (!turn.cost) {
              why << "has no cost, which takes reported usage and 'prices' in the suite";
              return false;
            }
            why << fmt::format("cost {:.6g}", *turn.cost);
            return cost.Matches(*turn.cost);
          }};
}

}  // namespace gtest_ctx
