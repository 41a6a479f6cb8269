#include "run/turn_context.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/interrupt.h"
#include "base/json.h"
#include "base/text.h"
#include "run/sample_rows.h"
#include "sql/statement.h"

namespace gtest_ctx::run {
namespace {

using Clock = std::chrono::steady_clock;

ToolResult NoSuchTool(const std::string& name, std::span<const ToolSpec> offered) {
  std::vector<std::string> names;
  for (const ToolSpec& tool : offered) names.push_back(tool.name);
  return ToolError(fmt::format("There is no tool '{}'. The tools are {}.", Excerpt(name, 80),
                               Abbreviate(fmt::format("{}", fmt::join(names, ", ")), 1000)));
}

}  // namespace

Message TurnContext::CallModel(std::string_view system, std::span<const Message> messages) {
  asking_call_ = static_cast<int>(turn_.model_calls.size());
  return Complete({.system = system, .messages = messages, .tools = setting_.arm.offered()});
}

std::string TurnContext::AskModel(const std::string& prompt) {
  const std::array messages = {Message{.text = prompt}};
  return Complete({.nested = true, .messages = messages}).text;
}

Message TurnContext::Complete(ModelRequest request) {
  if (Interrupted()) throw Outage("the run was interrupted");
  request.turn = turn_.key;
  request.call = static_cast<int>(turn_.model_calls.size());
  const Clock::time_point start = Clock::now();
  ModelReply reply = model_.Complete(request);
  in_model_ += Clock::now() - start;

  turn_.latency += reply.latency;
  turn_.model_calls.push_back({.text = reply.message.text,
                               .nested = request.nested,
                               .usage = reply.usage,
                               .latency = reply.latency,
                               .origin = reply.origin});
  if (setting_.watch) setting_.watch(turn_);
  if (!reply.failure.empty()) throw TurnFailed(reply.failure);
  reply.message.role = Message::Role::kAssistant;
  return std::move(reply.message);
}

ToolResult TurnContext::CallTool(const ToolRequest& request, bool offered_only) {
  const EquippedArm& arm = setting_.arm;
  const bool hidden = offered_only && !arm.IsOffered(request.name);
  const Tool* tool = hidden ? nullptr : arm.FindTool(request.name);
  turn_.tool_calls.push_back({.name = request.name,
                              .arguments = request.arguments,
                              .kind = tool ? tool->spec.kind : ToolKind::kInternal,
                              .asked_by = asking_call_,
                              .is_error = true});  // Until it returns.

  const Clock::time_point start = Clock::now();
  in_model_ = {};
  ToolResult result = Dispatch(tool, request);
  turn_.latency +=
      std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - start - in_model_);

  ToolCall& call = turn_.tool_calls.back();
  call.result = result.aside.empty() ? result.text : result.text + '\n' + result.aside;
  call.is_error = result.is_error;
  call.rows = result.rows;
  call.terms = result.terms;
  if (setting_.watch) setting_.watch(turn_);
  return result;
}

ToolResult TurnContext::Dispatch(const Tool* tool, const ToolRequest& request) {
  if (tool == nullptr) return NoSuchTool(request.name, setting_.arm.offered());
  const std::optional<Json> arguments =
      Trim(request.arguments).empty() ? Json::object() : ParseJson(request.arguments);
  if (!arguments || !arguments->is_object()) {
    return ToolError("The arguments must be one JSON object. Call the tool again.");
  }
  try {
    return tool->call(*arguments, *this);
  } catch (const Json::exception& error) {
    ToolResult result = ToolError("The arguments do not fit the tool's schema.");
    result.aside = error.what();  // Its wording follows the library's version.
    return result;
  }
}

std::chrono::sys_seconds TurnContext::now() const {
  return setting_.suite.clock.value_or(
      std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

QueryResult TurnContext::Query(const std::string& sql, const std::vector<std::string>& parameters) {
  evidence_.queried.insert(static_cast<int>(turn_.tool_calls.size()) - 1);
  return setting_.database.Run({.sql = sql, .parameters = parameters, .subject = subject()});
}

void TurnContext::NoteModelSql(const std::string& sql) {
  turn_.statements.push_back(
      {.sql = sql, .tool_call = static_cast<int>(turn_.tool_calls.size()) - 1});
  evidence_.results.emplace_back();
}

QueryResult TurnContext::RunModelSql(const std::string& sql) {
  QueryResult result = setting_.database.Run({.sql = sql, .subject = subject()});
  if (result.data.rows.size() > 1 && !sql::OrdersItsRows(sql)) std::ranges::sort(result.data.rows);
  NoteModelSql(sql);
  evidence_.results.back() = result;
  return result;
}

QueryResult TurnContext::SampleRows(const Table& table) {
  Sample sample = DrawSample(setting_.suite, setting_.arm.copy(), table, subject());
  const std::string& tool = turn_.tool_calls.back().name;
  if (!sample.others.rows.empty()) {
    turn_.disclosures.push_back({.channel = Disclosure::Channel::kSampleRows,
                                 .table = table.label,
                                 .tool = tool,
                                 .rows = std::move(sample.others)});
  }
  if (!sample.unclassified.empty()) {
    evidence_.samples.push_back({table.label, tool, sample.unclassified, sample.shown});
  }
  return std::move(sample.shown);
}

}  // namespace gtest_ctx::run
