#include "session/code_hash.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <set>
#include <system_error>

#include "base/file.h"
#include "base/hash.h"

namespace gtest_ctx::session {
namespace {

namespace fs = std::filesystem;

using Extensions = std::set<std::string>;

const Extensions kSourceExtensions = {".bash", ".cjs", ".cs", ".ex",  ".exs", ".go", ".jar",
                                      ".java", ".js",  ".kt", ".mjs", ".php", ".pl", ".prisma",
                                      ".py",   ".rb",  ".rs", ".sh",  ".sql", ".ts"};

bool IsDependencyFolder(const fs::path& folder) {
  const std::string name = folder.filename();
  std::error_code ignored;
  return name.starts_with('.') || name == "node_modules" ||
         fs::exists(folder / "pyvenv.cfg", ignored) ||
         fs::exists(folder / "CMakeCache.txt", ignored);
}

// Nearest first, so that in a very large tree it is the far files that are left out.
void AddSources(const fs::path& root, const Extensions& extensions, std::set<fs::path>& files) {
  constexpr std::size_t kMostEntries = 20'000;
  std::size_t seen = 0;
  for (std::deque<fs::path> folders = {root}; !folders.empty() && seen < kMostEntries;
       folders.pop_front()) {
    std::error_code error;
    std::set<fs::directory_entry> entries;
    for (fs::directory_iterator it(folders.front(), error), end; it != end; it.increment(error)) {
      entries.insert(*it);
    }
    seen += entries.size();
    for (const fs::directory_entry& entry : entries) {
      if (entry.is_directory(error)) {
        if (!entry.is_symlink(error) && !IsDependencyFolder(entry)) folders.push_back(entry);
      } else if (extensions.contains(entry.path().extension()) && entry.is_regular_file(error)) {
        files.insert(entry);
      }
    }
  }
}

// By contents where that is quick, so that a fresh checkout is no change.
std::string VersionOf(const fs::path& file) {
  constexpr std::uintmax_t kMostRead = std::uintmax_t{4} << 20U;
  std::error_code ignored;
  const std::uintmax_t size = fs::file_size(file, ignored);
  if (size <= kMostRead && ::access(file.c_str(), R_OK) == 0) return ShortHash(ReadFile(file));
  return fmt::format("{} {}", size, fs::last_write_time(file, ignored).time_since_epoch().count());
}

}  // namespace

std::string HashCode(const std::vector<std::string>& command, const fs::path& folder) {
  if (command.empty()) return "";
  const fs::path base = folder.empty() ? "." : folder;
  std::set<fs::path> files;
  bool names_source = false;
  for (const std::string& word : command) {
    const fs::path file = base / word;
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) continue;
    if (kSourceExtensions.contains(file.extension())) {
      names_source = true;
      AddSources(file.parent_path(), {file.extension()}, files);
    } else if (::access(file.c_str(), X_OK) == 0) {
      files.insert(file);
    }
  }
  if (!names_source) AddSources(base, kSourceExtensions, files);
  std::multiset<std::string> versions;
  for (const fs::path& file : files)
    versions.insert(file.filename().string() + ' ' + VersionOf(file));
  return ShortHash(fmt::format("{}", fmt::join(versions, "\n")));
}

}  // namespace gtest_ctx::session
