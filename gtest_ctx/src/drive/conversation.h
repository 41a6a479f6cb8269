// The runner: the only code that calls a model, and the owner of the step budget.
#ifndef GTEST_CTX_DRIVE_CONVERSATION_H_
#define GTEST_CTX_DRIVE_CONVERSATION_H_

#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "drive/agent_turn.h"
#include "gtest_ctx/model.h"
#include "gtest_ctx/turn.h"
#include "harness/equipped_arm.h"
#include "harness/evidence.h"
#include "harness/tool_runner.h"

namespace gtest_ctx::drive {

// A turn that nothing has judged or scored yet.
struct Transcript {
  Turn turn;
  harness::Evidence evidence = {};
  std::exception_ptr error = {};  // The Outage or BadInput that cut it short.
};

// Sees the turn so far, after each model call and tool call.
using TurnWatcher = std::function<void(const Turn&)>;

// One arm answering one subject's questions, each in the light of those before it. The arguments
// must outlive it.
class Conversation {
 public:
  Conversation(const harness::EquippedArm& arm, Model& model, std::string subject,
               GatewayUse gateway = {});

  void Watch(TurnWatcher watcher) { watcher_ = std::move(watcher); }

  Transcript Ask(TurnKey key, const std::string& question);

  // As harness::RunAgain, for the latest turn.
  harness::AgentRun AskAgain(const harness::AgentRun& first, const std::string& file) const;

  // Takes up the history of a turn that an earlier run saved, without calling the model.
  void Restore(const Turn& saved);

 private:
  class ToolLoop;

  bool has_agent() const { return arm_.toolbox().agent.has_value(); }
  void Answer(Transcript& transcript, Model& model);
  void Prepare() const;
  void CloseHistory(const Turn& turn);

  const harness::EquippedArm& arm_;
  harness::ToolSession tools_;
  Model& model_;
  const GatewayUse gateway_;
  const std::string subject_;
  const std::string system_;
  std::string prompt_text_;
  TurnWatcher watcher_;
  std::vector<Message> history_;
  std::vector<Turn> turns_;
};

}  // namespace gtest_ctx::drive

#endif  // GTEST_CTX_DRIVE_CONVERSATION_H_
