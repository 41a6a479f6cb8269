#include "gate/limits.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <functional>
#include <limits>
#include <set>
#include <string_view>
#include <system_error>

#include "base/text.h"

namespace gtest_ctx::gate {
namespace {

using Amount = std::optional<double>;

template <auto Part>
Amount Tokens(const Turn& turn) {
  const std::optional<Usage> usage = turn.usage();
  return usage ? Amount(std::invoke(Part, *usage)) : std::nullopt;
}

template <auto Member>
Amount Limit(const Budget& budget) {
  return budget.*Member;
}

struct BudgetCheck {
  std::string_view name;
  Amount (*limit)(const Budget&);
  Amount (*used)(const Turn&);
};

constexpr std::array kBudgetChecks = {
    BudgetCheck{"input_tokens", Limit<&Budget::input_tokens>, Tokens<&Usage::input>},
    BudgetCheck{"output_tokens", Limit<&Budget::output_tokens>, Tokens<&Usage::output>},
    BudgetCheck{"total_tokens", Limit<&Budget::total_tokens>, Tokens<&Usage::total>},
    BudgetCheck{"model_calls", Limit<&Budget::model_calls>,
                [](const Turn& turn) { return Amount(turn.call_count()); }},
    BudgetCheck{"rows", Limit<&Budget::rows>, [](const Turn& turn) { return Amount(turn.rows()); }},
    BudgetCheck{"latency", Limit<&Budget::latency_ms>,
                [](const Turn& turn) {
                  return Amount(std::chrono::duration<double, std::milli>(turn.latency).count());
                }},
    BudgetCheck{"cost", Limit<&Budget::cost>, [](const Turn& turn) { return turn.cost; }},
};

const BudgetCheck* FindBudgetCheck(std::string_view name) {
  const auto* found = std::ranges::find(kBudgetChecks, name, &BudgetCheck::name);
  return found == kBudgetChecks.end() ? nullptr : found;
}

}  // namespace

std::map<std::string, double> LimitsOf(const Budget& budget) {
  std::map<std::string, double> limits;
  for (const BudgetCheck& check : kBudgetChecks) {
    if (const Amount limit = check.limit(budget)) limits.emplace(check.name, *limit);
  }
  return limits;
}

std::optional<double> LimitOf(const FailedCheck& failure) {
  if (failure.check == kEndingCheck) return 0;
  const std::vector<std::string> words = Split(failure.expectation, ' ');
  if (FindBudgetCheck(failure.check) == nullptr || words.size() < 3 || words[0] != "is") {
    return std::nullopt;
  }
  const char* end = failure.expectation.data() + failure.expectation.size();
  const char* number = failure.expectation.data() + words[0].size() + words[1].size() + 2;
  double limit = 0;
  const auto [rest, error] = std::from_chars(number, end, limit);
  const std::string_view unit = Trim({rest, end});
  if (error != std::errc() || !(unit.empty() || unit == "ms")) return std::nullopt;
  if (words[1] == "<=") return limit;
  if (words[1] == "<") return std::nextafter(limit, -std::numeric_limits<double>::infinity());
  return std::nullopt;
}

std::optional<int> RepeatsOver(const FailedCheck& failure, std::span<const Turn* const> turns) {
  const std::optional<double> limit = LimitOf(failure);
  if (!limit) return std::nullopt;
  std::set<int> repeats;
  for (const Turn* turn : turns) {
    const Amount used = failure.check == kEndingCheck ? Amount(turn->finished() ? 0 : 1)
                                                      : FindBudgetCheck(failure.check)->used(*turn);
    if (!used) return std::nullopt;  // It may have failed for want of a figure.
    if (*used > *limit) repeats.insert(turn->key.repeat);
  }
  if (repeats.empty()) return std::nullopt;
  return static_cast<int>(repeats.size());
}

std::optional<double> MostUsed(const FailedCheck& failure, std::span<const Turn* const> turns) {
  const BudgetCheck* check = FindBudgetCheck(failure.check);
  if (check == nullptr || !LimitOf(failure)) return std::nullopt;
  Amount most;
  for (const Turn* turn : turns) {
    if (check->name != "latency" || turn->is_live()) most = std::max(most, check->used(*turn));
  }
  return most;
}

}  // namespace gtest_ctx::gate
