#include "session/model_choice.h"

#include <fmt/format.h>

#include <set>
#include <string_view>
#include <utility>

#include "input/source.h"
#include "model/providers.h"
#include "types/model_name.h"

namespace gtest_ctx::session {
namespace {

ModelChoice FromRecording(std::unique_ptr<model::Recording> recording, Origin origin) {
  ModelChoice choice{.name = recording->model(), .options_hash = recording->options_hash()};
  choice.origin = model::IsScript({.name = choice.name}) ? Origin::kScript : origin;
  choice.model = std::move(recording);
  return choice;
}

std::string Mismatch(const ModelChoice& recorded, const ModelSpec& spec) {
  if (spec.name.empty()) return "";
  if (const std::string name = model::PortableName(spec); name != recorded.name) {
    return fmt::format("it was made by {}, and the suite's model is {}", recorded.name, name);
  }
  const bool differs = !model::IsScript(spec) && model::OptionsHash(spec) != recorded.options_hash;
  return differs ? "it was made with other model options than the suite's" : "";
}

class StaleModel final : public Model {
 public:
  explicit StaleModel(std::string why) : why_(std::move(why)) {}

  ModelReply Complete(const ModelRequest& /*request*/) override {
    throw model::StaleRecording("the recording is stale: " + why_);
  }

 private:
  std::string why_;
};

ModelChoice Replaying(const std::filesystem::path& folder, const ModelSpec& spec) {
  ModelChoice choice = FromRecording(model::Recording::Replay(folder), Origin::kReplay);
  choice.replayed = folder;
  choice.mismatch = Mismatch(choice, spec);
  return choice;
}

// The suite's own recording stands for its model, unless that is only a script.
ModelChoice ReplayingFor(const Suite& suite) {
  ModelChoice choice = Replaying(suite.replay, suite.model);
  if (choice.mismatch.empty() || model::IsScript(suite.model)) return choice;
  choice.model = std::make_unique<StaleModel>(choice.mismatch);
  choice.wanted = suite.model.name;
  return choice;
}

model::SuiteOf SuiteOfCases(const Suite& suite) {
  std::set<std::string> scenarios_in_code;
  std::set<std::string> arms_in_code;
  const std::string file = input::SourceName(suite.file);
  for (const Scenario& scenario : suite.scenarios) {
    if (scenario.where.file != file) scenarios_in_code.insert(scenario.id);
  }
  for (const ArmEntry& entry : suite.arms) {
    if (entry.where.file != file) arms_in_code.insert(entry.name);
  }
  return [scenarios_in_code, arms_in_code, name = suite.name](const TurnKey& key) {
    return scenarios_in_code.contains(key.scenario) || arms_in_code.contains(key.arm) ? "" : name;
  };
}

ModelChoice Recording(const std::filesystem::path& folder, const ModelSpec& spec,
                      const Suite& suite) {
  const bool has_model = !spec.name.empty();
  auto recording = model::Recording::Record(
      folder, spec, has_model ? model::Connect(spec) : nullptr, SuiteOfCases(suite));
  model::Recording* recorder = recording.get();
  ModelChoice choice =
      FromRecording(std::move(recording), has_model ? Origin::kLive : Origin::kReplay);
  choice.max_tools = model::MaxTools(spec);
  choice.recorder = recorder;
  return choice;
}

// Recording with another model replaces every reply, and those may have been paid for.
void RefuseToReplaceUnasked(const std::filesystem::path& folder, const ModelSpec& spec) {
  const std::string maker = model::Recording::RecordedModelName(folder);
  if (maker.empty() || spec.name.empty() || maker == model::PortableName(spec)) return;
  throw BadInput({folder.string()},
                 fmt::format("was recorded with {0}, and the suite's model is {1}. Name the model "
                             "with --model: {0} adds to the recording, and any other replaces it",
                             maker, model::PortableName(spec)));
}

ModelChoice Calling(const ModelSpec& spec) {
  return {.model = model::Connect(spec),
          .name = model::PortableName(spec),
          .options_hash = model::OptionsHash(spec),
          .origin = model::IsScript(spec) ? Origin::kScript : Origin::kLive,
          .max_tools = model::MaxTools(spec)};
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
  if (!settings.base_url.empty()) spec = model::WithBaseUrl(spec, settings.base_url);
  return spec;
}

ModelChoice NoModel() { return {.model = std::make_unique<AbsentModel>(), .name = kNoModel}; }

ModelChoice ChooseModel(const Suite& suite, const Settings& settings) {
  const ModelSpec spec = ModelSpecOf(suite, settings);
  if (!settings.replay.empty()) return Replaying(settings.replay, suite.model);
  if (settings.model.empty()) {
    if (settings.record.empty() && !suite.replay.empty()) return ReplayingFor(suite);
    if (!settings.record.empty()) RefuseToReplaceUnasked(settings.record, spec);
    if (model::IsScript(spec) && !settings.base_url.empty()) {
      throw BadInput("the suite's model is a script, which has no URL; name a model with --model");
    }
  }
  if (!settings.record.empty()) return Recording(settings.record, spec, suite);
  if (!spec.name.empty()) return Calling(spec);
  throw BadInput({suite.file.string()},
                 "names no model. Add 'model: PROVIDER:NAME' or 'replay: FOLDER' to it, or pass "
                 "--model PROVIDER:NAME",
                 ErrorCause::kMissingSetting);
}

std::filesystem::path ReplayedFolder(const Suite& suite, const Settings& settings) {
  if (!settings.replay.empty()) return settings.replay;
  const bool wants_live = !settings.model.empty() && !model::IsScript({.name = settings.model});
  return !wants_live && settings.record.empty() ? suite.replay : "";
}

std::unique_ptr<gateway::Recording> ChooseGatewayRecording(const Suite& suite,
                                                           const Settings& settings) {
  if (const auto folder = ReplayedFolder(suite, settings); !folder.empty())
    return gateway::Recording::Replay(folder);
  if (settings.record.empty()) return nullptr;
  return gateway::Recording::Record(settings.record, SuiteOfCases(suite));
}

std::unique_ptr<grading::Reviewer> ChooseReviewer(const Suite& suite, const Settings& settings,
                                                  const ModelChoice& model) {
  std::unique_ptr<grading::VerdictRecording> recording;
  if (const auto folder = ReplayedFolder(suite, settings); !folder.empty()) {
    recording = std::make_unique<grading::VerdictRecording>(folder, nullptr);
  } else if (!settings.record.empty()) {
    recording = std::make_unique<grading::VerdictRecording>(settings.record, SuiteOfCases(suite));
  }
  const bool is_live = model.origin == Origin::kLive && model.name != kNoModel;
  return std::make_unique<grading::Reviewer>(
      suite, is_live ? std::optional(ModelSpecOf(suite, settings)) : std::nullopt,
      std::move(recording));
}

}  // namespace gtest_ctx::session
