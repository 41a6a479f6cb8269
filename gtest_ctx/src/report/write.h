// Aggregates a saved run once and renders that in every format.
#ifndef GTEST_CTX_REPORT_WRITE_H_
#define GTEST_CTX_REPORT_WRITE_H_

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "gate/gate.h"
#include "gtest_ctx/error.h"
#include "store/saved_run.h"

namespace gtest_ctx::report {

// Something that a run's turns and checks do not show, such as why it stopped.
struct Problem {
  std::string text = {};    // Any later lines are a list. Empty for advice alone.
  std::string remedy = {};  // What `command` is for: "If that is intended".
  std::string command = {};
};

// How the program that reports is about to end. The report's verdict is this, and no other.
struct RunExit {
  ExitCode code = kExitPassed;
  std::vector<Problem> problems = {};
  bool is_passed_on = true;  // False under GoogleTest's own main(), which knows only 0 and 1.

  int process_code() const { return is_passed_on || code == kExitPassed ? code : kExitFailed; }
};

// Writes report.{txt,json,md,html} into `folder` and returns the console's last screen. `decision`
// is null when no baseline was named.
std::string WriteReports(const store::SavedRun& run, const gate::Decision* decision,
                         const RunExit& exit, const std::filesystem::path& folder);

// A saved run, and what to call it beside others: its model, or its folder.
struct LabelledRun {
  std::string label;
  const store::SavedRun* run = nullptr;
};

// The same for several runs side by side, such as two models. Each run's arm appears as
// "LABEL/ARM". REQUIRES: the labels differ.
std::string WriteComparison(std::span<const LabelledRun> runs, const RunExit& exit,
                            const std::filesystem::path& folder);

// REQUIRES: arm.fails_the_run().
std::string DescribeRefutation(const store::PlannedArm& arm);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_WRITE_H_
