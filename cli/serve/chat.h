// One conversation, held with every arm and saved as a run that `gtest-ctx trace` reads.
#ifndef GTEST_CTX_CLI_SERVE_CHAT_H_
#define GTEST_CTX_CLI_SERVE_CHAT_H_

#include <cstddef>
#include <deque>
#include <exception>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/serve/live_suite.h"
#include "gtest_ctx/error.h"
#include "gtest_ctx/turn.h"
#include "session/answer_keys.h"
#include "session/assessed_conversation.h"
#include "store/run_writer.h"

namespace gtest_ctx::serve {

inline constexpr std::size_t kMaxQuestionBytes = 16'000;

// A request that was turned down before anything was spent on it.
class Refusal : public BadInput {
 public:
  enum Status {  // As HTTP numbers them.
    kMalformed = 400,
    kNoToken = 401,
    kForeign = 403,
    kUnknown = 404,
    kWrongMethod = 405,
    kEnded = 409,
    kUnmeasuredBody = 411,
    kTooLarge = 413,
    kNotJson = 415,
    kNotCovered = 422,
    kCapReached = 429,
  };

  Refusal(Status status, const std::string& why) : BadInput(why), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

// A question that may be asked next.
struct Prompt {
  std::string question;
  const Scenario* scenario = nullptr;  // The one that the conversation has followed from its start.
};

struct Exchange {
  Prompt prompt;
  std::vector<Turn> turns = {};  // In the order of the arms.
};

// Each is optional.
struct Observer {
  std::function<bool(const std::string& arm)> starting = {};  // False ends the conversation.
  drive::TurnWatcher progressed = {};
  drive::TurnWatcher finished = {};
};

// Use from one thread at a time, along with the suite's other chats.
class Chat {
 public:
  // Saves nothing when `folder` is empty.
  Chat(LiveSuite& live_suite, std::filesystem::path folder);

  // `scenario_id` chooses between scenarios that ask the same, and may be empty. Throws Refusal.
  Prompt Admit(std::string_view question, const std::string& scenario_id) const;

  // The arms answer one after the other, so that none adds to another's latency.
  // REQUIRES: `prompt` was admitted since the last question.
  const Exchange& Ask(const Prompt& prompt, const Observer& observer);

  const std::vector<Exchange>& exchanges() const { return exchanges_; }
  const std::filesystem::path& folder() const { return folder_; }
  const std::string& subject() const { return subject_; }

  // False once an arm has missed an answer, after which the arms' histories would differ.
  bool can_go_on() const { return can_go_on_; }
  // The first Outage or BadInput that left a turn unmeasured, or null.
  std::exception_ptr first_error() const { return first_error_; }

 private:
  bool Continues(const Scenario& scenario, const std::string& question) const;
  const Scenario* FindScenario(const std::string& question, const std::string& id) const;
  const std::string& IdOf(const Prompt& prompt) const;
  void Begin(const Prompt& first);
  void StartSaving(std::optional<store::RunWriter>& writer) const;

  LiveSuite& live_suite_;
  const std::filesystem::path folder_;
  std::string subject_;
  std::deque<session::AssessedConversation> conversations_;  // One for each arm.
  std::vector<Exchange> exchanges_;
  bool can_go_on_ = true;
  std::exception_ptr first_error_;
};

}  // namespace gtest_ctx::serve

#endif  // GTEST_CTX_CLI_SERVE_CHAT_H_
