#include "model/recording.h"

#include <fmt/format.h>

#include <limits>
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

std::optional<Exchange> FindExchange(const CaseFile& file, const CallSlot& slot) {
  const std::optional<std::string> line = file.Find(slot);
  return line ? ParseExchange(*line) : std::nullopt;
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
  std::optional<Exchange> exchange = FindExchange(file, SlotOf(request));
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
  return files.With(key, [&](const RecordingFolder::Case& opened) {
    CallSlot slot{key.purpose, key.repeat, key.step};
    for (const ModelCall& call : turn.model_calls) {
      const std::optional<Exchange> saved = FindExchange(*opened.file, slot);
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
      : files_(folder, SlotOfExchange), identity_(std::move(identity)) {}

  ModelReply Complete(const ModelRequest& request) override {
    const RequestHashes hashes = HashRequest(request);
    Lookup found = files_.With(request.turn, [&](const RecordingFolder::Case& opened) {
      opened.file->ThrowIfDamaged();
      return LookUp(*opened.file, identity_, request, hashes);
    });
    if (!found.reply) throw StaleRecording("the recording is stale: " + found.miss);
    return std::move(*found.reply);
  }

  std::string model() const override { return identity_.model; }
  std::string options_hash() const override { return identity_.options; }
  void Reserve(const std::vector<TurnKey>& /*turns*/) override {}
  bool Holds(const Turn& turn) override { return FolderHolds(files_, turn); }
  void Prune(const IsObsolete& /*is_obsolete*/) override {}

 private:
  RecordingFolder files_;
  const ModelIdentity identity_;
};

class Recorder final : public Recording {
 public:
  Recorder(const fs::path& folder, ModelIdentity identity, std::unique_ptr<Model> live,
           SuiteOf suite_of)
      : files_(folder, SlotOfExchange),
        identity_(std::move(identity)),
        live_(std::move(live)),
        suite_of_(std::move(suite_of)) {}

  ~Recorder() override {
    try {
      files_.Tidy();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): untidy files still replay.
    }
  }

  ModelReply Complete(const ModelRequest& request) override {
    const RequestHashes hashes = HashRequest(request);
    const CallSlot slot = SlotOf(request);
    Lookup found = files_.With(request.turn, [&](RecordingFolder::Case& opened) {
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
    files_.With(request.turn, [&](RecordingFolder::Case& opened) {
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
    files_.Reserve(turns);
  }

  bool Holds(const Turn& turn) override { return FolderHolds(files_, turn); }

  void Prune(const IsObsolete& is_obsolete) override { files_.Prune(suite_of_, is_obsolete); }

 private:
  static constexpr int kUnknown = std::numeric_limits<int>::max();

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
  CreateRecordingFolder(folder);
  ModelIdentity identity = ReadManifest(folder).value_or(ModelIdentity{.model = "unnamed"});
  if (!spec.name.empty()) identity = {PortableName(spec), OptionsHash(spec)};
  return std::make_unique<Recorder>(folder, std::move(identity), std::move(live),
                                    std::move(suite_of));
}

}  // namespace gtest_ctx::model
