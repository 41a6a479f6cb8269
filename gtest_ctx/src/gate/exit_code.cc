#include "gate/exit_code.h"

#include <algorithm>
#include <optional>

namespace gtest_ctx::gate {

ExitCode ExitCodeOf(const store::SavedRun& run, const Decision* decision, Shards shards) {
  using Status = store::CaseOutcome::Status;
  const auto any_case = [&](Status status) {
    return std::ranges::count(run.outcomes(), status, &store::CaseOutcome::status) > 0;
  };
  using enum store::GateOutcome;
  const std::optional<store::GateOutcome> outcome =
      decision != nullptr ? decision->outcome() : run.plan().gate;
  if (outcome == kFailed || (decision == nullptr && any_case(Status::kFailed)) ||
      std::ranges::any_of(run.plan().arms, &store::PlannedArm::fails_the_run)) {
    return kExitFailed;
  }
  if (run.shortfall().any() || any_case(Status::kNotMeasured)) return kExitNotMeasured;
  if (!run.missing_shards().empty()) return shards == Shards::kAll ? kExitNotMeasured : kExitPassed;
  const bool undecided = outcome ? outcome == kUndecided : any_case(Status::kDeferred);
  return undecided ? kExitNotMeasured : kExitPassed;
}

}  // namespace gtest_ctx::gate
