#include "db/file_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <system_error>

#include "base/hash.h"

namespace gtest_ctx::db {
namespace {

constexpr std::uintmax_t kBytesHashedAtOnce = std::uintmax_t{4} << 20U;

std::string FingerprintStart(const std::filesystem::path& file, std::uintmax_t most_bytes) {
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(file, absent);
  if (absent || size == 0) return "";
  std::ifstream stream(file, std::ios::binary);
  std::string hash;
  for (std::uintmax_t left = std::min(size, most_bytes); left > 0;) {
    std::string part(std::min(left, kBytesHashedAtOnce), '\0');
    stream.read(part.data(), std::ssize(part));
    left -= part.size();
    hash = Sha256(part.append(hash));
  }
  return fmt::format("{} {}", size, hash);
}

}  // namespace

const StreamingReader& FileSource::Reader(const std::vector<std::string>& tables) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const StreamingReader>& reader = readers_[tables];
  if (!reader) reader = NewReader(tables);
  return *reader;
}

std::string FileSource::ReaderFile(const std::vector<std::string>& tables) {
  const std::lock_guard lock(mutex_);
  return *RestoredProgramFile(tables).file;
}

int FileSource::ChangesToReaderFile(const std::vector<std::string>& tables) {
  const std::lock_guard lock(mutex_);
  return RestoredProgramFile(tables).changes;
}

const FileSource::ProgramFile& FileSource::RestoredProgramFile(
    const std::vector<std::string>& tables) {
  ProgramFile& given = program_files_[tables];
  std::error_code ignored;
  if (!given.file) {
    given.file = WriteReadOnlyFile({.tables = tables});
  } else if (std::filesystem::last_write_time(*given.file, ignored) != given.written ||
             std::filesystem::exists(given.file->string() + ".wal", ignored)) {
    // Root can write to a read-only file, and the next turn needs every subject's rows back.
    ++given.changes;
    std::filesystem::rename(*WriteReadOnlyFile({.tables = tables}), *given.file);
    for (const char* suffix : {"-wal", "-shm", ".wal"})
      std::filesystem::remove(given.file->string() + suffix);
  } else {
    return given;
  }
  given.written = std::filesystem::last_write_time(*given.file);
  return given;
}

std::shared_ptr<const std::filesystem::path> FileSource::FilteredFile(const Selection& selection) {
  const std::lock_guard lock(mutex_);
  return WriteReadOnlyFile(selection);
}

std::filesystem::path FileSource::NewFile() {
  const std::lock_guard lock(folder_mutex_);
  if (!folder_) folder_.emplace(TempFolder::Needs{});
  const std::filesystem::path folder = folder_->path() / std::to_string(++files_);
  std::filesystem::create_directory(folder);
  return folder / name_;
}

FileSource::TemporaryFile FileSource::NewTemporaryFile() {
  return {new auto(NewFile()), [](const std::filesystem::path* path) {
            std::error_code ignored;
            std::filesystem::remove_all(path->parent_path(), ignored);
            delete path;
          }};
}

FileSource::TemporaryFile FileSource::WriteReadOnlyFile(const Selection& selection) {
  TemporaryFile file = NewTemporaryFile();
  WriteForProgram(selection, *file);
  std::filesystem::permissions(*file, std::filesystem::perms::owner_read);
  return file;
}

std::string FingerprintFile(const std::filesystem::path& file) {
  return FingerprintStart(file, kBytesHashedAtOnce);
}

std::string FingerprintWholeFile(const std::filesystem::path& file) {
  return FingerprintStart(file, std::numeric_limits<std::uintmax_t>::max());
}

}  // namespace gtest_ctx::db
