// The runner: the only code that calls a model, and the owner of the step budget.
#ifndef GTEST_CTX_RUN_CONVERSATION_H_
#define GTEST_CTX_RUN_CONVERSATION_H_

#include <exception>
#include <string>
#include <vector>

#include "accuracy/scoring.h"
#include "gtest_ctx/model.h"
#include "gtest_ctx/turn.h"
#include "run/equipped_arm.h"
#include "run/turn_context.h"

namespace gtest_ctx::run {

// One arm answering one subject's questions, each in the light of those before it. The arguments
// must outlive it.
class Conversation {
 public:
  Conversation(const Suite& suite, const EquippedArm& arm, Model& model, std::string subject);

  void Watch(TurnWatcher watcher) { setting_.watch = std::move(watcher); }

  // Returns the assessed turn, however it ended. `answers` is null when there is nothing to score.
  Turn Ask(TurnKey key, const std::string& question, const accuracy::AnswerKey* answers);

  // Takes up the history of a turn that an earlier run saved, without calling the model.
  void Restore(const Turn& saved);

  // The Outage or BadInput that left the last turn unmeasured, or null.
  std::exception_ptr setback() const { return setback_; }

 private:
  bool has_agent() const { return setting_.arm.toolbox().agent.has_value(); }
  void Answer(Turn& turn, TurnContext& context);
  void AuditUnfinished(Turn& turn, TurnContext& context) const;
  void TakeSteps(Turn& turn, TurnContext& context);
  // These return whether the turn is over.
  bool HandleToolRequests(Turn& turn, TurnContext& context, const Message& reply);
  bool HandleText(Turn& turn, TurnContext& context, Message reply);
  void CloseHistory(const Turn& turn);

  TurnContext::Setting setting_;
  Model& model_;
  const std::string subject_;
  const std::string system_;
  std::string told_;
  std::vector<Message> history_;
  std::vector<Turn> turns_;
  std::exception_ptr setback_;
};

}  // namespace gtest_ctx::run

#endif  // GTEST_CTX_RUN_CONVERSATION_H_
