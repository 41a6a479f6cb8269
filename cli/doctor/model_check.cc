#include "cli/doctor/model_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "grading/reviewer.h"
#include "main/built_in_arms.h"
#include "model/providers.h"
#include "session/model_choice.h"

namespace gtest_ctx::doctor {
namespace {

ModelSpec WithOneAttempt(ModelSpec spec) {
  Json options = spec.options ? spec.options.ToJson() : Json::object();
  options["retries"] = 0;
  if (!options.contains("timeout")) options["timeout"] = "1min";
  spec.options = Config::Parse(Dump(options), spec.where.file);
  return spec;
}

Fault FaultBehind(const Outage& outage) {
  if (outage.cause() == ErrorCause::kCredentialRejected) return Fault::kRejected;
  if (outage.cause() == ErrorCause::kUnreachable) return Fault::kUnreachable;
  return Fault::kServiceError;
}

void CallOnce(const ModelSpec& spec, const char* check, CheckLog& log) {
  const std::vector<Message> messages = {{.text = "Reply with OK."}};
  const ModelRequest request{
      .turn = {}, .system = "You check a connection.", .messages = messages, .tools = {}};
  try {
    const ModelReply reply = model::Connect(WithOneAttempt(spec))->Complete(request);
    const std::string answered =
        fmt::format("{} answered one short request, which a provider bills; --no-call skips it",
                    Excerpt(spec.name));
    if (reply.failure.empty()) {
      log.Ok(check, answered);
    } else {
      log.Warn(check, fmt::format("{}. The reply was unusable ({}); check the model's options",
                                  answered, Excerpt(reply.failure)));
    }
  } catch (const Outage& outage) {
    log.Fail(check, FaultBehind(outage), outage.what());
  }
}

}  // namespace

void CheckModel(const Suite& suite, const Settings& settings, bool call_model, CheckLog& log) {
  const auto is_agent = [](const ArmEntry& entry) {
    const std::optional<Arm> arm = program::BuiltInArm(entry);
    return arm && !arm->needs_model;
  };
  if (!suite.arms.empty() && std::ranges::all_of(suite.arms, is_agent)) {
    log.Skip("model", "every arm is an agent with a model of its own");
    return;
  }
  try {
    const session::ModelChoice choice = session::ChooseModel(suite, settings);
    const std::string name = Excerpt(choice.name);
    if (!choice.wanted.empty()) {
      log.Warn("model", fmt::format("the recording is stale: {}; record it again with --record",
                                    Excerpt(choice.mismatch, 400)));
    } else if (!choice.replayed.empty()) {
      log.Ok("model", fmt::format("a recording of {}; only a run shows whether it is stale. "
                                  "--model checks a live model",
                                  name));
    } else if (choice.origin == Origin::kScript) {
      log.Ok("model", name + " is scripted and measures no model; --model checks a live one");
    } else if (call_model) {
      CallOnce(session::ModelSpecOf(suite, settings), "model", log);
    } else {
      log.Skip("model", name + " has its settings, but was not called because of --no-call");
    }
  } catch (const BadInput& mistake) {
    log.Fail("model", FaultOf(mistake), mistake.what());
  }
}

void CheckGrader(const Suite& suite, bool call_model, CheckLog& log) {
  try {
    const grading::Reviewer reviewer(suite);  // Reads the labels, the calibration and the API key.
    const ModelSpec& spec = suite.grader.model;
    if (call_model && !spec.name.empty() && !model::IsScript(spec)) CallOnce(spec, "grader", log);
  } catch (const BadInput& mistake) {
    log.Fail("grader", FaultOf(mistake), mistake.what());
  }
}

}  // namespace gtest_ctx::doctor
