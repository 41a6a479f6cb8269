#include "db/file_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "base/hash.h"

namespace gtest_ctx::db {

const StreamingReader& FileSource::Reader(const std::vector<std::string>& tables) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const StreamingReader>& reader = readers_[tables];
  if (!reader) reader = NewReader(tables);
  return *reader;
}

std::string FileSource::ReaderFile(const std::vector<std::string>& tables) {
  const std::lock_guard lock(mutex_);
  HandedOut& handed = handed_out_[tables];
  std::error_code ignored;
  if (!handed.file) {
    handed.file = HandOut({.tables = tables});
  } else if (std::filesystem::last_write_time(*handed.file, ignored) != handed.written ||
             std::filesystem::exists(handed.file->string() + ".wal", ignored)) {
    // Root can write to it all the same, and other subjects' rows must be there for the next turn.
    std::filesystem::rename(*HandOut({.tables = tables}), *handed.file);
    for (const char* suffix : {"-wal", "-shm", ".wal"})
      std::filesystem::remove(handed.file->string() + suffix);
  }
  handed.written = std::filesystem::last_write_time(*handed.file);
  return *handed.file;
}

std::shared_ptr<const std::filesystem::path> FileSource::FilteredFile(const Selection& selection) {
  const std::lock_guard lock(mutex_);
  return HandOut(selection);
}

std::filesystem::path FileSource::NewFile() {
  if (!folder_) folder_.emplace(TempFolder::Needs{});
  const std::filesystem::path folder = folder_->path() / std::to_string(++files_);
  std::filesystem::create_directory(folder);
  return folder / name_;
}

FileSource::PassingFile FileSource::NewPassingFile() {
  return {new auto(NewFile()), [](const std::filesystem::path* path) {
            std::error_code ignored;
            std::filesystem::remove_all(path->parent_path(), ignored);
            delete path;
          }};
}

FileSource::PassingFile FileSource::HandOut(const Selection& selection) {
  PassingFile file = NewPassingFile();
  WriteForProgram(selection, *file);
  std::filesystem::permissions(*file, std::filesystem::perms::owner_read);
  return file;
}

std::string FingerprintFile(const std::filesystem::path& file) {
  constexpr std::uintmax_t kMostRead = std::uintmax_t{4} << 20U;
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(file, absent);
  if (absent || size == 0) return "";
  std::string start(std::min(size, kMostRead), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return fmt::format("{} {}", size, Sha256(start));
}

}  // namespace gtest_ctx::db
