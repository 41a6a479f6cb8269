// What a run means for the build.
#ifndef GTEST_CTX_GATE_EXIT_CODE_H_
#define GTEST_CTX_GATE_EXIT_CODE_H_

#include <string>

#include "gate/gate.h"
#include "gtest_ctx/error.h"
#include "store/saved_run.h"

namespace gtest_ctx::gate {

inline constexpr const char* kRemedyForUndecided =
    "Give your own verdicts with 'gtest-ctx label', or name a 'grader' in the suite; then run "
    "again with --resume";

enum class Shards {
  kThoseRead,  // A shard's own process, which leaves the rest of the verdict to `report`.
  kAll,        // A missing shard means that the run was not measured.
};

// Why the run shows too little to pass, whatever its baseline: a read that nothing settled, or no
// check at all. Otherwise "".
std::string DescribeUnchecked(const store::SavedRun& run);

// A failure outranks turns that were not measured. A decision, which rules on every saved failure
// again, outranks the saved statuses; it is null when no baseline was named, and then the outcome
// that the run saved stands.
ExitCode ExitCodeOf(const store::SavedRun& run, const Decision* decision,
                    Shards shards = Shards::kThoseRead);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_EXIT_CODE_H_
