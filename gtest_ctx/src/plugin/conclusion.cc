#include "plugin/conclusion.h"

#include <utility>

namespace gtest_ctx::plugin {

void Conclusion::Note(ExitCode code, report::Problem problem, std::string redacted_text) {
  if (exit.code == kExitPassed || code == kExitBadInput) exit.code = code;
  failures.push_back(problem.command.empty()
                         ? problem.text
                         : problem.text + '\n' + problem.remedy + ": " + problem.command);
  if (redacts && !redacted_text.empty()) problem.text = std::move(redacted_text);
  exit.problems.push_back(std::move(problem));
}

void Conclusion::Try(const std::function<void()>& step) {
  try {
    step();
  } catch (const BadInput& mistake) {
    Note(kExitBadInput, {mistake.what()});
  } catch (const Outage& outage) {
    Note(kExitNotMeasured, {outage.what()});
  }
}

void Conclusion::Report(const store::SavedRun& saved) {
  screen.clear();
  screen = report::WriteReports(saved, decision ? &*decision : nullptr, exit, folder);
}

}  // namespace gtest_ctx::plugin
