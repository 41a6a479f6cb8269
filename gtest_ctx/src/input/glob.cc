#include "input/glob.h"

#include <glob.h>
#include <string.h>  // NOLINT(modernize-deprecated-headers): strverscmp is not in <cstring>.

#include <algorithm>

#include "base/text.h"

namespace gtest_ctx::input {

bool IsGlob(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

std::string GlobEscaped(std::string text) {
  for (const std::string special : {"\\", "*", "?", "["}) {
    text = ReplaceAll(text, special, "\\" + special);
  }
  return text;
}

std::vector<std::filesystem::path> Glob(const std::filesystem::path& folder,
                                        const std::string& pattern) {
  namespace fs = std::filesystem;
  glob_t found{};
  std::vector<fs::path> files;
  if (glob((fs::path(GlobEscaped(folder.string())) / pattern).c_str(), GLOB_NOSORT, nullptr,
           &found) == 0) {
    files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  globfree(&found);
  std::ranges::sort(files, [](const fs::path& left, const fs::path& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
  });
  return files;
}

}  // namespace gtest_ctx::input
