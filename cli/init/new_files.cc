#include "cli/init/new_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <system_error>

#include "base/file.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::init {
namespace {

namespace fs = std::filesystem;

// Removes what it has made, latest first, unless told to keep it.
class CreatedPaths {
 public:
  CreatedPaths() = default;
  CreatedPaths(const CreatedPaths&) = delete;
  CreatedPaths& operator=(const CreatedPaths&) = delete;

  ~CreatedPaths() {
    std::error_code ignored;
    for (; !made_.empty(); made_.pop_back()) fs::remove(made_.back(), ignored);
  }

  void AddFolder(const fs::path& folder) {
    fs::path so_far;
    for (const fs::path& part : folder) {
      so_far /= part;
      std::error_code error;
      if (fs::create_directory(so_far, error)) made_.push_back(so_far);
      if (error) Fail(so_far, error.message());
    }
  }

  void AddFile(const fs::path& file, const std::string& text) {
    std::FILE* stream = std::fopen(file.c_str(), "wx");
    if (stream == nullptr) Fail(file, LastSystemError());
    made_.push_back(file);
    const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
    if (std::fclose(stream) != 0 || !written) Fail(file, LastSystemError());
  }

  void Keep() { made_.clear(); }

 private:
  [[noreturn]] static void Fail(const fs::path& path, const std::string& reason) {
    throw BadInput({path.string()},
                   fmt::format("cannot be created ({}); name another folder with --out", reason));
  }

  std::vector<fs::path> made_;
};

}  // namespace

std::string PathFrom(const fs::path& folder, const fs::path& file) {
  const auto from = fs::weakly_canonical(fs::absolute(folder));
  const auto to = fs::weakly_canonical(fs::absolute(file));
  const auto first_difference = std::ranges::mismatch(from, to).in1;
  const bool related = std::distance(from.begin(), first_difference) > 1;
  return (related ? to.lexically_relative(from) : to).string();
}

void RequireFree(const fs::path& folder, const std::vector<std::string>& names) {
  std::error_code ignored;
  if (fs::exists(folder, ignored) && !fs::is_directory(folder, ignored)) {
    throw BadInput({folder.string()}, "is not a folder; name another with --out");
  }
  for (const std::string& name : names) {
    if (!fs::exists(fs::symlink_status(folder / name, ignored))) continue;
    throw BadInput(
        {(folder / name).string()},
        "already exists, and this command overwrites nothing; name another folder with --out");
  }
}

void CreateFiles(const fs::path& folder, const std::map<std::string, std::string>& files) {
  CreatedPaths creation;
  creation.AddFolder(folder);
  for (const auto& [name, text] : files) creation.AddFile(folder / name, text);
  creation.Keep();
}

}  // namespace gtest_ctx::init
