#include "gate/budgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "checks/check_names.h"
#include "gate/limits.h"
#include "gate/ruling.h"
#include "stats/exact_test.h"

namespace gtest_ctx::gate {
namespace {

// Stricter than for accuracy, since there are several budgets and their false alarms add up.
constexpr double kBudgetLevel = 0.002;

// The repeats that kept within all of the case's limits for one check.
Tally Within(const CaseRecord& record, const std::string& check) {
  int over = 0;
  for (const FailedCheck& failure : record.failures) {
    if (failure.check == check) over = std::max(over, failure.repeats_over.value_or(0));
  }
  return {record.repeats - over, record.repeats};
}

// Whether the question at `step` kept within all of the case's limits for one check.
bool AlwaysKept(const CaseRecord& record, const std::string& check, std::size_t step) {
  return std::ranges::none_of(record.failures, [&](const FailedCheck& known) {
    return known.check == check && (known.by_question.empty() || RepeatsFailed(known, step) > 0);
  });
}

}  // namespace

bool IsBrokenOutright(const Compared& pair, const FailedCheck& failure) {
  const int repeats = pair.now.record.repeats;
  if (!pair.now.whole || failure.repeats_over != repeats) return false;
  for (std::size_t step = 0; step < failure.by_question.size(); ++step) {
    if (failure.by_question[step] == repeats && AlwaysKept(pair.before, failure.check, step))
      return true;
  }
  return Within(pair.before, failure.check).correct == pair.before.repeats;
}

void JudgeBudgets(std::span<const Compared> cases, ArmFindings& findings) {
  std::set<std::string> broken;
  for (const Compared& pair : cases) {
    for (const FailedCheck& failure : pair.now.record.failures) {
      if (failure.repeats_over) broken.insert(failure.check);
    }
  }
  for (const std::string& check : broken) {
    std::vector<stats::Stratum> strata;
    stats::Stratum total;
    for (const Compared& pair : cases) {
      if (!pair.now.live || !pair.now.whole) continue;
      const Tally before = Within(pair.before, check);
      const Tally now = Within(pair.now.record, check);
      strata.push_back({before, now});
      total.before += before;
      total.after += now;
    }
    if (const double p_value = stats::DropPValue(strata); p_value <= kBudgetLevel) {
      const std::string fault =
          check == checks::kEnding ? "did not finish" : "broke their " + check + " budget";
      findings.Fail("", fmt::format("{} of {} live repeats {}, against {} of {} "
                                    "in the baseline (exact test, p = {:.2g})",
                                    total.after.scored - total.after.correct, total.after.scored,
                                    fault, total.before.scored - total.before.correct,
                                    total.before.scored, p_value));
    }
  }
}

}  // namespace gtest_ctx::gate
