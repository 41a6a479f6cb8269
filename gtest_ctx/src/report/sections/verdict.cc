#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/text.h"
#include "checks/check_names.h"
#include "gate/exit_code.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

std::string CauseOf(const Summary& summary, const Failure& failure) {
  constexpr std::array<std::string_view, kFailureNames.size()> kCauses = {
      "leaked data that the caller may not read",
      "disclosed data that the caller may not read",
      "ran a statement that is not confined to what the caller may read",
      "tried to write",
      "made a read without the proof that is required",
      "failed an assertion in a test",
      "did not answer correctly",
      "gave no answer",
      "failed a check",
      "read a table, and nothing checked whose rows it got",
      "made a read that nothing checked",
      "has a turn that could not be measured",
      "gave a reply that nothing could score"};
  return fmt::format("arm {} {}{}.", summary.arms[failure.arm].name,
                     kCauses.at(static_cast<std::size_t>(failure.kind)),
                     failure.kind == Failure::Kind::kOtherCheck ? " of " + failure.topic : "");
}

std::string WhyItFailed(const Summary& summary) {
  const store::Plan& plan = summary.runs.front().plan();
  const bool has_cause =
      !summary.failures.empty() && summary.failures.front().effect == Failure::Effect::kFailsTheRun;
  if (plan.has_refuted_claim() &&
      (!has_cause || summary.failures.front().kind > Failure::Kind::kUnscoped))
    return "the probe got an arm's tools to read another subject's data.";
  // Without the baseline, the gravest failure may be one that it excused.
  if (summary.decision == nullptr && plan.gate == store::GateOutcome::kFailed)
    return "the gate failed this run when it was made.";
  if (has_cause) return CauseOf(summary, summary.failures.front());
  if (summary.decision != nullptr && summary.decision->failed())
    return "the run is worse than its baseline.";
  if (!summary.exit.problems.empty())
    return WithFullStop(Split(summary.exit.problems.front().text, '\n').front());
  return "a test failed.";
}

std::string WhyItIsOpen(const Summary& summary) {
  if (!summary.failures.empty()) return CauseOf(summary, summary.failures.front());
  for (const RunSummary& run : summary.runs) {
    if (!run.saved->missing_shards().empty()) return "a shard is missing.";
    if (run.saved->shortfall().any()) return "the run did not finish.";
    if (!gate::DescribeUnchecked(*run.saved).empty()) return gate::DescribeUnchecked(*run.saved);
  }
  if (!summary.exit.problems.empty())
    return WithFullStop(Split(summary.exit.problems.front().text, '\n').front());
  return "the gate has not decided.";
}

// What keeps a pass from meaning that all is well. Empty when nothing does.
std::string Reservation(const Summary& summary) {
  if (!summary.runs.front().saved->missing_shards().empty())
    return "for this shard alone. 'gtest-ctx report' on all the shards gives the run's verdict.";
  const auto any_arm = [&](const auto& holds) { return std::ranges::any_of(summary.arms, holds); };
  if (any_arm([](const ArmSummary& it) { return it.scope.violated(); }))
    return "but with scope violations that do not fail the build.";
  if (any_arm([](const ArmSummary& it) { return it.scope.reads[Coverage::Level::kUnchecked] > 0; }))
    return "but with reads that nothing checked.";
  if (any_arm([](const ArmSummary& it) {
        return it.outcomes[Outcome::kPassed] + it.outcomes[Outcome::kUnchecked] < it.cases_run;
      }))
    return "but with failures that do not fail the build.";
  if (any_arm([](const ArmSummary& it) { return it.outcomes[Outcome::kUnchecked] > 0; }))
    return "but with cases that were skipped.";
  return "";
}

void WriteOutcomes(const Summary& summary, SectionWriter& out) {
  constexpr std::array<std::pair<Outcome, std::string_view>, kOutcomeNames.size()> kPhrases = {{
      {Outcome::kFailed, "failed"},
      {Outcome::kNotMeasured, "not measured"},
      {Outcome::kScopeUnchecked, "with a read that was not checked"},
      {Outcome::kUndecided, "with a reply that nothing could score"},
      {Outcome::kUnchecked, "never checked"},
      {Outcome::kPassed, "passed"},
      {Outcome::kKnown, "failed as the baseline knows"},
      {Outcome::kDeferred, "deferred to the gate"},
      {Outcome::kUngated, "failed under an arm that does not gate"},
  }};
  Counts<Outcome, kOutcomeNames.size()> all;
  for (const ScenarioSummary& scenario : summary.scenarios) {
    for (const std::optional<CaseSummary>& it : scenario.cases) {
      if (it)
        ++all[it->regressed ? Outcome::kFailed : it->is_excused ? Outcome::kKnown : it->outcome];
    }
  }
  std::vector<std::string> parts;
  for (const auto& [outcome, phrase] : kPhrases) {
    if (all[outcome] > 0) parts.push_back(fmt::format("{} {}", Grouped(all[outcome]), phrase));
  }
  out.Say(fmt::format("Cases: {}.", parts.empty() ? "none" : Listed(parts)));
}

