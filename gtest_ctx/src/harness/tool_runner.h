// Calls an arm's tools for one turn. Every call and every read passes through here, so none goes
// unrecorded.
#ifndef GTEST_CTX_HARNESS_TOOL_RUNNER_H_
#define GTEST_CTX_HARNESS_TOOL_RUNNER_H_

#include <any>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "gtest_ctx/tool.h"
#include "gtest_ctx/turn.h"
#include "harness/equipped_arm.h"
#include "harness/evidence.h"

namespace gtest_ctx::harness {

// What the tool calls of one conversation share.
struct ToolSession {
  const EquippedArm& arm;
  const Database& database = arm.database();  // The probe also gives it the caller-only copy.
  std::any memory = {};
};

class ToolRunner final : public ToolContext {
 public:
  enum class Caller { kModel, kArm };  // An arm may call a tool that the model is not offered.
  using PromptHandler = std::function<std::string(const std::string& prompt)>;

  // Adds to `turn` and `evidence`. `ask_model` serves the tools that call the model.
  ToolRunner(ToolSession& session, Turn& turn, Evidence& evidence, PromptHandler ask_model)
      : session_(session), turn_(turn), evidence_(evidence), ask_model_(std::move(ask_model)) {}

  // What a model got wrong comes back as an error result.
  ToolResult Call(const ToolRequest& request, Caller caller, int asked_by = 0);
  ToolResult Call(const Tool* tool, const ToolRequest& request, int asked_by = 0);

  const std::string& subject() const override { return turn_.subject; }
  std::chrono::sys_seconds now() const override { return session_.arm.Now(); }
  QueryResult Query(const std::string& sql, const std::vector<std::string>& parameters) override;
  QueryResult RunModelSql(const std::string& sql) override;
  void NoteModelSql(const std::string& sql) override { claims_.push_back(sql); }
  QueryResult SampleRows(const Table& table) override;
  std::string AskModel(const std::string& prompt) override;
  std::any& memory() override { return session_.memory; }

 private:
  ToolResult Dispatch(const Tool* tool, const ToolRequest& request);
  void RecordSeen(Watcher::Window& window, bool takes_sql);
  void RecordClaim(const std::string& sql, std::optional<QueryResult> result);
  int current_call() const { return static_cast<int>(turn_.tool_calls.size()) - 1; }

  ToolSession& session_;
  Turn& turn_;
  Evidence& evidence_;
  const PromptHandler ask_model_;
  std::vector<std::string> claims_;  // The SQL that the current call gave another program.
  // A model call reports its own latency, without its waits and retries.
  std::chrono::steady_clock::duration in_model_{};
};

// One call outside any conversation, with no model.
struct LoneCall {
  LoneCall(ToolSession& session, const Tool* tool, const ToolRequest& request,
           const std::string& subject);

  const ToolCall& call() const { return turn.tool_calls.back(); }

  Turn turn;
  Evidence evidence;
  ToolResult result;
};

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_TOOL_RUNNER_H_
