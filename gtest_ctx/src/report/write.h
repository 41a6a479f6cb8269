// Aggregates a saved run once and renders that in every format.
#ifndef GTEST_CTX_REPORT_WRITE_H_
#define GTEST_CTX_REPORT_WRITE_H_

#include <filesystem>
#include <span>
#include <string>

#include "gate/gate.h"
#include "store/saved_run.h"

namespace gtest_ctx::report {

// Writes report.{txt,json,md,html} into `folder` and returns the text. `decision` is null when no
// baseline was named.
std::string WriteReports(const store::SavedRun& run, const gate::Decision* decision,
                         const std::filesystem::path& folder);

// A saved run, and what to call it beside others: its model, or its folder.
struct LabelledRun {
  std::string label;
  const store::SavedRun* run = nullptr;
};

// Writes report.{txt,json,md,html} for several runs side by side, such as two models, and returns
// the text. Each run's arm appears as "LABEL/ARM". REQUIRES: the labels differ.
std::string WriteComparison(std::span<const LabelledRun> runs, const std::filesystem::path& folder);

// REQUIRES: arm.fails_the_run().
std::string DescribeRefutation(const store::PlannedArm& arm);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_WRITE_H_
