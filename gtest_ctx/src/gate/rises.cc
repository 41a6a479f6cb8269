#include "gate/rises.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gate/ruling.h"
#include "stats/distributions.h"
#include "stats/exact_test.h"

namespace gtest_ctx::gate {
namespace {

constexpr double kRiseLevel = 0.005;
constexpr double kOverspendLevel = 0.02;

struct Spending {
  std::string_view name;
  std::optional<stats::Summary> CaseRecord::*summary;
  double AllowedRise::*allowed;
  std::string_view budget_suffix;  // Of the checks that limit it.
};

constexpr std::array kSpendings = {
    Spending{"tokens", &CaseRecord::tokens, &AllowedRise::tokens, "_tokens"},
    Spending{"model calls", &CaseRecord::model_calls, &AllowedRise::model_calls, "model_calls"},
    Spending{"cost", &CaseRecord::cost, &AllowedRise::cost, "cost"},
};

// Sums the means of cases, then and now, and keeps what is needed to say how far chance could
// have moved `now - factor * before`.
class Totals {
 public:
  explicit Totals(double factor) : factor_(factor) {}

  void Add(const stats::Summary& before, const stats::Summary& now, bool live) {
    ++cases_;
    before_ += before.mean;
    now_ += now.mean;
    if (!live) return;  // A replay comes out the same every time.
    const int freedom = before.count + now.count - 2;
    if (freedom == 0) {
      unrepeated_.push_back(now.mean - factor_ * before.mean);
      return;
    }
    // Each side's own spread where it has one, as in Welch's test.
    const stats::Summary& then_spread = before.count > 1 ? before : now;
    const stats::Summary& now_spread = now.count > 1 ? now : before;
    const double then_part = std::pow(factor_ * then_spread.deviation, 2) / before.count;
    const double now_part = std::pow(now_spread.deviation, 2) / now.count;
    if (&then_spread == &now_spread) {
      spread_.Add(then_part + now_part, freedom);
    } else {
      spread_.Add(then_part, before.count - 1);
      spread_.Add(now_part, now.count - 1);
    }
  }

  int cases() const { return cases_; }
  double before() const { return before_; }
  double now() const { return now_; }
  double excess() const { return now_ - factor_ * before_; }

  // How far from zero chance could put the excess. Infinite when nothing shows the spread.
  double Margin() const {
    if (unrepeated_.size() == 1 && spread_.variance == 0) {
      return std::numeric_limits<double>::infinity();
    }
    Spread all = spread_;
    if (unrepeated_.size() > 1) {  // Without repeats, the cases' disagreement stands in.
      const stats::Summary across = stats::Summarize(unrepeated_);
      all.Add(across.count * std::pow(across.deviation, 2), across.count - 1);
    }
    const double rounding = 1e-9 * now_;
    if (all.weight == 0) return rounding;
    const double freedom = std::pow(all.variance, 2) / all.weight;  // Satterthwaite's.
    return rounding + stats::StudentQuantile(freedom, 1 - kRiseLevel) * std::sqrt(all.variance);
  }

 private:
  struct Spread {
    double variance = 0;
    double weight = 0;

    void Add(double part, int freedom) {
      variance += part;
      weight += part * part / freedom;
    }
  };

