#include "model/recording.h"

#include <fmt/format.h>

#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "model/case_file.h"
#include "model/exchange.h"
#include "model/file_claims.h"
#include "model/providers.h"

namespace gtest_ctx::model {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifest = "recording.json";

// Nothing when the folder holds no recording.
std::optional<ModelIdentity> ReadManifest(const fs::path& folder) {
  const fs::path file = folder / kManifest;
  std::error_code ignored;
  if (!fs::exists(file, ignored)) return std::nullopt;
  std::optional<ModelIdentity> identity =
      ReadModelIdentity(ParseJson(ReadFile(file)).value_or(Json()), {file.string()});
  if (!identity)
    throw BadInput({file.string()}, "is damaged; restore it, or delete it and record again");
  return identity;
}

// A folder of case files, each opened when first needed.
class RecordingFolder {
 public:
  struct Case {
    std::mutex mutex;  // Guards the rest.
    std::optional<CaseFile> file;
    // For each turn that ran, under its call 0, how many calls it made.
    std::map<CallSlot, int> calls_made;
  };

  explicit RecordingFolder(fs::path folder) : folder_(std::move(folder)) {}

  const fs::path& folder() const { return folder_; }

  // Calls `use` with the case opened and locked.
  template <typename Use>
  auto With(const std::string& file_name, const Use& use) {
    std::unique_lock folder_lock(mutex_);
    Case& found = cases_[file_name];
    folder_lock.unlock();
    const std::lock_guard lock(found.mutex);
    if (!found.file) found.file.emplace(folder_ / file_name);
    return use(found);
  }

  std::vector<std::string> Opened() {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    for (const auto& [name, opened] : cases_) names.push_back(name);
    return names;
  }

 private:
  const fs::path folder_;
  std::mutex mutex_;
  std::map<std::string, Case> cases_;
};

std::string FileNameOf(const ModelRequest& request) {
  return CaseFileName(request.turn.scenario, request.turn.arm);
}

CallSlot TurnOf(CallSlot slot) {
  slot.call = 0;
  return slot;
}

// A recorded reply, or else why there is none.
struct Lookup {
  std::optional<ModelReply> reply = {};
  std::string miss = {};
};

Lookup LookUp(const CaseFile& file, const ModelIdentity& identity, const ModelRequest& request,
              const RequestHashes& hashes) {
  if (!file.heading()) return {.miss = "this case was not recorded"};
  if (const ModelIdentity& other = file.heading()->identity; other != identity) {
    return {.miss = other.model == identity.model
                        ? "this case was recorded with other model options"
                        : "this case was recorded with another model, " + Excerpt(other.model)};
  }
  std::optional<Exchange> exchange = file.Find(SlotOf(request));
  if (exchange && exchange->request == hashes) return {.reply = std::move(exchange->reply)};
  const TurnKey& turn = request.turn;
  const std::string place = fmt::format(
      "{}repeat {}{}, model call {}", turn.purpose == Purpose::kConfirming ? "confirming " : "",
      turn.repeat + 1, turn.step > 0 ? fmt::format(", question {}", turn.step + 1) : "",
      request.call + 1);
  if (!exchange) return {.miss = place + " was not recorded"};
  return {.miss = fmt::format("{}, at {}", DescribeChange(exchange->request, request), place)};
}

bool FolderHolds(RecordingFolder& files, const Turn& turn) {
  const TurnKey& key = turn.key;
  return files.With(CaseFileName(key.scenario, key.arm), [&](const RecordingFolder::Case& opened) {
    CallSlot slot{key.purpose, key.repeat, key.step};
    for (const ModelCall& call : turn.model_calls) {
      const std::optional<Exchange> saved = opened.file->Find(slot);
      if (!saved || saved->reply.usage != call.usage || saved->reply.latency != call.latency) {
        return false;
      }
      ++slot.call;
    }
    return true;
  });
}

class Replayer final : public Recording {
 public:
  Replayer(const fs::path& folder, ModelIdentity identity)
      : files_(folder), identity_(std::move(identity)) {}

  ModelReply Complete(const ModelRequest& request) override {
    const RequestHashes hashes = HashRequest(request);
    const std::string name = FileNameOf(request);
    Lookup found = files_.With(name, [&](const RecordingFolder::Case& opened) {
      if (const int line = opened.file->damaged_line()) {
        throw BadInput({(files_.folder() / name).string(), line},
                       "this line of the recording is damaged; restore the file, or record again");
      }
      return LookUp(*opened.file, identity_, request, hashes);
    });
    if (!found.reply) throw StaleRecording("the recording is stale: " + found.miss);
    return std::move(*found.reply);
  }

  std::string model() const override { return identity_.model; }
  std::string options_hash() const override { return identity_.options; }
  void Reserve(const std::vector<TurnKey>& /*turns*/) override {}
  bool Holds(const Turn& turn) override { return FolderHolds(files_, turn); }
  void Prune(const std::function<bool(const TurnKey&)>& /*is_obsolete*/) override {}

 private:
  RecordingFolder files_;
  const ModelIdentity identity_;
};

class Recorder final : public Recording {
 public:
  Recorder(const fs::path& folder, ModelIdentity identity, std::unique_ptr<Model> live,
           SuiteOf suite_of)
      : files_(folder),
        claims_(folder),
        identity_(std::move(identity)),
        live_(std::move(live)),
        suite_of_(std::move(suite_of)) {}

  ~Recorder() override {
    try {
      TidyOpened();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): untidy files still replay.
    }
  }

