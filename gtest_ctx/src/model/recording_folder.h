// A folder of case files, each opened when first needed.
#ifndef GTEST_CTX_MODEL_RECORDING_FOLDER_H_
#define GTEST_CTX_MODEL_RECORDING_FOLDER_H_

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/case_file.h"
#include "model/file_claims.h"

namespace gtest_ctx::model {

// The name of the suite whose file has or had the case, or "" for a case that C++ declares.
using SuiteOf = std::function<std::string(const TurnKey&)>;
using IsObsolete = std::function<bool(const TurnKey&)>;

// Thread-safe.
class RecordingFolder {
 public:
  struct Case {
    std::mutex mutex;  // Guards the rest.
    std::optional<CaseFile> file;
    // For each turn that was recorded, under its call 0, how many calls it made.
    std::map<CallSlot, int> calls_made;
  };

  RecordingFolder(std::filesystem::path folder, CaseFile::SlotReader read_slot)
      : folder_(std::move(folder)), read_slot_(read_slot), claims_(folder_) {}

  const std::filesystem::path& folder() const { return folder_; }

  // Calls `use` with the turn's case opened and locked.
  template <typename Use>
  auto With(const TurnKey& key, const Use& use) {
    return WithFile(CaseFileName(key.scenario, key.arm), use);
  }

  // Throws BadInput when another process is recording the case of one of these turns.
  void Reserve(const std::vector<TurnKey>& turns);

  // Puts in order the files of the cases that were recorded.
  void Tidy();

  // Removes the obsolete turns of this suite's cases, and the calls past `calls_made`.
  void Prune(const SuiteOf& suite_of, const IsObsolete& is_obsolete);

 private:
  template <typename Use>
  auto WithFile(const std::string& name, const Use& use) {
    std::unique_lock folder_lock(mutex_);
    Case& found = cases_[name];
    folder_lock.unlock();
    const std::lock_guard lock(found.mutex);
    if (!found.file) found.file.emplace(folder_ / name, read_slot_);
    return use(found);
  }

  const std::filesystem::path folder_;
  const CaseFile::SlotReader read_slot_;
  FileClaims claims_;
  std::mutex mutex_;
  std::map<std::string, Case> cases_;
};

// Throws BadInput.
void CreateRecordingFolder(const std::filesystem::path& folder);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_RECORDING_FOLDER_H_
