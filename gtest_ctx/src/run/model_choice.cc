#include "run/model_choice.h"

#include <string_view>

#include "model/providers.h"

namespace gtest_ctx::run {
namespace {

constexpr std::string_view kScriptPrefix = "script:";

std::string_view ProviderOf(std::string_view name) { return name.substr(0, name.find(':')); }

ModelChoice FromRecording(std::unique_ptr<model::Recording> recording, Origin origin) {
  ModelChoice choice{.name = recording->model(), .options_hash = recording->options_hash()};
  choice.origin = choice.name.starts_with(kScriptPrefix) ? Origin::kScript : origin;
  choice.model = std::move(recording);
  return choice;
}

ModelChoice Replaying(const std::filesystem::path& folder) {
  ModelChoice choice = FromRecording(model::Recording::Replay(folder), Origin::kReplay);
  choice.replayed = folder;
  return choice;
}

ModelChoice Recording(const std::filesystem::path& folder, const ModelSpec& spec) {
  const bool has_model = !spec.name.empty();
  auto recording =
      model::Recording::Record(folder, spec, has_model ? model::Connect(spec) : nullptr);
  model::Recording* recorder = recording.get();
  ModelChoice choice =
      FromRecording(std::move(recording), has_model ? Origin::kLive : Origin::kReplay);
  choice.max_tools = model::MaxTools(spec);
  choice.recorder = recorder;
  return choice;
}

ModelChoice Calling(const ModelSpec& spec) {
  ModelChoice choice{.model = model::Connect(spec),
                     .name = spec.name,
                     .options_hash = model::OptionsHash(spec),
                     .max_tools = model::MaxTools(spec)};
  if (model::IsScript(spec)) {
    // Its folder would tie a baseline to one machine.
    const std::filesystem::path script = spec.name.substr(kScriptPrefix.size());
    choice.name = std::string(kScriptPrefix) + script.filename().string();
    choice.origin = Origin::kScript;
  }
  return choice;
}

class AbsentModel final : public Model {
 public:
  ModelReply Complete(const ModelRequest& request) override {
    throw BadInput("arm '" + request.turn.arm + "' has no agent, so it must set needs_model");
  }
};

}  // namespace

ModelSpec ModelSpecOf(const Suite& suite, const Settings& settings) {
  ModelSpec spec = suite.model;
  if (!settings.model.empty()) {
    // One provider's address must never be sent another's key, nor do its options fit.
    if (!spec.name.empty() && ProviderOf(spec.name) != ProviderOf(settings.model)) spec = {};
    spec.name = settings.model;
    spec.where = {};
  }
  if (!settings.base_url.empty()) spec.base_url = settings.base_url;
  return spec;
}

ModelChoice NoModel() { return {.model = std::make_unique<AbsentModel>(), .name = kNoModel}; }

ModelChoice ChooseModel(const Suite& suite, const Settings& settings) {
  const ModelSpec spec = ModelSpecOf(suite, settings);
  if (!settings.replay.empty()) return Replaying(settings.replay);
  if (!settings.record.empty()) return Recording(settings.record, spec);
  if (settings.model.empty() && !suite.replay.empty()) return Replaying(suite.replay);
  if (!spec.name.empty()) return Calling(spec);
  throw BadInput({suite.file.string()},
                 "names no model. Add 'model: PROVIDER:NAME' or 'replay: FOLDER' to it, or pass "
                 "--model PROVIDER:NAME");
}

}  // namespace gtest_ctx::run
