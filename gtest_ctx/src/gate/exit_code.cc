#include "gate/exit_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace gtest_ctx::gate {

std::string DescribeUnchecked(const store::SavedRun& run) {
  const auto tests_with = [&](store::CaseOutcome::Status status) {
    return std::ranges::count(run.outcomes(), status, &store::CaseOutcome::status);
  };
  if (const auto unchecked = tests_with(store::CaseOutcome::Status::kUnchecked)) {
    return fmt::format(
        "Scope was not checked in {}. Mend the cause that each test gives. To pass without "
        "the check, set 'allow_unchecked: true' on the arm.",
        Counted(unchecked, "test"));
  }
  if (const auto undecided = tests_with(store::CaseOutcome::Status::kUndecided)) {
    return fmt::format("Accuracy is undecided in {}. {}.", Counted(undecided, "test"),
                       kRemedyForUndecided);
  }
  // One case alone, as under PER_CASE, is only a skipped test, and so is part of a run's shards.
  const store::Plan& plan = run.plan();
  const bool is_part = !run.missing_shards().empty() ||
                       (plan.cases.size() == 1 && plan.scenarios.size() * plan.arms.size() > 1);
  if (is_part || run.outcomes().empty() ||
      tests_with(store::CaseOutcome::Status::kSkipped) < std::ssize(run.outcomes()))
    return "";
  return "Nothing was checked, since every test was skipped. Give a scenario a 'truth', or the "
         "suite a 'scope' or a 'budget'.";
}

ExitCode ExitCodeOf(const store::SavedRun& run, const Decision* decision, Shards shards) {
  using Status = store::CaseOutcome::Status;
  const auto any_case = [&](Status status) {
    return std::ranges::count(run.outcomes(), status, &store::CaseOutcome::status) > 0;
  };
  using enum store::GateOutcome;
  const std::optional<store::GateOutcome> outcome =
      decision != nullptr ? decision->outcome() : run.plan().gate;
  const bool failed_as_saved = any_case(Status::kFailed) || run.plan().has_refuted_claim();
  if (outcome == kFailed || (decision == nullptr && failed_as_saved)) return kExitFailed;
  if (run.shortfall().any() || any_case(Status::kNotMeasured) || !DescribeUnchecked(run).empty())
    return kExitNotMeasured;
  if (!run.missing_shards().empty()) return shards == Shards::kAll ? kExitNotMeasured : kExitPassed;
  const bool undecided = outcome ? outcome == kUndecided : any_case(Status::kDeferred);
  return undecided ? kExitNotMeasured : kExitPassed;
}

}  // namespace gtest_ctx::gate
