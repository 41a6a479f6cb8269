#include "cli/bundled_suites.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::cli {
namespace {

std::filesystem::path BundledFolder() {
  std::error_code ignored;
  const std::filesystem::path tool = std::filesystem::read_symlink("/proc/self/exe", ignored);
  return std::filesystem::weakly_canonical(tool.parent_path() / GTEST_CTX_SUITES, ignored);
}

std::vector<std::string> SuitesIn(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (exists(entry.path() / "suite.yaml", ignored)) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

std::string SuiteFile(const std::string& argument) {
  std::error_code ignored;
  const bool is_word = !argument.empty() && argument.find_first_of("./") == std::string::npos;
  if (!is_word || exists(std::filesystem::symlink_status(argument, ignored))) return argument;

  const std::filesystem::path folder = BundledFolder();
  const std::vector<std::string> names = SuitesIn(folder);
  if (std::ranges::count(names, argument) > 0) return folder / argument / "suite.yaml";
  if (names.empty()) {
    throw BadInput(fmt::format("there is no file '{}', and there are no bundled suites in {}",
                               Excerpt(argument), folder.string()));
  }
  throw BadInput(fmt::format("there is no file or bundled suite '{}'{}. The bundled suites are {}",
                             Excerpt(argument), DidYouMean(argument, names),
                             fmt::join(names, ", ")));
}

}  // namespace gtest_ctx::cli
