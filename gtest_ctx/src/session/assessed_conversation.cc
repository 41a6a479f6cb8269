#include "session/assessed_conversation.h"

#include <utility>

namespace gtest_ctx::session {

Turn AssessedConversation::Ask(TurnKey key, const std::string& question,
                               const accuracy::AnswerKey* answers) {
  drive::Transcript transcript = conversation_.Ask(std::move(key), question);
  Turn turn = std::move(transcript.turn);
  error_ = transcript.error;
  // What was read before a turn was cut short counts all the same.
  if (error_ && turn.statements.empty() && turn.tool_calls.empty()) return turn;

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
  return turn;
}

}  // namespace gtest_ctx::session
