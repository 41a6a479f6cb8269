// Which model a run talks to: a live one, a script, a recording, or one being recorded.
#ifndef GTEST_CTX_SESSION_MODEL_CHOICE_H_
#define GTEST_CTX_SESSION_MODEL_CHOICE_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "gateway/recording.h"
#include "grading/reviewer.h"
#include "gtest_ctx/model.h"
#include "gtest_ctx/suite.h"
#include "model/recording.h"
#include "session/settings.h"

namespace gtest_ctx::session {

struct ModelChoice {
  std::unique_ptr<Model> model;
  std::string name = {};
  std::string options_hash = {};
  Origin origin = Origin::kLive;
  std::optional<int> max_tools = {};
  std::filesystem::path replayed = {};   // The folder, when `model` only replays.
  model::Recording* recorder = nullptr;  // `model`, under --record.
  // How the recording's model differs from the suite's, if it does.
  std::string mismatch = {};
  std::string wanted = {};  // The suite's model, when that makes the whole recording stale.
};

// The suite's model as the settings change it, whether or not it is to be called.
ModelSpec ModelSpecOf(const Suite& suite, const Settings& settings);

inline constexpr const char* kNoModel = "none";

// For a run whose arms all bring their own. It reads no key, and leaves any recording alone.
ModelChoice NoModel();

// A setting beats the suite, and in the suite `replay` beats `model`, but is stale if another model
// made it. Throws BadInput when nothing names a model, or its key is missing.
ModelChoice ChooseModel(const Suite& suite, const Settings& settings);

// The recording that the run replays, by those rules. Empty when it does not. Naming a script
// never makes an agent call its own model.
std::filesystem::path ReplayedFolder(const Suite& suite, const Settings& settings);

// For the arms behind the gateway. Null when they call their providers, and nothing is kept.
std::unique_ptr<gateway::Recording> ChooseGatewayRecording(const Suite& suite,
                                                           const Settings& settings);

// With the grader that those rules allow: a replay calls none, and a script is none by default.
std::unique_ptr<grading::Reviewer> ChooseReviewer(const Suite& suite, const Settings& settings,
                                                  const ModelChoice& model);

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_MODEL_CHOICE_H_