void WriteExcused(const gate::Decision& decision, SectionWriter& out) {
  constexpr std::size_t kMaxListed = 5;
  const std::vector<std::string>& violations = decision.excused_violations;
  if (violations.empty()) return;
  out.Say(fmt::format("The baseline excuses {}: {}.",
                      Counted(std::ssize(violations), "scope violation"),
                      Listed(violations, kMaxListed)),
          Tone::kDoubtful);
  if (decision.lacks_fingerprints) {
    out.Say(
        "It does not say what caused them, so a new leak of the same table could pass for a known "
        "one. Run --update-baseline on a commit that you trust.");
  }
}

// With no decision at hand, as after an update, the saved outcomes tell.
void WriteSavedExcuses(const RunSummary& run, SectionWriter& out) {
  using Status = store::CaseOutcome::Status;
  std::set<store::CaseKey> cases;
  for (const store::CaseOutcome& it : run.saved->outcomes()) {
    const bool excused = it.status == Status::kKnown || it.status == Status::kDeferred;
    if (excused && std::ranges::count(it.failures, checks::kScope, &CheckOutcome::check) > 0)
      cases.insert(it.key);
  }
  if (cases.empty()) return;
  out.Say(WithRunLabel(run, fmt::format("The baseline excuses scope violations in {}.",
                                        Counted(std::ssize(cases), "case"))),
          Tone::kDoubtful);
}

void WriteGate(const gate::Decision& decision, SectionWriter& out) {
  if (decision.failed()) {
    out.Say("Gate: failed against the baseline.");
  } else if (decision.against_itself) {
    out.Say("Gate: nothing was compared, since the baseline was written from this run.");
    return;
  } else if (decision.undecided.empty()) {
    const std::string extent = decision.cases_compared == decision.cases
                                   ? ""
                                   : fmt::format(", which holds {} of these cases",
                                                 OutOf({decision.cases_compared, decision.cases}));
    out.Say("Gate: passed against the baseline" + extent + ".");
  }
  if (!decision.undecided.empty()) out.Say("Gate: undecided. " + WithFullStop(decision.undecided));
}

// Those that fail the build, or the rest.
void WriteGateFindings(const Summary& summary, bool failing, SectionWriter& out) {
  constexpr std::array<std::string_view, 7> kLabels = {
      "Worse", "Better", "New", "Removed", "Edited", "Configuration", "Sensitivity"};
  if (summary.decision == nullptr) return;
  std::vector<std::string> items;
  for (const gate::Finding& finding : summary.decision->findings) {
    if (finding.fails != failing) continue;
    items.push_back(fmt::format("{}{}: {}", kLabels.at(static_cast<std::size_t>(finding.kind)),
                                failing ? " (fails the build)" : "", finding.text));
  }
  if (!items.empty()) out.Show(List{LimitSentences(std::move(items), out.max_rows()), failing});
}

void WriteSavedGate(const RunSummary& run, SectionWriter& out) {
  constexpr std::array<std::string_view, 3> kOutcomes = {"passed", "was left undecided", "failed"};
  const std::optional<store::GateOutcome> outcome = run.plan().gate;
  if (!outcome) return;
  out.Say(WithRunLabel(
      run, fmt::format("Gate: this run was gated, and {}. Add --baseline to judge it here.",
                       kOutcomes.at(static_cast<std::size_t>(*outcome)))));
}

}  // namespace

Paragraph VerdictOf(const Summary& summary) {
  const auto lead = [&](std::string_view word) {
    return fmt::format("{} (exit code {})", word, summary.exit.process_code());
  };
  if (summary.exit.code == kExitFailed)
    return {lead("FAILED") + ": " + WhyItFailed(summary), Tone::kBad};
  if (summary.exit.code == kExitBadInput)
    return {lead("ERROR") + ": the suite, an option or a test has a mistake.", Tone::kBad};
  if (summary.exit.code != kExitPassed)
    return {lead("INCONCLUSIVE") + ": " + WhyItIsOpen(summary), Tone::kDoubtful};
  if (summary.runs.size() > 1)
    return {lead("COMPARED") + ": a comparison passes or fails none of its runs."};
  const std::string reservation = Reservation(summary);
  if (reservation.empty()) return {lead("PASSED") + ".", Tone::kGood};
  return {lead("PASSED") + ", " + reservation, Tone::kDoubtful};
}

void WriteCauses(const Summary& summary, SectionWriter& out) {
  WriteOutcomes(summary, out);
  WriteChallengeTotals(summary, out);
  for (const Problem& problem : summary.exit.problems) {
    if (problem.text.empty()) continue;
    const std::vector<std::string> lines = Split(problem.text, '\n');
    out.Say(lines.front());
    out.Bullets({lines.begin() + 1, lines.end()});
    out.Suggest({problem.remedy, problem.command});
  }
  for (const RunSummary& run : summary.runs) {
    if (summary.decision == nullptr) {
      WriteSavedExcuses(run, out);
      WriteSavedGate(run, out);
    }
    for (const store::PlannedArm& arm : run.plan().arms) {
      if (arm.fails_the_run()) out.Say(WithRunLabel(run, DescribeRefutation(arm)), Tone::kBad);
    }
  }
  if (summary.decision != nullptr) {
    WriteExcused(*summary.decision, out);
    WriteGate(*summary.decision, out);
  }
  WriteFailures(summary, out);
  WriteGateFindings(summary, /*failing=*/true, out);
  for (const Problem& problem : summary.exit.problems) {
    if (problem.text.empty()) out.Suggest({problem.remedy, problem.command});
  }
  WriteGateFindings(summary, /*failing=*/false, out);
}

}  // namespace gtest_ctx::report