  ModelReply Complete(const ModelRequest& request) override {
    const RequestHashes hashes = HashRequest(request);
    const CallSlot slot = SlotOf(request);
    const std::string name = FileNameOf(request);
    Lookup found = files_.With(name, [&](RecordingFolder::Case& opened) {
      Lookup lookup = LookUp(*opened.file, identity_, request, hashes);
      // Until this call is answered, the turn has not shown which later calls are left over.
      opened.calls_made[TurnOf(slot)] = lookup.reply ? slot.call + 1 : kUnknown;
      return lookup;
    });
    if (found.reply) {
      SaveManifest();
      return std::move(*found.reply);
    }
    if (!live_) {
      throw BadInput(fmt::format("cannot record {}/{} without a model ({}); name one with --model",
                                 Excerpt(request.turn.scenario), Excerpt(request.turn.arm),
                                 found.miss));
    }
    const ModelReply reply = live_->Complete(request);
    const std::string line = FormatExchange({slot, hashes, reply});
    SaveManifest();
    files_.With(name, [&](RecordingFolder::Case& opened) {
      opened.file->Append(
          {request.turn.scenario, request.turn.arm, identity_, suite_of_(request.turn)}, slot,
          line);
      opened.calls_made[TurnOf(slot)] = slot.call + 1;
    });
    // The turn goes on with what a replay will see, which differs for text that is not UTF-8.
    ModelReply saved = ParseExchange(line).value_or(Exchange{.reply = reply}).reply;
    saved.origin = reply.origin;
    return saved;
  }

  std::string model() const override { return identity_.model; }
  std::string options_hash() const override { return identity_.options; }

  void Reserve(const std::vector<TurnKey>& turns) override {
    if (live_) CheckWritable(files_.folder() / kManifest);
    std::vector<std::string> names;
    for (const TurnKey& turn : turns) names.push_back(CaseFileName(turn.scenario, turn.arm));
    if (const std::string taken = claims_.Claim(names); !taken.empty()) {
      throw BadInput({(files_.folder() / taken).string()},
                     "another run is recording this case. Wait for it, or record elsewhere");
    }
  }

  bool Holds(const Turn& turn) override { return FolderHolds(files_, turn); }

  void Prune(const std::function<bool(const TurnKey&)>& is_obsolete) override {
    TidyOpened();
    std::vector<std::string> names;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(files_.folder(), ignored)) {
      if (entry.path().extension() != ".jsonl" || !entry.is_regular_file(ignored)) continue;
      names.push_back(entry.path().filename().string());
    }
    for (const std::string& name : names) {
      if (claims_.IsClaimedElsewhere(name)) continue;
      files_.With(name,
                  [&](RecordingFolder::Case& opened) { PruneCase(name, opened, is_obsolete); });
    }
  }

 private:
  static constexpr int kUnknown = std::numeric_limits<int>::max();

  // Writes nothing unless something goes: the file may be the user's, or another shard's.
  void PruneCase(const std::string& name, RecordingFolder::Case& opened,
                 const std::function<bool(const TurnKey&)>& is_obsolete) const {
    const std::optional<CaseHeading> heading = opened.file->heading();
    if (!heading || name != CaseFileName(heading->scenario, heading->arm)) return;
    const bool is_ours = heading->suite == suite_of_({heading->scenario, heading->arm});
    const bool pruned = opened.file->ForgetIf([&](const CallSlot& slot) {
      const auto ran = opened.calls_made.find(TurnOf(slot));
      return (ran != opened.calls_made.end() && slot.call >= ran->second) ||
             (is_ours &&
              is_obsolete({heading->scenario, heading->arm, slot.purpose, slot.repeat, slot.step}));
    });
    if (pruned) opened.file->Compact();
  }

  void TidyOpened() {
    for (const std::string& name : files_.Opened()) {
      files_.With(name, [](RecordingFolder::Case& opened) {
        if (!opened.calls_made.empty()) opened.file->Compact();
      });
    }
  }

  // Left until there is a reply, so that a refused key leaves an earlier recording whole.
  void SaveManifest() {
    const std::lock_guard lock(manifest_mutex_);
    if (manifest_saved_) return;
    if (ReadManifest(files_.folder()) != identity_) {
      const Json manifest = {
          {"format", 1}, {"model", identity_.model}, {"options", identity_.options}};
      WriteFileAtomically(files_.folder() / kManifest, Dump(manifest, 2) + "\n");
    }
    manifest_saved_ = true;
  }

  RecordingFolder files_;
  FileClaims claims_;
  const ModelIdentity identity_;
  const std::unique_ptr<Model> live_;
  const SuiteOf suite_of_;
  std::mutex manifest_mutex_;
  bool manifest_saved_ = false;
};

}  // namespace

std::string Recording::RecordedModelName(const fs::path& folder) {
  return ReadManifest(folder).value_or(ModelIdentity{}).model;
}

std::unique_ptr<Recording> Recording::Replay(const fs::path& folder) {
  std::optional<ModelIdentity> identity = ReadManifest(folder);
  if (!identity) {
    throw BadInput(
        {folder.string()},
        fmt::format("holds no recording; make one with --record {} --model PROVIDER:NAME",
                    ShellQuoted(folder.string())));
  }
  return std::make_unique<Replayer>(folder, std::move(*identity));
}

std::unique_ptr<Recording> Recording::Record(const fs::path& folder, const ModelSpec& spec,
                                             std::unique_ptr<Model> live, SuiteOf suite_of) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw BadInput({folder.string()}, "cannot hold a recording: " + error.message());
  ModelIdentity identity = ReadManifest(folder).value_or(ModelIdentity{.model = "unnamed"});
  if (!spec.name.empty()) identity = {PortableName(spec), OptionsHash(spec)};
  return std::make_unique<Recorder>(folder, std::move(identity), std::move(live),
                                    std::move(suite_of));
}

}  // namespace gtest_ctx::model
