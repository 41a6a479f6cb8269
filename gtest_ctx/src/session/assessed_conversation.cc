#include "session/assessed_conversation.h"

#include <optional>
#include <utility>

#include "gateway/upstream.h"
#include "session/turn_secrets.h"

namespace gtest_ctx::session {
namespace {

// One that is declared deterministic is a script of sorts, and could not grade.
std::optional<ModelSpec> ModelOfAgent(const harness::EquippedArm& arm,
                                      const harness::Evidence& evidence) {
  const std::optional<Agent>& agent = arm.toolbox().agent;
  if (!agent || agent->deterministic || !evidence.agent_run) return std::nullopt;
  return gateway::ModelCalledIn(evidence.agent_run->exchanges);
}

}  // namespace

Turn AssessedConversation::Assess(drive::Transcript transcript,
                                  const accuracy::AnswerKey* answers) {
  Turn turn = std::move(transcript.turn);
  error_ = transcript.error;
  // What was read before a turn was cut short counts all the same.
  if (error_ && turn.statements.empty() && turn.tool_calls.empty() &&
      transcript.evidence.told_model.empty()) {
    HideSecrets(turn);
    return turn;
  }

  const auto give_up = [&](const std::exception& cause) {
    if (error_) return;  // The first is the one to tell.
    error_ = std::current_exception();
    turn.ending = Ending::kNotMeasured;
    turn.error = cause.what();
    turn.score.reset();
  };
  try {
    const std::optional<ModelSpec> agents_model =
        reviewer_.is_replay() ? std::nullopt : ModelOfAgent(assessor_.arm, transcript.evidence);
    assessor_.Assess(turn, std::move(transcript.evidence), error_ ? nullptr : answers);
    HideSecrets(turn);  // Labels are of the reply as it is saved.
    if (answers != nullptr) reviewer_.Review(turn, *answers, agents_model);
  } catch (const Outage& outage) {
    give_up(outage);
  } catch (const BadInput& mistake) {
    give_up(mistake);
  }
  HideSecrets(turn);
  return turn;
}

}  // namespace gtest_ctx::session
