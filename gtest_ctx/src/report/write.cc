#include "report/write.h"

#include <fmt/format.h>

#include <array>
#include <future>

#include "base/file.h"
#include "base/text.h"
#include "report/render.h"
#include "report/summary.h"

namespace gtest_ctx::report {
namespace {

std::string WriteFormats(const Summary& summary, const std::filesystem::path& folder) {
  // Beside the others, unless the run is so large that memory matters more.
  constexpr std::size_t kLargeRun = 5'000;
  const std::launch when =
      summary.scenarios.size() < kLargeRun ? std::launch::async : std::launch::deferred;
  std::future<std::string> page = std::async(when, [&] { return RenderHtml(summary); });
  std::string text = WithoutCiCommands(RenderText(summary));
  WriteFileAtomically(folder / "report.txt", text);
  WriteFileAtomically(folder / "report.json", RenderJson(summary));
  WriteFileAtomically(folder / "report.md", RenderMarkdown(summary));
  WriteFileAtomically(folder / "report.html", page.get());
  return text;
}

}  // namespace

std::string WriteReports(const store::SavedRun& run, const gate::Decision* decision,
                         const std::filesystem::path& folder) {
  const std::array runs = {LabelledRun{.run = &run}};
  return WriteFormats(Summarize(runs, decision), folder);
}

std::string WriteComparison(std::span<const LabelledRun> runs,
                            const std::filesystem::path& folder) {
  return WriteFormats(Summarize(runs, nullptr), folder);
}

std::string DescribeRefutation(const store::PlannedArm& arm) {
  return fmt::format(
      "The probe refuted the claim of arm {} to bind the subject. That fails the run, and no "
      "baseline excuses it. 'gtest-ctx probe' shows how.",
      arm.name);
}

}  // namespace gtest_ctx::report
