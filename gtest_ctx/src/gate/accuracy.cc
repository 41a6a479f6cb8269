#include "gate/accuracy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "checks/check_names.h"
#include "gate/questions.h"
#include "gate/ruling.h"

namespace gtest_ctx::gate {
namespace {

using stats::Stratum;

constexpr double kAccuracyLevel = 0.02;
constexpr int kConfirmingRepeats = 10;

bool AlwaysPassed(const Tally& tally) {
  return tally.correct == tally.scored && tally.scored >= kFewestRepeatsToTrust;
}

double Rate(const Tally& tally) { return static_cast<double>(tally.correct) / tally.scored; }

double RateNow(const std::vector<Stratum>& strata) {
  Tally total;
  for (const Stratum& stratum : strata) total += stratum.after;
  return Rate(total);
}

// A typical run in which every scenario keeps this share of its rate.
std::vector<Stratum> WithRatesScaled(std::vector<Stratum> strata, double kept) {
  double carry = 0;  // Rounding is carried over, so that the total is right.
  for (Stratum& stratum : strata) {
    carry += kept * Rate(stratum.before) * stratum.after.scored;
    const int most = stratum.before.correct == 0 ? 0 : stratum.after.scored;
    stratum.after.correct = std::clamp(static_cast<int>(std::lround(carry)), 0, most);
    carry -= stratum.after.correct;
  }
  return strata;
}

bool WouldDetect(const std::vector<Stratum>& strata, double kept) {
  return stats::DropPValue(WithRatesScaled(strata, kept)) <= kAccuracyLevel;
}

bool CanFail(const std::vector<Stratum>& strata) {
  return std::ranges::any_of(strata, AlwaysPassed, &Stratum::before) || WouldDetect(strata, 0);
}

std::optional<double> HighestFailingRate(const std::vector<Stratum>& strata) {
  if (!WouldDetect(strata, 0)) return std::nullopt;
  double seen = 0;
  double missed = 1;
  while (missed - seen > 0.005) {
    const double kept = (seen + missed) / 2;
    (WouldDetect(strata, kept) ? seen : missed) = kept;
  }
  return RateNow(WithRatesScaled(strata, seen));
}

// The baseline's accuracy, with each scenario weighted as in this run.
double ExpectedRate(const std::vector<Stratum>& strata) {
  double correct = 0;
  double scored = 0;
  for (const Stratum& stratum : strata) {
    correct += Rate(stratum.before) * stratum.after.scored;
    scored += stratum.after.scored;
  }
  return correct / scored;
}

std::string Sensitivity(const std::vector<Stratum>& strata) {
  const double rate = ExpectedRate(strata);
  if (rate == 0) return "no live case was ever right in the baseline, so no drop could be seen";
  std::string text = "this run is too small to have seen any drop spread over its scenarios";
  if (const std::optional<double> failing = HighestFailingRate(strata)) {
    const std::int64_t from = std::llround(100 * rate);
    const std::int64_t to = std::llround(100 * *failing);
    text = fmt::format(
        "the smallest drop in accuracy that this run could have seen is about {} (from {}% to "
        "{}%), and it would miss one of that size about half the time",
        Counted(std::max<std::int64_t>(1, from - to), "point"), from, to);
  }
  const auto watched = std::ranges::count_if(strata, AlwaysPassed, &Stratum::before);
  return text + fmt::format("; it would see one case breaking outright in {} of {}", watched,
                            Counted(std::ssize(strata), "live case"));
}

bool HasDeferredAccuracy(const Compared& pair) {
  const FailedCheck* failure = FindSame(pair.now.record, {checks::kAccuracy});
  return failure != nullptr && RuleOn(pair, *failure).kind == Ruling::Kind::kDeferred;
}

bool BrokeAsAWhole(const Compared& pair) {
  return AlwaysPassed(*pair.before.accuracy) && pair.now.record.accuracy->correct == 0;
}

// Whether a confirming repeat has shown that what broke can still be right.
bool IsCleared(const Compared& pair) {
  const WrongByRepeat& confirming = pair.now.confirming;
  if (BrokeAsAWhole(pair)) return std::ranges::count(confirming, std::vector<int>{}) > 0;
  std::vector<int> broken = BrokenQuestions(pair);
  for (const std::vector<int>& wrong : confirming) broken = Except(broken, Except(broken, wrong));
  return broken.empty();
}

std::string DescribeBreak(const Compared& pair) {
  const int before = pair.before.accuracy->scored;
  const Tally now = *pair.now.record.accuracy;
  if (BrokeAsAWhole(pair)) {
    return fmt::format("it was right in all {} repeats of the baseline, and in {} now", before,
                       Describe(now));
  }
  const std::vector<int> broken = BrokenQuestions(pair);
  return fmt::format("{} {} {} right in all {} repeats of the baseline, and in 0 of {} now",
                     broken.size() == 1 ? "question" : "questions", fmt::join(broken, ", "),
                     broken.size() == 1 ? "was" : "were", before, now.scored);
}

}  // namespace

bool IsSuspect(const Compared& pair) {
  if (!pair.now.live || !pair.now.whole || !pair.now.record.accuracy) return false;
  if (pair.before.accuracy.value_or(Tally{}).scored < kFewestRepeatsToTrust) return false;
  return BrokeAsAWhole(pair) || !BrokenQuestions(pair).empty();
}

bool NeedsConfirmation(const Compared& pair) {
  return IsSuspect(pair) && !IsCleared(pair) &&
         std::ssize(pair.now.confirming) < kConfirmingRepeats;
}

void JudgeConfirmation(const Compared& pair, ArmFindings& findings) {
  if (!IsSuspect(pair)) return;
  const std::string& scenario = pair.now.key.scenario;
  const std::size_t ran = pair.now.confirming.size();
  const std::string what_broke = DescribeBreak(pair);
  if (IsCleared(pair)) {
    findings.Note(Finding::Kind::kWorse, scenario,
                  fmt::format("{}, but confirming repeat {} was right", what_broke, ran));
  } else if (!NeedsConfirmation(pair)) {
    findings.Fail(scenario,
                  fmt::format("{}, and {} confirming repeats were wrong too", what_broke, ran));
  } else {
    findings.LeaveUndecided(
        scenario, fmt::format("{}, but only {} of {} confirming repeats ran; run it again with "
                              "--resume and --baseline",
                              what_broke, ran, kConfirmingRepeats));
  }
}

void JudgeAccuracy(std::span<const Compared> cases, ArmFindings& findings) {
  std::vector<Stratum> strata;
  std::vector<Stratum> reversed;
  for (const Compared& pair : cases) {
    if (!pair.now.live || !pair.before.accuracy || !pair.now.record.accuracy) continue;
    strata.push_back(AccuracyStratum(pair));
    reversed.push_back({strata.back().after, strata.back().before});
  }
  if (strata.empty()) return;

  const auto change = [&](std::string_view verb, double p_value) {
    return fmt::format("live accuracy {} from {:.0f}% to {:.0f}% over {} (exact test, p = {:.2g})",
                       verb, 100 * ExpectedRate(strata), 100 * RateNow(strata),
                       Counted(std::ssize(strata), "scenario"), p_value);
  };
  if (const double fall = stats::DropPValue(strata); fall <= kAccuracyLevel) {
    findings.Fail("", change("fell", fall));
  } else if (const double rise = stats::DropPValue(reversed); rise <= kAccuracyLevel) {
    findings.Note(Finding::Kind::kBetter, "", change("rose", rise));
  }
  findings.Note(Finding::Kind::kSensitivity, "", Sensitivity(strata));

  // A filter or a recording can leave too few live cases, even with a baseline that was admitted.
  const std::string advice = RepeatsNeeded(strata);
  if (!advice.empty() && std::ranges::any_of(cases, HasDeferredAccuracy)) {
    findings.LeaveUndecided(
        "",
        "a live case newly failed, and these cases are too few to tell that from noise; " + advice);
  }
}

std::string RepeatsNeeded(std::span<const Stratum> strata) {
  std::vector<Stratum> scaled(strata.begin(), strata.end());
  if (scaled.empty() || ExpectedRate(scaled) == 0 || CanFail(scaled)) return "";
  constexpr int kMostWorthAdvising = 100;
  for (int repeats = kFewestRepeatsToTrust; repeats <= kMostWorthAdvising; ++repeats) {
    for (std::size_t i = 0; i < strata.size(); ++i) {
      scaled[i] = strata[i];
      Tally& before = scaled[i].before;
      if (before.scored < repeats) before = {before.correct * repeats / before.scored, repeats};
    }
    std::string advice =
        fmt::format("the baseline needs {0} repeats (--repeats {0} --update-baseline)", repeats);
    if (CanFail(scaled)) return advice;
    for (Stratum& it : scaled) it.after.scored = std::max(it.after.scored, repeats);
    if (CanFail(scaled)) return advice + ", as does each run";
  }
  return fmt::format("the baseline needs more scenarios, or over {} repeats", kMostWorthAdvising);
}

}  // namespace gtest_ctx::gate
