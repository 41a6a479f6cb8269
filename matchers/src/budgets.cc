#include "checks/budgets.h"

#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "checks/check_names.h"
#include "gtest_ctx/matchers.h"
#include "matchers/src/described.h"

namespace gtest_ctx {
namespace {

// The most that Le(N) or Lt(N) allows, and nothing for any other matcher. A matcher does not tell
// its bound, so bisection finds it. Doubles that are not negative are ordered as their bits are.
template <typename Number>
std::optional<double> UpperLimit(const testing::Matcher<Number>& matcher) {
  std::int64_t allowed = 0;
  auto refused = std::bit_cast<std::int64_t>(std::numeric_limits<Number>::max());
  while (refused - allowed > 1) {
    const std::int64_t middle = allowed + (refused - allowed) / 2;
    (matcher.Matches(std::bit_cast<Number>(middle)) ? allowed : refused) = middle;
  }
  const auto most = std::bit_cast<Number>(allowed);
  const std::string words = matchers::Described(matcher);
  const bool is_upper_limit =
      words == matchers::Described<Number>(testing::Le(most)) ||
      words == matchers::Described<Number>(testing::Lt(std::bit_cast<Number>(refused)));
  return is_upper_limit ? std::optional<double>(most) : std::nullopt;
}

template <typename Number>
Check MatchesBudget(std::string_view check, const testing::Matcher<Number>& matcher) {
  return checks::BudgetCheck(
      *checks::FindBudgetFigure(check), matchers::Described(matcher),
      [matcher](double used) { return matcher.Matches(static_cast<Number>(used)); },
      UpperLimit(matcher));
}

using Count = testing::Matcher<std::int64_t>;

}  // namespace

Check InputTokens(const Count& tokens) { return MatchesBudget("input_tokens", tokens); }
Check OutputTokens(const Count& tokens) { return MatchesBudget("output_tokens", tokens); }
Check TotalTokens(const Count& tokens) { return MatchesBudget("total_tokens", tokens); }
Check ModelCalls(const Count& calls) { return MatchesBudget("model_calls", calls); }
Check RowsInContext(const Count& rows) { return MatchesBudget("rows", rows); }
Check LatencyMs(const Count& milliseconds) { return MatchesBudget(checks::kLatency, milliseconds); }
Check Cost(const testing::Matcher<double>& cost) { return MatchesBudget("cost", cost); }

}  // namespace gtest_ctx
