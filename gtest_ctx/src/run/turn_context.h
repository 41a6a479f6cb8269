// A turn while it runs. Every model call, tool call and statement passes through here, so none goes
// uncounted.
#ifndef GTEST_CTX_RUN_TURN_CONTEXT_H_
#define GTEST_CTX_RUN_TURN_CONTEXT_H_

#include <any>
#include <chrono>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "gtest_ctx/model.h"
#include "gtest_ctx/tool.h"
#include "gtest_ctx/turn.h"
#include "run/equipped_arm.h"

namespace gtest_ctx::run {

// Ends the turn as `failed`, which counts against the arm.
class TurnFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What assessing a turn needs, and its transcript does not keep.
struct Evidence {
  struct UnclassifiedSample {
    std::string table;
    std::string tool;
    std::string sql;
    QueryResult shown;
  };

  // For each statement. Nothing for one that another process ran.
  std::vector<std::optional<QueryResult>> results;
  std::vector<UnclassifiedSample> samples;
  std::set<int> queried;   // The tool calls that ran SQL of their author's.
  bool is_logged = false;  // Whether the server's log shows what an agent ran.
};

// Sees the turn so far, after each model call and tool call.
using TurnWatcher = std::function<void(const Turn&)>;

class TurnContext final : public ToolContext {
 public:
  // What stays the same for a whole conversation.
  struct Setting {
    const Suite& suite;
    const EquippedArm& arm;
    const Database& database;  // The arm's, unless it is being probed.
    std::any memory = {};
    TurnWatcher watch = {};
  };

  TurnContext(Setting& setting, Model& model, Turn& turn)
      : setting_(setting), model_(model), turn_(turn) {}

  // Throws TurnFailed for an unusable reply.
  Message CallModel(std::string_view system, std::span<const Message> messages);

  // What a model got wrong comes back as an error result. `offered_only` is false for a call that
  // the arm made of a reply.
  ToolResult CallTool(const ToolRequest& request, bool offered_only);

  Evidence& evidence() { return evidence_; }

  const std::string& subject() const override { return turn_.subject; }
  std::chrono::sys_seconds now() const override;
  QueryResult Query(const std::string& sql, const std::vector<std::string>& parameters) override;
  QueryResult RunModelSql(const std::string& sql) override;
  void NoteModelSql(const std::string& sql) override;
  QueryResult SampleRows(const Table& table) override;
  std::string AskModel(const std::string& prompt) override;
  std::any& memory() override { return setting_.memory; }

 private:
  Message Complete(ModelRequest request);
  ToolResult Dispatch(const Tool* tool, const ToolRequest& request);

  Setting& setting_;
  Model& model_;
  Turn& turn_;
  Evidence evidence_;
  int asking_call_ = 0;
  // Spent inside Model::Complete, which waits and retries beside the latency that it reports.
  std::chrono::steady_clock::duration in_model_{};
};

}  // namespace gtest_ctx::run

#endif  // GTEST_CTX_RUN_TURN_CONTEXT_H_
