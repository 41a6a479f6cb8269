// The seam between the runner and a language model. Implement or mock it to supply your own.
#ifndef GTEST_CTX_MODEL_H_
#define GTEST_CTX_MODEL_H_

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/tool_spec.h"
#include "gtest_ctx/turn_key.h"
#include "gtest_ctx/usage.h"

namespace gtest_ctx {

struct Message {
  enum class Role { kUser, kAssistant, kTool };

  Role role = Role::kUser;
  std::string text = {};
  // Sent on a line after `text`, but left out when a request is checked against a recording.
  std::string aside = {};

  // From the assistant.
  std::vector<ToolRequest> tool_requests = {};
  std::string native = {};  // JSON that the provider wants back unchanged, such as reasoning.

  // From a tool.
  std::string request_id = {};
  bool is_error = false;
};

// The views are valid during the call to Complete.
struct ModelRequest {
  TurnKey turn;
  int call = 0;         // From 0 within the turn, nested calls included.
  bool nested = false;  // Made by a tool.
  std::string_view system;
  std::span<const Message> messages;
  std::span<const ToolSpec> tools;
};

struct ModelReply {
  Message message = {.role = Message::Role::kAssistant};
  // Why the reply is unusable, when that counts against the arm: an overflowed context, a cut
  // reply, a content filter. Empty otherwise.
  std::string failure = {};
  std::optional<Usage> usage = {};         // Nothing when the provider reported none.
  std::chrono::microseconds latency = {};  // Of the attempt that succeeded, without waiting.
  Origin origin = Origin::kLive;
};

class Model {
 public:
  virtual ~Model() = default;

  // Called from several threads. Throws Outage when there is no reply to be had.
  virtual ModelReply Complete(const ModelRequest& request) = 0;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_MODEL_H_
