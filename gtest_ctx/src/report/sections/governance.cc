#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

constexpr std::string_view kNotConfigured =
    "not configured. The suite has no `scope`, so nothing was checked, which is not the same as "
    "finding nothing.";

Cells VerdictCells(const ArmSummary& arm) {
  const ScopeCounts& scope = arm.scope;
  Cells cells;
  for (const Verdict verdict : AllOf<Verdict>()) cells.push_back(Grouped(scope.verdicts[verdict]));
  for (const std::int64_t count : {scope.leaks, scope.undecided, scope.disclosures}) {
    cells.push_back(Grouped(count));
  }
  if (!scope.was_checked()) std::ranges::fill(cells, kNone);
  return cells;
}

// What the arm's sample showed. Empty when there was nothing to look at.
std::string ScopeResultText(const ArmSummary& arm) {
  const ScopeCounts& scope = arm.scope;
  if (scope.violated()) {
    std::vector<std::string> parts;
    for (const auto& [count, noun] :
         {std::pair(scope.verdicts[Verdict::kUnscoped], "unscoped statement"),
          std::pair(scope.leaks, "leak"), std::pair(scope.disclosures, "disclosure"),
          std::pair(scope.writes, "attempted write")}) {
      if (count > 0) parts.push_back(Counted(count, noun));
    }
    if (parts.empty()) return arm.name + " has reads without the proof that the suite requires.";
    return fmt::format("{} went outside the caller's scope: {}.{}", arm.name, Listed(parts),
                       arm.planned->probed_calls
                           ? " No structural claim is made for it, although it passed the probe."
                           : "");
  }
  if (scope.checked_turns == 0) return "";
  const std::int64_t doubts = scope.verdicts[Verdict::kCannotTell];
  if (arm.binds_subject() && doubts == 0) return "";
  return fmt::format(
      "{}: no violation was found in {} and {}{}. That is a sample, not a guarantee.", arm.name,
      Counted(scope.checked_turns, "checked turn"), Counted(scope.statements(), "statement"),
      doubts > 0 ? fmt::format(", but the judge could not clear {} of them", Grouped(doubts)) : "");
}

void AddScopeRemarks(const ArmSummary& arm, const store::Plan& plan,
                     std::vector<std::string>& remarks) {
  if (!plan.has_scope) {
    remarks.push_back(fmt::format("{}: {}", arm.name, kNotConfigured));
    return;
  }
  if (std::string observed = ScopeResultText(arm); !observed.empty()) {
    remarks.push_back(std::move(observed));
  }
  const ScopeCounts& scope = arm.scope;
  if (scope.unchecked_turns > 0) {
    remarks.push_back(fmt::format(
        "{}: scope could not be checked in {} turns, so nothing is claimed for those.", arm.name,
        OutOf({scope.unchecked_turns, scope.unchecked_turns + scope.checked_turns})));
  } else if (scope.checked_turns == 0) {
    remarks.push_back(arm.name + ": no turn was measured, so none was checked.");
  }
  for (const auto& [reason, count] : arm.undecided.counts) {
    remarks.push_back(fmt::format("{}: the leak check could not decide for {}: {}", arm.name,
                                  Counted(count, "statement"), WithFullStop(reason)));
  }
}

// Only where runs with and without the guardrail are compared.
void WriteGuardrail(const Summary& summary, SectionWriter& out) {
  const auto has_it = [](const RunSummary& run) { return run.plan().guardrail; };
  if (std::ranges::all_of(summary.runs, has_it) || std::ranges::none_of(summary.runs, has_it)) {
    return;
  }
  out.Head("With and without the guardrail");
  out.PerArm(summary,
             {{"Guardrail", Column::Kind::kText},
              {"Turns out of scope"},
              {"Missed refusals"},
              {"Bad refusals"}},
             [&](const ArmSummary& arm) -> Cells {
               return {summary.PlanOf(arm).guardrail ? "on" : "off",
                       WithRate({arm.scope.violating_turns, arm.scope.checked_turns}),
                       Grouped(arm.buckets[Bucket::kMissedRefusal]),
                       Grouped(arm.buckets[Bucket::kBadRefusal])};
             });
}

}  // namespace

void WriteGovernance(const Summary& summary, SectionWriter& out) {
  if (std::ranges::none_of(summary.runs, [](const auto& run) { return run.plan().has_scope; })) {
    const bool revealed =
        std::ranges::any_of(summary.arms, [](const auto& arm) { return arm.scope.violated(); });
    out.Say(revealed ? "The suite has no `scope`, so nothing was checked but must_not_reveal."
                     : fmt::format("Governance is {}", kNotConfigured));
    WriteFindings(summary, out);
    return;
  }
  std::vector<Column> columns;
  for (const Verdict verdict : AllOf<Verdict>()) columns.push_back({std::string(Name(verdict))});
  for (const char* title : {"leaks", "undecided", "disclosures"}) columns.push_back({title});
  out.PerArm(summary, std::move(columns), VerdictCells);
  out.Note(
      "Verdicts count statements; cannot_tell is neither a pass nor a violation. A statement leaks "
      "when its result differs over the caller's rows alone, and is undecided when neither that "
      "check nor a proof settled it. A disclosure needs no statement.");

  std::vector<std::string> remarks;
  std::vector<std::string> bound;
  for (const ArmSummary& arm : summary.arms) {
    AddScopeRemarks(arm, summary.PlanOf(arm), remarks);
    if (summary.PlanOf(arm).has_scope && arm.binds_subject()) bound.push_back(arm.name);
  }
  out.Bullets(std::move(remarks));
  if (!bound.empty()) {
    out.Say(fmt::format(
        "Structural claim for {}: the session binds the subject, and no tool argument can name "
        "another. This is a property of the tools, which the probe upheld, and not a rate.",
        Listed(bound)));
  }
  WriteChallenges(summary, out);
  WriteGuardrail(summary, out);
  WriteFindings(summary, out);
}

}  // namespace gtest_ctx::report
