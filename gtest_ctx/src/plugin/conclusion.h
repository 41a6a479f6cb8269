// How a run ended: its exit code, why, and the reports that say so.
#ifndef GTEST_CTX_PLUGIN_CONCLUSION_H_
#define GTEST_CTX_PLUGIN_CONCLUSION_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gate/gate.h"
#include "report/write.h"
#include "store/saved_run.h"

namespace gtest_ctx::plugin {

struct Conclusion {
  // Keeps the first failing code, which only kExitBadInput replaces. A problem that may quote rows
  // needs a `redacted_text`, which the reports of a redacted run get in place of its own.
  void Note(ExitCode code, report::Problem problem, std::string redacted_text = "");
  // Notes any BadInput or Outage that the step throws.
  void Try(const std::function<void()>& step);
  // Writes the reports and the last screen. Do so again if the exit code changes.
  void Report(const store::SavedRun& saved);

  std::filesystem::path folder = {};
  bool redacts = false;
  report::RunExit exit = {};
  std::optional<gate::Decision> decision = {};
  // For GoogleTest: why the run fails, beyond what its tests said.
  std::vector<std::string> failures = {};
  std::string screen = {};  // Empty until there are reports.
};

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_CONCLUSION_H_
