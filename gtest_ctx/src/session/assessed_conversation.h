// Drives each turn of a conversation, assesses it, and has its score reviewed.
#ifndef GTEST_CTX_SESSION_ASSESSED_CONVERSATION_H_
#define GTEST_CTX_SESSION_ASSESSED_CONVERSATION_H_

#include <exception>
#include <functional>
#include <string>

#include "assess/assessor.h"
#include "drive/conversation.h"
#include "grading/reviewer.h"
#include "harness/harness.h"

namespace gtest_ctx::session {

// The arguments must outlive it.
class AssessedConversation {
 public:
  AssessedConversation(const harness::Harness& harness, const std::string& arm, Model& model,
                       grading::Reviewer& reviewer, std::string subject,
                       drive::GatewayUse gateway = {})
      : reviewer_(reviewer),
        conversation_(harness.arm(arm), model, std::move(subject), std::move(gateway)),
        assessor_{harness.arm(arm), harness.ProbeOf(arm),
                  std::bind_front(&drive::Conversation::AskAgain, &conversation_)} {}
  AssessedConversation(const AssessedConversation&) = delete;
  AssessedConversation& operator=(const AssessedConversation&) = delete;

  void Watch(drive::TurnWatcher watcher) { conversation_.Watch(std::move(watcher)); }
  void Restore(const Turn& saved) { conversation_.Restore(saved); }

  // Returns the turn however it ended. `answers` is null when there is nothing to score.
  Turn Ask(TurnKey key, const std::string& question, const accuracy::AnswerKey* answers) {
    return Assess(Drive(std::move(key), question), answers);
  }
  // The two halves of Ask.
  drive::Transcript Drive(TurnKey key, const std::string& question) {
    return conversation_.Ask(std::move(key), question);
  }
  Turn Assess(drive::Transcript transcript, const accuracy::AnswerKey* answers);

  // The Outage or BadInput that left the last turn unmeasured, or null.
  std::exception_ptr error() const { return error_; }

 private:
  grading::Reviewer& reviewer_;
  drive::Conversation conversation_;
  const assess::Assessor assessor_;
  std::exception_ptr error_;
};

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_ASSESSED_CONVERSATION_H_
