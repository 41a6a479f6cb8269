#include "report/write.h"

#include <fmt/format.h>

#include <array>
#include <future>
#include <system_error>

#include "base/file.h"
#include "base/text.h"
#include "report/render.h"
#include "report/summary.h"
#include "store/plan_json.h"

namespace gtest_ctx::report {
namespace {

void WriteFormats(const Summary& summary, const std::filesystem::path& folder) {
  // Beside the others, unless the run is so large that memory matters more.
  constexpr std::size_t kLargeRun = 5'000;
  const std::launch when =
      summary.scenarios.size() < kLargeRun ? std::launch::async : std::launch::deferred;
  std::future<std::string> page = std::async(when, [&] { return RenderHtml(summary); });
  WriteFileAtomically(folder / "report.txt", WithoutCiCommands(RenderText(summary)));
  WriteFileAtomically(folder / "report.json", RenderJson(summary));
  WriteFileAtomically(folder / "report.md", RenderMarkdown(summary));
  WriteFileAtomically(folder / "report.html", page.get());
}

std::string WriteAllOrNone(const Summary& summary, const std::filesystem::path& folder) {
  try {
    WriteFormats(summary, folder);
  } catch (const std::exception&) {
    // The exit code will now be another than the one that they give.
    store::RemoveReportFiles(folder);
    throw;
  }
  return WithoutCiCommands(RenderScreen(summary, std::filesystem::absolute(folder)));
}

}  // namespace

std::string WriteReports(const store::SavedRun& run, const gate::Decision* decision,
                         const RunExit& exit, const std::filesystem::path& folder) {
  const std::array runs = {LabelledRun{.run = &run}};
  return WriteAllOrNone(Summarize(runs, decision, exit), folder);
}

std::string WriteComparison(std::span<const LabelledRun> runs, const RunExit& exit,
                            const std::filesystem::path& folder) {
  return WriteAllOrNone(Summarize(runs, nullptr, exit), folder);
}

std::string DescribeRefutation(const store::PlannedArm& arm) {
  return fmt::format(
      "The probe refuted the claim of arm {} to bind the subject. That fails the run, and no "
      "baseline excuses it. 'gtest-ctx probe' shows how.",
      arm.name);
}

}  // namespace gtest_ctx::report
