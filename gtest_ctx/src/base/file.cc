#include "base/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "gtest_ctx/error.h"

namespace gtest_ctx {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

bool WriteDurably(const std::filesystem::path& file, std::string_view contents) {
  const OpenFile out(std::fopen(file.c_str(), "wbe"));
  return out && std::fwrite(contents.data(), 1, contents.size(), out.get()) == contents.size() &&
         std::fflush(out.get()) == 0 && fdatasync(fileno(out.get())) == 0;
}

}  // namespace

std::string ReadFile(const std::filesystem::path& file) {
  const OpenFile in(std::fopen(file.c_str(), "rbe"));
  std::string contents;
  std::array<char, 16384> block{};
  while (in && std::feof(in.get()) == 0 && std::ferror(in.get()) == 0) {
    contents.append(block.data(), std::fread(block.data(), 1, block.size(), in.get()));
  }
  if (!in || std::ferror(in.get()) != 0) {
    throw BadInput({file.string()}, "cannot be read: " + LastSystemError());
  }
  return contents;
}

void WriteFileAtomically(const std::filesystem::path& file, std::string_view contents) {
  static std::atomic<int> drafts = 0;
  std::error_code ignored;  // Opening the draft reports a folder that could not be made.
  std::filesystem::create_directories(file.parent_path(), ignored);
  const std::string draft = fmt::format("{}.{}.{}.tmp", file.string(), getpid(), ++drafts);
  if (WriteDurably(draft, contents) && std::rename(draft.c_str(), file.c_str()) == 0) return;
  const std::string reason = LastSystemError();
  std::filesystem::remove(draft, ignored);
  throw Outage(fmt::format("{}: cannot be written: {}", file.string(), reason));
}

void CheckWritable(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) {
    throw BadInput({file.string()}, "cannot be written: it is a folder. Name a file");
  }
  fs::path folder = fs::absolute(file).parent_path();
  while (folder.has_relative_path() && !fs::exists(fs::symlink_status(folder, ignored))) {
    folder = folder.parent_path();
  }
  std::string probe = folder / ".gtest_ctx-XXXXXX";
  const int descriptor = mkostemp(probe.data(), O_CLOEXEC);
  if (descriptor < 0) {
    const std::string reason = LastSystemError();
    throw BadInput({file.string()}, fmt::format("cannot be written: {}: {}. Choose another place",
                                                folder.string(), reason));
  }
  close(descriptor);
  unlink(probe.c_str());
}

std::string LastSystemError() { return std::generic_category().message(errno); }

}  // namespace gtest_ctx
