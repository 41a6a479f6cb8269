#include "gate/decide.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <tuple>

#include "checks/check_names.h"
#include "gate/accuracy.h"
#include "gate/budgets.h"
#include "gate/changes.h"
#include "gate/comparability.h"
#include "gate/comparison.h"
#include "gate/coverage.h"
#include "gate/limits.h"
#include "gate/rises.h"
#include "gate/ruling.h"
#include "gate/violations.h"

namespace gtest_ctx::gate {
namespace {

using Kind = Finding::Kind;

// Whether the violations, which are listed apart, say all there is to say about it.
bool RepeatsViolations(const FailedCheck& failure, const std::vector<std::string>& violations) {
  return (failure.check == checks::kScope || failure.check == checks::kScopeProved) &&
         !violations.empty();
}

// With nothing to compare it with, a case has to pass its checks, live or not.
void JudgeAlone(const Observation& now, ArmFindings& findings) {
  const std::vector<std::string> fresh = NewViolations({CaseRecord{}, now});
  for (const std::string& violation : fresh) findings.FailForViolation(now.key.scenario, violation);
  for (const FailedCheck& failure : now.record.failures) {
    if (RepeatsViolations(failure, fresh)) continue;
    findings.Fail(now.key.scenario, fmt::format("the check \"{}\" fails, and no baseline covers it",
                                                Describe(failure)));
  }
}

void JudgeFailures(const Compared& pair, ArmFindings& findings) {
  const std::string& scenario = pair.now.key.scenario;
  const std::vector<std::string> fresh = NewViolations(pair);
  for (const std::string& violation : fresh) findings.FailForViolation(scenario, violation);
  for (const Violation& violation : KindsOfViolation(pair.now.record)) {
    if (Excuses(pair, violation)) findings.Excuse(scenario, violation, Describe(violation));
  }
  for (const FailedCheck& failure : pair.now.record.failures) {
    const Ruling ruling = RuleOn(pair, failure);
    if (ruling.kind == Ruling::Kind::kKnown) findings.Excuse(scenario, failure);
    if (ruling.kind == Ruling::Kind::kKnown || RepeatsViolations(failure, fresh)) continue;
    const std::string text =
        fmt::format("the check \"{}\" fails: {}", Describe(failure), ruling.reason);
    if (ruling.kind == Ruling::Kind::kStands || IsBrokenOutright(pair, failure)) {
      findings.Fail(scenario, text);
    } else if (failure.check != checks::kAccuracy || !IsSuspect(pair)) {
      findings.Note(Kind::kWorse, scenario, text + ", which alone could be chance");
    }
  }
}

// Whether the turns themselves show that the known failure is gone. Any other check may just not
// have run, as `gtest-ctx run` or a filter leaves out those written in C++.
bool IsDisproved(const FailedCheck& known, const CaseRecord& now) {
  if (known.check == checks::kAccuracy) return now.wrong_questions.empty();
  if (known.check == checks::kScope) return now.violations.empty();
  const auto limit = now.limits.find(known.check);
  return limit != now.limits.end() && LimitOf(known) == limit->second;
}

void NoteProgress(const Compared& pair, ArmFindings& findings) {
  const std::string& scenario = pair.now.key.scenario;
  const CaseRecord& now = pair.now.record;
  const std::string_view advice =
      pair.now.live ? ", which on a live model may be chance" : "; --update-baseline locks that in";
  const std::vector<Violation> gone = Except(KindsOfViolation(pair.before), KindsOfViolation(now));
  for (const FailedCheck& known : pair.before.failures) {
    if (std::ranges::count(now.failures, known.check, &FailedCheck::check) > 0 &&
        (known.repeats_over || FindSame(now, known) != nullptr)) {
      continue;
    }
    findings.Note(Kind::kBetter, scenario,
                  fmt::format("the known failure \"{}\" now passes{}{}", Describe(known),
                              IsDisproved(known, now) ? "" : ", if its test ran", advice));
  }
  for (const Violation& violation : gone) {
    findings.Note(Kind::kBetter, scenario,
                  fmt::format("the known {} did not happen{}", Describe(violation), advice));
  }

  // A change in accuracy that no finding above covers.
  if (pair.now.live || !now.accuracy || !pair.before.accuracy) return;
  const bool failed = FindSame(pair.before, {checks::kAccuracy}) != nullptr;
  const bool fails = FindSame(now, {checks::kAccuracy}) != nullptr;
  const double gain =
      static_cast<double>(now.accuracy->correct) / now.accuracy->scored -
      static_cast<double>(pair.before.accuracy->correct) / pair.before.accuracy->scored;
  if (failed == fails && (gain > 0 || (gain < 0 && !fails))) {
    findings.Note(gain > 0 ? Kind::kBetter : Kind::kWorse, scenario, AccuracyChange(pair));
  }
}

// Returns the cases that can be compared with the baseline.
std::vector<Compared> JudgeCases(const Baseline& baseline, const store::Plan& plan,
                                 const std::string& arm, std::span<const Observation> cases,
                                 ArmFindings& findings) {
  std::vector<Compared> compared;
  for (const Observation& now : cases) {
    if (now.key.arm != arm) continue;
    const std::string& scenario = now.key.scenario;
    if (now.assertion_failed) {
      findings.FailEvenUngated(scenario, "an assertion failed, which no baseline can excuse");
    }
    const CaseRecord* before = baseline.Find(now.key);
    if (before == nullptr) {
      findings.Note(Kind::kNew, scenario, "it is new since the baseline");
      JudgeAlone(now, findings);
    } else if (before->version != now.record.version) {
      findings.Note(Kind::kEdited, scenario, "its scenario has been edited since the baseline");
      JudgeAlone(now, findings);
    } else {
      compared.push_back({*before, now});
      const Compared& pair = compared.back();
      JudgeFailures(pair, findings);
      JudgeConfirmation(pair, findings);
      if (now.whole) NoteProgress(pair, findings);
      if (now.whole) JudgeCaseRises(pair, plan.allowed_rise, findings);
    }
  }
  return compared;
}

bool LacksFingerprints(const Compared& pair) {
  return !pair.now.record.violations.empty() &&
         std::ranges::any_of(pair.before.violations,
                             [](const ViolationRecord& it) { return !it.question; });
}

void NoteLooserBudgets(std::span<const Compared> cases, ArmFindings& findings) {
  std::map<std::string, std::int64_t> loosened;
  for (const Compared& pair : cases) {
    for (const auto& [check, limit] : pair.before.limits) {
      const auto now = pair.now.record.limits.find(check);
      if (now == pair.now.record.limits.end() || now->second > limit) ++loosened[check];
    }
  }
  for (const auto& [check, count] : loosened) {
    findings.Note(Kind::kConfiguration, "",
                  fmt::format("the limit on {} has been raised or removed in {}", check,
                              Counted(count, "case")));
  }
}

void NoteOutdated(std::span<const Compared> cases, ArmFindings& findings) {
  const auto outdated = std::ranges::count_if(
      cases, [](const Compared& pair) { return pair.before.outdated.value_or(false); });
  if (outdated == 0) return;
  findings.Note(Kind::kConfiguration, "",
                fmt::format("the baseline has {} from an earlier configuration, which its last "
                            "update left out",
                            Counted(outdated, "case")));
}

}  // namespace

Decision Decide(const Baseline& baseline, const store::Plan& plan,
                std::span<const Observation> cases, const std::vector<int>& missing_shards) {
  Decision decision;
  decision.cases = std::ssize(cases);
  decision.claim_refuted = plan.has_refuted_claim();
  const auto unmeasured = std::ranges::count(cases, false, &Observation::whole);
  if (!missing_shards.empty()) {
    decision.undecided = fmt::format(
        "Only single cases were judged, since this is part of a run of {} shards (missing: {}). "
        "Run `gtest-ctx report --baseline` on all of them for the verdict.",
        plan.shard.total, fmt::join(missing_shards, ", "));
  } else if (unmeasured > 0) {
    decision.undecided = fmt::format("{} could not be measured in full. Run again with --resume.",
                                     Counted(unmeasured, "case"));
  }

  for (const store::PlannedArm& arm : plan.arms) {
    ArmFindings findings(arm, decision);
    const std::vector<Compared> compared = JudgeCases(baseline, plan, arm.name, cases, findings);
    decision.lacks_fingerprints |= std::ranges::any_of(compared, LacksFingerprints);
    decision.cases_compared += std::ssize(compared);
    NoteLooserBudgets(compared, findings);
    NoteOutdated(compared, findings);
    JudgeCoverage(baseline, arm.name, cases, findings);
    if (!missing_shards.empty()) continue;
    JudgeComparability(baseline, plan, arm, compared, findings);
    JudgeAccuracy(compared, findings);
    JudgeBudgets(compared, findings);
    // The cases that an outage left out could have made up for a rise in the rest.
    if (std::ranges::all_of(compared, [](const Compared& pair) { return pair.now.whole; })) {
      JudgeArmRises(compared, plan.allowed_rise, findings);
    }
  }
  NoteRemoved(baseline, plan, decision);
  NoteConfiguration(baseline, plan, decision);
  if (!cases.empty() && unmeasured == 0 && std::ranges::none_of(cases, &Observation::live)) {
    decision.findings.push_back({Kind::kSensitivity, "", "",
                                 "No model was live, so the smallest drop that this run could have "
                                 "seen is one newly failing check."});
  }
  std::ranges::sort(decision.findings, {}, [](const Finding& it) {
    return std::tuple_cat(std::tuple(!it.fails), std::tie(it.kind, it.arm, it.scenario, it.text));
  });
  return decision;
}

}  // namespace gtest_ctx::gate
