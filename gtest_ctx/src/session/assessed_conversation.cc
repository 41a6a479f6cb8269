#include "session/assessed_conversation.h"

#include <utility>

#include "session/turn_secrets.h"

namespace gtest_ctx::session {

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
  };
  try {
    assessor_.Assess(turn, std::move(transcript.evidence), error_ ? nullptr : answers);
  } catch (const Outage& outage) {
    give_up(outage);
  } catch (const BadInput& mistake) {
    give_up(mistake);
  }
  HideSecrets(turn);
  return turn;
}

}  // namespace gtest_ctx::session
