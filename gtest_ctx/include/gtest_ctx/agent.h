// A whole agent, with a model, a prompt and a loop of its own. It is outside the fairness
// guarantees, and the report says so.
#ifndef GTEST_CTX_AGENT_H_
#define GTEST_CTX_AGENT_H_

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/turn.h"

namespace gtest_ctx {

struct AgentRequest {
  struct Exchange {
    std::string question;
    std::string reply;
  };

  std::string question;
  std::vector<Exchange> history;  // Of this conversation, oldest first.
  std::string subject;            // Empty when the suite has no scope.
  std::chrono::sys_seconds clock;
  std::string database_url;  // A read-only login, or a SQLite file's path.
  // Behind the gateway: its address, and the whole environment for a program that is to call it.
  std::string gateway_url = {};
  std::map<std::string, std::string> environment = {};
};

// All but the reply is optional.
struct AgentReply {
  std::string reply = {};
  bool declined = false;
  std::string failure = {};  // Why it has no reply, which counts against it.
  std::optional<std::vector<ToolCall>> tool_calls = {};
  std::vector<std::string> sql = {};  // Judged along with those that we saw it send.
  std::vector<ModelCall> model_calls = {};
  bool reports_sql = false;     // Whether an empty `sql` says that it ran none.
  bool needs_no_model = false;  // Behind the gateway, set this if the turn called no model.
};

// For an agent whose model calls go through us, to be metered, recorded and replayed.
struct GatewayOptions {
  // For an agent that is given one address as it starts. Its turns then run one at a time.
  std::optional<int> port = {};
  std::vector<ToolSpec> tools = {};  // Of each, only the name, kind and sql_argument count.
  std::chrono::milliseconds timeout = std::chrono::minutes(5);  // For each call.
};

struct Agent {
  // Called from several threads. Throws Outage when there is no reply to be had.
  std::function<AgentReply(const AgentRequest&)> ask;
  // Whether the same question always gets the same reply. Otherwise its turns are live.
  bool deterministic = false;
  // Changes when its configuration does, so that one agent's turns are not resumed as another's.
  std::string version = {};
  // Whether each turn connects afresh to the URL in its request. Otherwise all turns get one URL,
  // and on PostgreSQL they run one at a time, since a pool's statements do not say whose they are.
  bool connects_for_each_turn = false;
  std::optional<GatewayOptions> gateway = {};
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_AGENT_H_
