#include "checks/budgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ostream>

#include "base/text.h"
#include "checks/check_names.h"

namespace gtest_ctx::checks {
namespace {

using Amount = std::optional<double>;

template <auto Part>
Amount Tokens(const Turn& turn) {
  const std::optional<Usage> usage = turn.usage();
  return usage ? Amount(std::invoke(Part, *usage)) : std::nullopt;
}

template <auto Member, typename Owner>
Amount AmountOf(const Owner& owner) {
  return std::invoke(Member, owner);
}

Amount Latency(const Turn& turn) {
  return std::chrono::ceil<std::chrono::milliseconds>(turn.latency).count();
}

constexpr std::array<BudgetFigure, 7> kFigures = {{
    {"input_tokens", "input token", AmountOf<&Budget::input_tokens>, Tokens<&Usage::input>},
    {"output_tokens", "output token", AmountOf<&Budget::output_tokens>, Tokens<&Usage::output>},
    {"total_tokens", "token", AmountOf<&Budget::total_tokens>, Tokens<&Usage::total>},
    {"model_calls", "model call", AmountOf<&Budget::model_calls>, AmountOf<&Turn::call_count>},
    {"rows", "row", AmountOf<&Budget::rows>, AmountOf<&Turn::rows>},
    {kLatency, "millisecond", AmountOf<&Budget::latency_ms>, Latency},
    {"cost", "", AmountOf<&Budget::cost>, AmountOf<&Turn::cost>},
}};

std::string DescribeUse(const BudgetFigure& figure, Amount used, Amount limit) {
  if (!figure.is_count()) {
    return used ? fmt::format("cost {:.6g}", *used)
                : "has no cost, since that needs reported usage and 'prices' in the suite";
  }
  if (!used)
    return fmt::format("used an unknown number of {}s, since none was reported", figure.unit);
  return fmt::format(
      "used {}{}", Counted(std::llround(*used), figure.unit),
      limit && used > limit ? ", " + Grouped(std::llround(*used - *limit)) + " over" : "");
}

}  // namespace

std::span<const BudgetFigure> BudgetFigures() { return kFigures; }

const BudgetFigure* FindBudgetFigure(std::string_view check) {
  const auto* found = std::ranges::find(kFigures, check, &BudgetFigure::check);
  return found == kFigures.end() ? nullptr : found;
}

Check BudgetCheck(const BudgetFigure& figure, std::string expectation,
                  std::function<bool(double used)> allows, Amount limit) {
  const auto rule = [&figure, is_allowed = std::move(allows), limit](const Turn& turn,
                                                                     std::ostream& why) {
    const Amount used = figure.used(turn);
    why << DescribeUse(figure, used, limit);
    return used && is_allowed(*used);
  };
  return Check(std::string(figure.check), std::move(expectation), rule).WithLimit(limit);
}

// Baselines store the expectation, so it reads as Le(limit) does.
Check AtMost(const BudgetFigure& figure, double limit) {
  return BudgetCheck(
      figure,
      figure.is_count() ? fmt::format("is <= {:.0f}", limit) : fmt::format("is <= {:g}", limit),
      [limit](double used) { return used <= limit; }, limit);
}

}  // namespace gtest_ctx::checks
