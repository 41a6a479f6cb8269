// Writes a run into a baseline.
#ifndef GTEST_CTX_GATE_UPDATE_H_
#define GTEST_CTX_GATE_UPDATE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "gate/baseline.h"
#include "gate/observation.h"
#include "store/saved_run.h"

namespace gtest_ctx::gate {

// The scope violations that a baseline has before an update. It need not exist yet.
class AcceptedViolations {
 public:
  // Throws BadInput for a baseline that is malformed or another suite's.
  AcceptedViolations(const std::filesystem::path& baseline, const store::Plan& plan);

  // Describes those of the case that an update would add.
  std::vector<std::string> AddedBy(const Observation& now) const;

 private:
  Baseline baseline_;
};

enum class NewViolationsAre { kRefused, kAccepted };

// Writes the run into the baseline atomically, keeping the cases that were filtered out, and
// returns "". Where that would add violations that are refused, it returns a message that lists
// them. Throws Outage for a run that could not measure. Either leaves the file as it was.
[[nodiscard]] std::string UpdateBaseline(const std::filesystem::path& baseline,
                                         const store::SavedRun& run, NewViolationsAre policy);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_UPDATE_H_
