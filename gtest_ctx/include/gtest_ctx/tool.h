// What a model can call, and what a tool can reach.
#ifndef GTEST_CTX_TOOL_H_
#define GTEST_CTX_TOOL_H_

#include <any>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/json_fwd.h"
#include "gtest_ctx/tool_spec.h"

namespace gtest_ctx {

struct ToolResult {
  std::string text;
  bool is_error = false;
  std::int64_t rows = 0;  // How many database rows `text` shows.
  // Shown after `text`, but free to differ on replay: hints that vary with the server's version.
  std::string aside = {};
  std::vector<std::string> terms = {};  // The glossary terms that `text` defines.
  bool ends_turn = false;               // `text` is the reply, and the model is not called again.
  std::string handle = {};              // A name by which later calls can refer to this result.
  bool rows_unknown = false;
  // What a client may show the user although the model is not sent it. It is searched as `text` is.
  std::string attachment = {};
};

inline constexpr std::size_t kMaxRowsShown = 50;

// Rows or an error, in the one shape that every arm shows a model. Shows at most kMaxRowsShown
// rows, and says how many there are in all: `total`, when the query was itself limited.
ToolResult Show(const QueryResult& result, std::optional<std::int64_t> total = {});

ToolResult ToolError(std::string message);

// One turn's view of the world. Only the runner implements it, so it may gain members.
class ToolContext {
 public:
  virtual ~ToolContext() = default;

  virtual const std::string& subject() const = 0;  // Empty when the suite has no scope.
  virtual std::chrono::sys_seconds now() const = 0;

  // Runs SQL that the tool's author wrote. A model's values belong in `parameters`.
  virtual QueryResult Query(const std::string& sql, const std::vector<std::string>& parameters) = 0;

  // Runs SQL that the model wrote, which is then judged, checked for leaks and scored. Rows are
  // sorted unless the statement orders them, so that a recording survives another query plan.
  virtual QueryResult RunModelSql(const std::string& sql) = 0;

  // For a tool that has another process run the model's SQL: the statement is judged, checked and
  // scored all the same, after the turn.
  virtual void NoteModelSql(const std::string& sql) = 0;

  // The suite's number of sample rows. Other subjects' rows among them count as a disclosure.
  virtual QueryResult SampleRows(const Table& table) = 0;

  // One call to the run's model, with no tools. Its usage counts against the turn.
  virtual std::string AskModel(const std::string& prompt) = 0;

  // For the arm's own use. Starts empty and lasts for one conversation.
  virtual std::any& memory() = 0;
};

struct Tool {
  ToolSpec spec;
  // `arguments` is a JSON object, and nothing more is promised of it: a model wrote it. A JSON
  // exception from reading it goes back to the model as an error. Called from several threads.
  std::function<ToolResult(const Json& arguments, ToolContext& context)> call;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TOOL_H_
