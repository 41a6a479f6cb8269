#include "plugin/conclusion.h"

#include <utility>

namespace gtest_ctx::plugin {

void Conclusion::Note(ExitCode code, report::Problem problem, bool may_quote_data) {
  if (exit.code == kExitPassed || code == kExitBadInput) exit.code = code;
  failures.push_back(problem.command.empty()
                         ? problem.text
                         : problem.text + '\n' + problem.remedy + ": " + problem.command);
  if (redacts && may_quote_data) problem.text = "The run stopped on an error, which is in its log.";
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