  double factor_;
  int cases_ = 0;
  double before_ = 0;
  double now_ = 0;
  Spread spread_;
  std::vector<double> unrepeated_;
};

Totals Total(std::span<const Compared> cases, const Spending& spending, double factor) {
  Totals totals(factor);
  for (const Compared& pair : cases) {
    const std::optional<stats::Summary>& before = pair.before.*spending.summary;
    const std::optional<stats::Summary>& now = pair.now.record.*spending.summary;
    if (before && now) totals.Add(*before, *now, pair.now.live);
  }
  return totals;
}

// "tokens rose by 25%, from 4,000 to 5,000 a repeat"
std::string Movement(const Spending& spending, const Totals& totals) {
  const auto mean = [&](double total) {
    const double value = total / totals.cases();
    return value >= 1000 ? Grouped(std::llround(value)) : fmt::format("{:.4g}", value);
  };
  const std::string share =
      totals.before() == 0
          ? ""
          : fmt::format(" by {:.1f}%", 100 * std::abs(totals.now() / totals.before() - 1));
  return fmt::format("{} {}{}, from {} to {} a repeat", spending.name,
                     totals.now() > totals.before() ? "rose" : "fell", share, mean(totals.before()),
                     mean(totals.now()));
}

std::string Rise(const Spending& spending, const Totals& totals, double allowed) {
  return fmt::format("{}, past the allowed {:g}%", Movement(spending, totals), 100 * allowed);
}

bool HidesBehindKnownFailure(const Compared& pair, const Spending& spending) {
  return std::ranges::any_of(pair.now.record.failures, [&](const FailedCheck& failure) {
    return failure.check.ends_with(spending.budget_suffix) &&
           RuleOn(pair, failure).kind == Ruling::Kind::kKnown;
  });
}

// Rows and latency have no allowance of their own, and take that of tokens.
double AllowedFor(std::string_view check, const AllowedRise& allowed) {
  for (const Spending& spending : kSpendings) {
    if (check.ends_with(spending.budget_suffix)) return allowed.*spending.allowed;
  }
  return allowed.tokens;
}

// Fails a case that is much further over a budget than the baseline knew. Returns whether it did.
bool JudgeOverspends(const Compared& pair, const AllowedRise& allowed, ArmFindings& findings) {
  constexpr double kRounding = 1e-5;  // The baseline keeps six digits.
  bool failed = false;
  for (const auto& [check, peaks] : pair.now.peaks) {
    std::optional<double> known;
    for (const FailedCheck& earlier : pair.before.failures) {
      if (earlier.check == check) known = std::max(known, earlier.worst);
    }
    if (!known) continue;
    const double share = AllowedFor(check, allowed);
    const double most = *known * (1 + share) * (1 + kRounding);
    const Tally within{
        static_cast<int>(std::ranges::count_if(peaks, [&](double it) { return it <= most; })),
        static_cast<int>(peaks.size())};
    if (within.correct == within.scored) continue;

    const std::string text = fmt::format(
        "it was known to be over budget, but its worst {} rose from {:.6g} to {:.6g}, past the "
        "allowed {:g}%",
        check, *known, std::ranges::max(peaks), 100 * share);
    const std::vector<stats::Stratum> strata = {
        {{pair.before.repeats, pair.before.repeats}, within}};
    if (pair.now.live && stats::DropPValue(strata) > kOverspendLevel) {
      findings.Note(Finding::Kind::kWorse, pair.now.key.scenario,
                    text + ", which alone could be chance");
    } else {
      findings.Fail(pair.now.key.scenario, text);
      failed = true;
    }
  }
  return failed;
}

}  // namespace

void JudgeArmRises(std::span<const Compared> cases, const AllowedRise& allowed,
                   ArmFindings& findings) {
  for (const Spending& spending : kSpendings) {
    const double share = allowed.*spending.allowed;
    const Totals raised = Total(cases, spending, 1 + share);
    const Totals lowered = Total(cases, spending, 1 / (1 + share));
    if (raised.excess() > raised.Margin()) {
      findings.Fail("", Rise(spending, raised, share));
    } else if (raised.excess() > 1e-9 * raised.now()) {
      findings.Note(Finding::Kind::kWorse, "",
                    Rise(spending, raised, share) + ", but chance could explain that");
    } else if (-lowered.excess() > lowered.Margin()) {
      findings.Note(Finding::Kind::kBetter, "", Movement(spending, lowered));
    }
  }
}

void JudgeCaseRises(const Compared& pair, const AllowedRise& allowed, ArmFindings& findings) {
  if (JudgeOverspends(pair, allowed, findings)) return;
  if (pair.now.live) return;  // Among many noisy cases, some always rise.
  for (const Spending& spending : kSpendings) {
    const double share = allowed.*spending.allowed;
    const Totals totals = Total({&pair, 1}, spending, 1 + share);
    if (totals.excess() <= totals.Margin()) continue;
    if (HidesBehindKnownFailure(pair, spending)) {
      findings.Fail(pair.now.key.scenario,
                    "it was known to be over budget, but " + Rise(spending, totals, share));
    } else {
      findings.Note(Finding::Kind::kWorse, pair.now.key.scenario, Movement(spending, totals));
    }
  }
}

}  // namespace gtest_ctx::gate
