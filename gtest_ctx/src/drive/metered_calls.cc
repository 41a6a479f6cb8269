#include "drive/metered_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "gateway/request_parts.h"
#include "model/accounting.h"
#include "model/estimate.h"
#include "sql/tokens.h"

namespace gtest_ctx::drive {
namespace {

using gateway::RequestPart;

const ToolSpec* FindDeclared(std::span<const ToolSpec> declared, const std::string& name) {
  const auto found = std::ranges::find(declared, name, &ToolSpec::name);
  return found == declared.end() ? nullptr : &*found;
}

ToolKind KindOfTool(std::span<const ToolSpec> declared, const std::string& name) {
  const ToolSpec* tool = FindDeclared(declared, name);
  return tool == nullptr ? ToolKind::kRetrieval : tool->kind;
}

std::int64_t InputSplit::*ShareOf(const RequestPart& part, std::span<const ToolSpec> declared) {
  if (part.kind == RequestPart::Kind::kPrompt) return &InputSplit::system;
  if (part.kind == RequestPart::Kind::kTools) return &InputSplit::schemas;
  if (part.kind != RequestPart::Kind::kToolResult) return &InputSplit::conversation;
  const ToolKind kind = KindOfTool(declared, part.tool);
  if (kind == ToolKind::kInternal) return &InputSplit::conversation;
  return kind == ToolKind::kRetrieval ? &InputSplit::retrieval : &InputSplit::inspection;
}

InputSplit SplitRequest(std::int64_t input, const std::vector<RequestPart>& parts,
                        std::span<const ToolSpec> declared) {
  InputSplit weights;
  for (const RequestPart& part : parts) {
    if (part.kind == RequestPart::Kind::kOption) continue;
    weights.*ShareOf(part, declared) +=
        model::kTokensAroundMessage +
        model::EstimateTokens(part.kind == RequestPart::Kind::kTools ? part.json : part.text);
  }
  return model::Apportion(input, weights);
}

void SetResult(const RequestPart& part, ToolCall& call) {
  call.result = part.text;
  // OpenAI's formats have no flag for it, so frameworks say it in these words.
  call.is_error =
      part.is_error || part.text.starts_with("Error") || part.text.starts_with("An error occurred");
  const Json json = ParseJson(part.text).value_or(Json());
  call.rows = call.is_error ? 0 : RowsInJson(json);
  call.rows_unknown = !json.is_structured() && !call.is_error && call.kind == ToolKind::kRetrieval;
}

// Follows a turn's exchanges in order.
class CallReader {
 public:
  CallReader(std::span<const ToolSpec> declared, std::span<const Turn> earlier, Turn& turn,
             std::string& told_model)
      : declared_(declared), turn_(turn), told_model_(told_model) {
    for (const Turn& before : earlier) models_words_ += before.reply + '\n';
  }

  void Read(const gateway::Exchange& exchange) {
    const std::vector<RequestPart> parts = PartsOf(exchange);
    for (const RequestPart& part : parts) ReadPart(part);
    const gateway::Api api = exchange.operation.api;
    if (exchange.status == 0 || api == gateway::Api::kFree) return;

    const ModelReply reply = ReadReply(exchange).value_or(ModelReply{});
    models_words_ += reply.message.text + '\n';
    for (const ToolRequest& request : reply.message.tool_requests) {
      models_words_ += request.id + '\n' + request.arguments + '\n';
      awaited_.emplace(request.id, turn_.tool_calls.size());
      turn_.tool_calls.push_back({.name = request.name,
                                  .arguments = request.arguments,
                                  .kind = KindOfTool(declared_, request.name),
                                  .asked_by = static_cast<int>(turn_.model_calls.size())});
    }
    turn_.model_calls.push_back(
        {.text = reply.message.text,
         .nested = api == gateway::Api::kEmbeddings,
         .usage = reply.usage,
         .split = SplitRequest(reply.usage.value_or(Usage{}).input, parts, declared_),
         .latency = exchange.latency,
         .origin = exchange.origin});
  }

