// What the engines that keep a database in one file have in common.
#ifndef GTEST_CTX_DB_FILE_SOURCE_H_
#define GTEST_CTX_DB_FILE_SOURCE_H_

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "db/source.h"
#include "db/temp_folder.h"

namespace gtest_ctx::db {

class FileSource : public Source {
 public:
  const StreamingReader& Reader(const std::vector<std::string>& tables) final;
  // A copy, since nothing else could keep another process from writing or from reading the rest.
  std::string ReaderFile(const std::vector<std::string>& tables) final;
  int ChangesToReaderFile(const std::vector<std::string>& tables) final;
  const StreamingReader* Unrestricted() final { return &Reader({}); }
  std::shared_ptr<const std::filesystem::path> FilteredFile(const Selection& selection) final;
  std::vector<std::string> WritePrivileges() final { return {}; }

 protected:
  // It is removed with the last pointer to its path.
  using TemporaryFile = std::shared_ptr<const std::filesystem::path>;

  // All copies have this one name, which a program may show.
  explicit FileSource(std::filesystem::path name) : name_(std::move(name)) {}

  // These two are called with mutex() held.
  virtual std::shared_ptr<const StreamingReader> NewReader(
      const std::vector<std::string>& tables) = 0;
  virtual void WriteForProgram(const Selection& selection, const std::filesystem::path& file) = 0;

  // These name a file that does not exist yet, in a folder of its own.
  std::filesystem::path NewFile();
  TemporaryFile NewTemporaryFile();
  std::mutex& mutex() { return mutex_; }

 private:
  struct ProgramFile {
    TemporaryFile file;
    std::filesystem::file_time_type written;
    int changes = 0;
  };

  const ProgramFile& RestoredProgramFile(const std::vector<std::string>& tables);
  TemporaryFile WriteReadOnlyFile(const Selection& selection);

  const std::filesystem::path name_;
  std::mutex folder_mutex_;
  std::optional<TempFolder> folder_;
  int files_ = 0;
  std::mutex mutex_;
  std::map<std::vector<std::string>, std::shared_ptr<const StreamingReader>> readers_;
  std::map<std::vector<std::string>, ProgramFile> program_files_;
};

// Whether we make the database ourselves. A `file` that comes with `setup`, which a suite's `plant`
// gives it, is copied first.
inline bool IsPrivate(const DatabaseSpec& spec) { return spec.file.empty() || !spec.setup.empty(); }

// Of its size and its start, where a header counts the writes: a file may hold gigabytes. Empty
// when there is no such file.
std::string FingerprintFile(const std::filesystem::path& file);
// For a file with no such header, as one of CSV.
std::string FingerprintWholeFile(const std::filesystem::path& file);

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_FILE_SOURCE_H_
