// Files for tests.
#ifndef GTEST_CTX_TESTS_SUPPORT_SCRATCH_FOLDER_H_
#define GTEST_CTX_TESTS_SUPPORT_SCRATCH_FOLDER_H_

#include <filesystem>
#include <string_view>

namespace gtest_ctx::test {

// A path in the checkout, such as "tests/corpora/scope".
std::filesystem::path SourcePath(std::string_view relative);
// A path in the build folder, such as "bin/gtest-ctx".
std::filesystem::path BuildPath(std::string_view relative);

// A new folder, with a space in its name, that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  // Returns the file's path.
  std::filesystem::path Write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUPPORT_SCRATCH_FOLDER_H_