 private:
  // Each request repeats those before it.
  void ReadPart(const RequestPart& part) {
    // Some servers use one id for every call, so the oldest that has no result takes a new one.
    const auto call = part.kind == RequestPart::Kind::kToolResult ? awaited_.lower_bound(part.name)
                                                                  : awaited_.end();
    if (!seen_.insert({part.name, part.text}).second) return;
    if (call != awaited_.end() && call->first == part.name) {
      SetResult(part, turn_.tool_calls[call->second]);
      awaited_.erase(call);
    } else if (part.kind == RequestPart::Kind::kModelMessage) {
      // An agent can put words in the model's mouth, as from a memory that subjects share.
      for (const std::string& line : Split(part.text, '\n')) {
        if (models_words_.find(line) == std::string::npos) told_model_ += line + '\n';
      }
    } else if (part.name != "model") {
      told_model_ += part.text + '\n';
    }
  }

  std::span<const ToolSpec> declared_;
  Turn& turn_;
  std::string& told_model_;
  std::string models_words_;
  std::multimap<std::string, std::size_t> awaited_;  // Indices of tool calls, by id.
  std::set<std::pair<std::string, std::string>> seen_;
};

// A misspelt name under `tools` would leave SQL unjudged. Only a near miss is caught, since a turn
// may not show every tool.
void RejectMisspelling(std::span<const ToolSpec> declared, const std::string& called,
                       const harness::AgentRun& run) {
  for (const ToolSpec& tool : declared) {
    const auto offers = [&](const gateway::Exchange& it) {
      return it.request.find(Dump(tool.name)) != std::string::npos;
    };
    if (Nearest(tool.name, {called}).empty() || std::ranges::any_of(run.exchanges, offers))
      continue;
    throw BadInput(
        fmt::format("the agent has no tool '{}' (did you mean '{}'?). Mend it under 'tools'",
                    Excerpt(tool.name), Excerpt(called)));
  }
}

void TieToCall(const std::string& sql, int index, Turn& turn) {
  const auto seen = std::ranges::find_if(turn.statements, [&](const Statement& it) {
    return !it.tool_call && it.rows && sql::Normalize(it.sql) == sql::Normalize(sql);
  });
  if (seen == turn.statements.end()) return;
  seen->tool_call = index;
  ToolCall& call = turn.tool_calls[static_cast<std::size_t>(index)];
  call.rows = *seen->rows;
  call.rows_unknown = false;
}

}  // namespace

void RecordMeteredCalls(std::span<const ToolSpec> declared, std::span<const Turn> earlier,
                        Turn& turn, harness::Evidence& evidence) {
  CallReader reader(declared, earlier, turn, evidence.told_model);
  for (const gateway::Exchange& exchange : evidence.agent_run->exchanges) reader.Read(exchange);
}

void RecordToolStatements(std::span<const ToolSpec> declared, Turn& turn,
                          harness::Evidence& evidence) {
  for (int index = 0; index < std::ssize(turn.tool_calls); ++index) {
    const ToolCall& call = turn.tool_calls[static_cast<std::size_t>(index)];
    const ToolSpec* tool = FindDeclared(declared, call.name);
    if (tool == nullptr) RejectMisspelling(declared, call.name, *evidence.agent_run);
    if (tool == nullptr || tool->sql_argument.empty()) continue;
    const Json arguments = ParseJson(call.arguments).value_or(Json());
    if (!call.is_error && !arguments.empty() && !arguments.contains(tool->sql_argument)) {
      throw BadInput(fmt::format(
          "the agent's tool {} has no argument '{}': it was given {}. Mend its 'sql' under 'tools'",
          call.name, Excerpt(tool->sql_argument), Excerpt(call.arguments)));
    }
    const std::string sql = TextMember(arguments, tool->sql_argument);
    if (Trim(sql).empty()) continue;
    if (evidence.agent_was_watched) {
      TieToCall(sql, index, turn);
    } else {
      harness::RecordStatement({.witness = harness::Evidence::Witness::kAgent,
                                .query = {.sql = sql, .subject = turn.subject},
                                .tool_call = index},
                               turn, evidence);
    }
  }
}

}  // namespace gtest_ctx::drive
