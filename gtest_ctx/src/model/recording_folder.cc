#include "model/recording_folder.h"

#include <system_error>

namespace gtest_ctx::model {
namespace {

// Writes nothing unless something goes: the file may be the user's, or another shard's.
void PruneCase(const std::string& name, RecordingFolder::Case& opened, const SuiteOf& suite_of,
               const IsObsolete& is_obsolete) {
  const std::optional<CaseHeading> heading = opened.file->heading();
  if (!heading || name != CaseFileName(heading->scenario, heading->arm)) return;
  const bool is_ours = heading->suite == suite_of({heading->scenario, heading->arm});
  const bool pruned = opened.file->ForgetIf([&](const CallSlot& slot) {
    const auto ran = opened.calls_made.find(TurnOf(slot));
    return (ran != opened.calls_made.end() && slot.call >= ran->second) ||
           (is_ours &&
            is_obsolete({heading->scenario, heading->arm, slot.purpose, slot.repeat, slot.step}));
  });
  if (pruned) opened.file->Compact();
}

}  // namespace

void RecordingFolder::Reserve(const std::vector<TurnKey>& turns) {
  std::vector<std::string> names;
  for (const TurnKey& turn : turns) names.push_back(CaseFileName(turn.scenario, turn.arm));
  if (const std::string taken = claims_.Claim(names); !taken.empty()) {
    throw BadInput({(folder_ / taken).string()},
                   "another run is recording this case. Wait for it, or record elsewhere");
  }
}

void RecordingFolder::Tidy() {
  std::vector<std::string> names;
  std::unique_lock lock(mutex_);
  for (const auto& [name, opened] : cases_) names.push_back(name);
  lock.unlock();
  for (const std::string& name : names) {
    WithFile(name, [](Case& opened) {
      if (!opened.calls_made.empty()) opened.file->Compact();
    });
  }
}

void RecordingFolder::Prune(const SuiteOf& suite_of, const IsObsolete& is_obsolete) {
  Tidy();
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    if (entry.path().extension() != ".jsonl" || !entry.is_regular_file(ignored)) continue;
    names.push_back(entry.path().filename().string());
  }
  for (const std::string& name : names) {
    if (claims_.IsClaimedElsewhere(name)) continue;
    WithFile(name, [&](Case& opened) { PruneCase(name, opened, suite_of, is_obsolete); });
  }
}

void CreateRecordingFolder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw BadInput({folder.string()}, "cannot hold a recording: " + error.message());
}

}  // namespace gtest_ctx::model
