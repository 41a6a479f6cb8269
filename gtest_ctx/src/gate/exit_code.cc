#include "gate/exit_code.h"

#include <algorithm>

namespace gtest_ctx::gate {

ExitCode ExitCodeOf(const store::SavedRun& run, const Decision* decision, Shards shards) {
  using Status = store::CaseOutcome::Status;
  const auto any_case = [&](Status status) {
    return std::ranges::count(run.outcomes(), status, &store::CaseOutcome::status) > 0;
  };
  if (decision != nullptr ? decision->failed() : any_case(Status::kFailed)) return kExitFailed;
  if (run.shortfall().any() || any_case(Status::kNotMeasured)) return kExitNotMeasured;
  if (!run.missing_shards().empty()) return shards == Shards::kAll ? kExitNotMeasured : kExitPassed;
  const bool undecided =
      decision != nullptr ? !decision->undecided.empty() : any_case(Status::kDeferred);
  return undecided ? kExitNotMeasured : kExitPassed;
}

}  // namespace gtest_ctx::gate
