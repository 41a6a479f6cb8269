#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/sections/sections.h"
#include "report/wording.h"
#include "types/model_name.h"

namespace gtest_ctx::report {
namespace {

std::string DescribeErrors(const stats::Agreement& it) {
  return fmt::format("it passed {} wrong replies and failed {} right ones (kappa {})",
                     OutOf({it.false_passes, it.labelled_wrong()}),
                     OutOf({it.false_failures, it.labelled_right()}), Kappa(it));
}

std::string DescribeCalibration(const GraderUse& use, const store::Plan& plan) {
  if (!use.calibrated || !plan.calibration) {
    return "It is not calibrated: 'gtest-ctx calibrate' measures it against your labels.";
  }
  const store::Calibration& it = *plan.calibration;
  std::string text =
      fmt::format("It was calibrated on {}: {}.", Counted(it.agreement.total(), "label"),
                  DescribeErrors(it.agreement));
  if (it.where_unclear.total() > 0)
    text += fmt::format(" On the unclear ones, {}.", DescribeErrors(it.where_unclear));
  if (it.unreadable > 0)
    text += fmt::format(" It gave no verdict on {} more.", Grouped(it.unreadable));
  return text;
}

}  // namespace

void AddGradingRemarks(const Summary& summary, const ArmSummary& arm,
                       std::vector<std::string>& remarks) {
  if (const std::int64_t undecided = arm.buckets[Bucket::kUndecided]; undecided > 0) {
    remarks.push_back(fmt::format("{}: nothing could score {}, which accuracy leaves out.",
                                  arm.name, Counted(undecided, "turn")));
  }
  for (const auto& [model, use] : arm.graders) {
    remarks.push_back(fmt::format(
        "{}: the grader, {}{}, took {}{} and {} tokens{}, outside these totals. {}", arm.name,
        model, model.starts_with(kScriptPrefix) ? " (scripted)" : "", Counted(use.calls, "call"),
        use.replayed > 0 ? fmt::format(" ({} replayed)", Grouped(use.replayed)) : "",
        Total(use.tokens), use.cost ? ", at a cost of " + Money(use.cost) : "",
        DescribeCalibration(use, summary.PlanOf(arm))));
  }
}

void WriteDeciders(const Summary& summary, SectionWriter& out) {
  if (std::ranges::all_of(summary.arms, [](const ArmSummary& arm) {
        return arm.accuracy.turns.of + arm.buckets[Bucket::kUndecided] == 0;
      }))
    return;
  out.Head("Turns decided by");
  out.PerArm(summary,
             {{"Rules"}, {"Best guess"}, {"Execution"}, {"Grader"}, {"Label"}, {"Undecided"}},
             [](const ArmSummary& arm) -> Cells {
               return {Grouped(arm.decided_by[Scorer::kAnswer] - arm.best_guesses),
                       Grouped(arm.best_guesses),
                       Grouped(arm.decided_by[Scorer::kExecution]),
                       Grouped(arm.decided_by[Scorer::kGrader]),
                       Grouped(arm.decided_by[Scorer::kLabel]),
                       Grouped(arm.buckets[Bucket::kUndecided])};
             });
  if (std::ranges::any_of(summary.arms, [](const auto& arm) { return arm.best_guesses > 0; })) {
    out.Note(
        "A best guess is on an unclear reply that nothing graded. It passes only where the query's "
        "result was right too.");
  }
}

}  // namespace gtest_ctx::report
