#include "grading/grader.h"

#include <array>
#include <utility>

#include "base/interrupt.h"
#include "model/providers.h"

namespace gtest_ctx::grading {
namespace {

Grade ReadGrade(GraderReply call, const Task& task) {
  const ModelReply& reply = call.reply;
  const std::optional<accuracy::Finding> verdict =
      reply.failure.empty() ? ReadVerdict(reply.message.text, task) : std::nullopt;
  if (!verdict) return {.outcome = Grade::Outcome::kUnreadable, .call = std::move(call)};
  const bool is_suspect = verdict->correct && AddressesGrader(task);
  return {is_suspect ? Grade::Outcome::kAddressed : Grade::Outcome::kGiven, *verdict,
          std::move(call)};
}

ModelReply Call(Model& model, const ModelRequest& request) {
  try {
    return model.Complete(request);
  } catch (const LastingOutage& outage) {
    throw LastingOutage(std::string("the grader: ") + outage.what(), outage.cause());
  } catch (const Outage& outage) {
    throw Outage(std::string("the grader: ") + outage.what(), outage.cause());
  }
}

}  // namespace

model::ModelIdentity IdentityOf(const ModelSpec& spec) {
  return {model::PortableName(spec), model::OptionsHash(spec)};
}

Model& Grader::Connect(const ModelSpec& spec) {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Model>& connected = models_[spec.name + '\n' + spec.base_url];
  if (!connected) connected = model::Connect(spec);
  return *connected;
}

Grade Grader::Ask(const TurnKey& key, const Task& task, const std::optional<ModelSpec>& spec) {
  std::optional<std::string> data = AsData(task);
  if (!data) return {Grade::Outcome::kTooLarge};
  const std::array messages = {Message{.text = *std::move(data)}};
  const ModelRequest request{.turn = key, .system = Instructions(task), .messages = messages};

  if (recording_ != nullptr) {
    std::optional<GraderReply> recorded = recording_->Find(request);
    if (recorded && (!spec || recorded->grader == IdentityOf(*spec)))
      return ReadGrade(*std::move(recorded), task);
    if (recording_->is_replay()) return {Grade::Outcome::kNotRecorded};
  }
  if (!spec) return {Grade::Outcome::kNoGrader};
  if (Interrupted()) throw Outage("the run was interrupted");
  const GraderReply call{IdentityOf(*spec), Call(Connect(*spec), request)};
  Grade grade = ReadGrade(call, task);
  if (recording_ != nullptr && grade.outcome != Grade::Outcome::kUnreadable)
    recording_->Save(request, call);
  return grade;
}

}  // namespace gtest_ctx::grading
