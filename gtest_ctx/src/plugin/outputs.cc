#include "plugin/outputs.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/file.h"
#include "store/run_writer.h"
#include "store/runs.h"
#include "suite/case_name.h"

namespace gtest_ctx::plugin {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultOutParent = "gtest_ctx_out";

// As GoogleTest reads "xml", "json:FILE" or "xml:FOLDER/". For a folder, the file that
// NoteFailureToStart writes there. Empty when GoogleTest writes none.
fs::path GoogleTestFile(const std::string& flag) {
  const std::string format = flag.substr(0, flag.find(':'));
  if (format != "xml" && format != "json") return {};
  if (format == flag) return "test_detail." + format;
  fs::path path = flag.substr(format.size() + 1);
  if (path.has_filename()) return path;
  return path / fmt::format("{}_did_not_start.{}", program_invocation_short_name, format);
}

// The default folder is named after the suite, so without the name it is found by what it holds.
void RemoveReportsOfFile(const Settings& settings, const store::Shard& shard) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(kDefaultOutParent, ignored)) {
    try {
      const store::Plan plan = store::ReadFolderPlan(entry.path());
      const auto is_from_file = [&](const store::PlannedScenario& it) {
        return it.where.file == settings.suite ||
               fs::equivalent(it.where.file, settings.suite, ignored);
      };
      if (entry.path() == OutFolder(settings, plan.suite, shard) &&
          std::ranges::any_of(plan.scenarios, is_from_file)) {
        store::RemoveReports(entry.path());
      }
    } catch (const BadInput&) {
      continue;  // It holds no run.
    }
  }
}

}  // namespace

fs::path OutFolder(const Settings& settings, const std::string& suite, const store::Shard& shard) {
  if (!settings.out.empty()) return settings.out;
  fs::path folder = fs::path(kDefaultOutParent) / suite::CaseName(suite);
  if (shard.total > 1) folder += fmt::format("-shard-{}", shard.index);
  return folder;
}

void RemoveEarlierResults(const Settings& settings, const std::string& gtest_output,
                          const std::string& suite, const store::Shard& shard) {
  std::error_code ignored;
  const fs::path file = GoogleTestFile(gtest_output);
  // Not through a link, which may be /dev/stdout. A file that cannot be removed is emptied.
  if (fs::is_regular_file(fs::symlink_status(file, ignored)) && !fs::remove(file, ignored)) {
    fs::resize_file(file, 0, ignored);
  }
  if (settings.out.empty() && suite.empty()) {
    RemoveReportsOfFile(settings, shard);
  } else {
    store::RemoveReports(OutFolder(settings, suite, shard));
  }
}

void NoteFailureToStart(const std::string& gtest_output) {
  if (!gtest_output.starts_with("xml:") || !gtest_output.ends_with('/')) return;
  std::ofstream(GoogleTestFile(gtest_output)) << R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="1" failures="1" name="AllTests">
  <testsuite name="gtest_ctx" tests="1" failures="1">
    <testcase name="Start" classname="gtest_ctx">
      <failure message="The run could not start. Its log says why."/>
    </testcase>
  </testsuite>
</testsuites>
)";
}

void CheckOutputsWritable(const Settings& settings, const std::string& gtest_output) {
  if (settings.update_baseline) CheckWritable(settings.baseline);
  const fs::path file = GoogleTestFile(gtest_output);
  std::error_code ignored;
  // GoogleTest writes in place, so a file that exists needs no more than its own permission.
  if (fs::exists(file, ignored) && !fs::is_directory(file, ignored)) {
    if (::access(file.c_str(), W_OK) == 0) return;
    throw BadInput({file.string()},
                   "cannot be written: " + LastSystemError() + ". Choose another place");
  }
  if (!file.empty()) CheckWritable(file);
}

}  // namespace gtest_ctx::plugin
