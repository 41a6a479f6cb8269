// Folds one arm's cases into its summary.
#ifndef GTEST_CTX_REPORT_ARM_TALLY_H_
#define GTEST_CTX_REPORT_ARM_TALLY_H_

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "report/summary.h"
#include "store/saved_run.h"

namespace gtest_ctx::report {

class ArmTally {
 public:
  ArmTally(std::string name, std::size_t run, const store::PlannedArm& planned,
           const store::Plan& plan);

  // Returns the case's own figures. `scenario` is its index in the summary.
  CaseSummary Add(const store::SavedCase& saved, std::size_t scenario);

  // All but the statistics, which need the cases side by side.
  ArmSummary Finish() &&;

 private:
  struct KeptFindings {
    std::size_t count = 0;
    std::set<std::string> topics;
  };

  void AddTurn(const Turn& turn, CaseSummary& figures);
  void AddModelCalls(const Turn& turn);
  void AddToolCalls(const Turn& turn);
  void AddScore(const Turn& turn, CaseSummary& figures);
  void AddFindings(std::vector<ScopeFinding> findings);
  ToolUse& ToolNamed(const ToolCall& call);

  ArmSummary arm_;
  Scorer scorer_;
  int repeats_;
  std::optional<store::Calibration> calibration_;
  std::vector<double> latencies_;
  std::map<std::string, std::size_t> tool_indices_;
  std::map<ScopeFinding::Gravity, KeptFindings> kept_findings_;
  bool wrote_sql_ = false;
  std::vector<Paths> paths_;
};

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_ARM_TALLY_H_
