#include "harness/tool_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <stdexcept>

#include "audit/plain_words.h"
#include "base/json.h"
#include "base/text.h"
#include "harness/sample_rows.h"
#include "sql/statement.h"

namespace gtest_ctx::harness {
namespace {

using Clock = std::chrono::steady_clock;

ToolResult NoSuchTool(const std::string& name, std::span<const ToolSpec> offered) {
  std::vector<std::string> names;
  for (const ToolSpec& tool : offered) names.push_back(tool.name);
  return ToolError(fmt::format("There is no tool '{}'. The tools are {}.", Excerpt(name, 80),
                               Abbreviate(fmt::format("{}", fmt::join(names, ", ")), 1000)));
}

// Whether the call's result has a value of `rows` that neither its arguments nor the reads that
// we saw account for. The server then got those rows some other way.
bool ShowsUnseenRows(const ToolCall& call, const ResultSet& rows,
                     std::span<const Evidence::Read> seen) {
  const std::vector<std::string> shown = audit::PlainWords(call.result);
  std::set<std::string> unexplained(shown.begin(), shown.end());
  for (const std::string& word : audit::PlainWords(call.arguments)) unexplained.erase(word);
  for (const Evidence::Read& read : seen) {
    for (const Row& row : read.result->data.rows) {
      for (const Value& value : row) {
        for (const std::string& word : audit::PlainWords(value.text)) unexplained.erase(word);
      }
    }
  }
  const auto is_shown = [&](const Value& value) {
    const std::vector<std::string> words = audit::PlainWords(value.text);
    return !words.empty() && std::ranges::all_of(words, [&](const std::string& word) {
      return unexplained.contains(word);
    });
  };
  return std::ranges::any_of(rows.rows,
                             [&](const Row& row) { return std::ranges::any_of(row, is_shown); });
}

}  // namespace

LoneCall::LoneCall(ToolSession& session, const Tool* tool, const ToolRequest& request,
                   const std::string& subject)
    : turn{.subject = subject} {
  const auto no_model = [](const std::string& /*prompt*/) -> std::string {
    throw std::runtime_error("it calls a model");
  };
  result = ToolRunner(session, turn, evidence, no_model).Call(tool, request);
}

ToolResult ToolRunner::Call(const ToolRequest& request, Caller caller, int asked_by) {
  const EquippedArm& arm = session_.arm;
  const bool hidden = caller == Caller::kModel && !arm.IsOffered(request.name);
  return Call(hidden ? nullptr : arm.FindTool(request.name), request, asked_by);
}

ToolResult ToolRunner::Call(const Tool* tool, const ToolRequest& request, int asked_by) {
  const EquippedArm& arm = session_.arm;
  Watcher* const watcher =
      arm.has_database_url() && !arm.IsSessionTool(request.name) ? arm.watcher() : nullptr;
  std::optional<Watcher::Window> window;
  if (watcher != nullptr) window.emplace(*watcher, turn_, evidence_);
  claims_.clear();
  turn_.tool_calls.push_back({.name = request.name,
                              .arguments = request.arguments,
                              .kind = tool ? tool->spec.kind : ToolKind::kInternal,
                              .asked_by = asked_by,
                              .is_error = true});  // Until it returns.

  const Clock::time_point start = Clock::now();
  in_model_ = {};
  ToolResult result;
  try {
    result = Dispatch(tool, request);
  } catch (const std::exception&) {
    // What it read before it failed counts.
    for (const std::string& sql : window ? window->Collect(claims_, current_call()) : claims_) {
      RecordClaim(sql, std::nullopt);
    }
    throw;
  }
  turn_.latency +=
      std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - start - in_model_);

  ToolCall& call = turn_.tool_calls.back();
  call.result = result.aside.empty() ? result.text : result.text + '\n' + result.aside;
  call.is_error = result.is_error;
  call.rows = result.rows;
  call.rows_unknown = result.rows_unknown;
  call.terms = result.terms;
  if (!result.attachment.empty()) evidence_.attachments[current_call()] = result.attachment;
  // A server that has never logged in may have a database of its own, so its word is all we have.
  if (window && watcher->login().was_used()) {
    RecordSeen(*window, tool != nullptr && !tool->spec.sql_argument.empty());
  } else {
    for (const std::string& sql : claims_) RecordClaim(sql, std::nullopt);
  }
  return result;
}

void ToolRunner::RecordSeen(Watcher::Window& window, bool takes_sql) {
  const std::size_t first = evidence_.reads.size();
  const std::vector<std::string> unseen = window.Collect(claims_, current_call());
  const std::span seen = std::span(evidence_.reads).subspan(first);
  ToolCall& call = turn_.tool_calls.back();
  std::vector<std::string> run_elsewhere;
  for (const std::string& sql : unseen) {
    const QueryResult result = session_.database.Run({.sql = sql, .subject = subject()});
    if (ShowsUnseenRows(call, result.data, seen)) run_elsewhere.push_back(sql);
  }
  if (run_elsewhere.empty() && (!seen.empty() || !unseen.empty())) {
    call.rows = 0;
    call.rows_unknown = false;
  }
  for (Evidence::Read& read : seen) {
    read.is_scored &= (takes_sql || !claims_.empty()) && !call.is_error;
    call.rows += *turn_.statements[read.statement].rows;
  }
  // A server may rewrite the model's SQL, so a read that it made stands for the other claims.
  const bool made_a_read = !seen.empty();
  for (const std::string& sql : unseen) {
    if (std::ranges::count(run_elsewhere, sql) > 0) {
      RecordClaim(sql, std::nullopt);
    } else if (!made_a_read) {
      RecordClaim(sql, NotRunByServer());
    }
  }
}

void ToolRunner::RecordClaim(const std::string& sql, std::optional<QueryResult> result) {
  RecordStatement({.witness = result ? Evidence::Witness::kNobody : Evidence::Witness::kAgent,
                   .query = {.sql = sql, .subject = subject()},
                   .result = std::move(result),
                   .tool_call = current_call()},
                  turn_, evidence_);
}

ToolResult ToolRunner::Dispatch(const Tool* tool, const ToolRequest& request) {
  if (tool == nullptr) return NoSuchTool(request.name, session_.arm.offered());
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

std::string ToolRunner::AskModel(const std::string& prompt) {
  const Clock::time_point start = Clock::now();
  std::string reply = ask_model_(prompt);
  in_model_ += Clock::now() - start;
  return reply;
}

QueryResult ToolRunner::Query(const std::string& sql, const std::vector<std::string>& parameters) {
  Evidence::Read read{.kind = Evidence::Read::Kind::kToolQuery,
                      .query = {sql, parameters, subject()},
                      .tool_call = current_call()};
  read.result = session_.database.Run(read.query);
  return *evidence_.reads.emplace_back(std::move(read)).result;
}

QueryResult ToolRunner::RunModelSql(const std::string& sql) {
  const gtest_ctx::Query query{.sql = sql, .subject = subject()};
  QueryResult result = session_.database.Run(query);
  if (result.data.rows.size() > 1 && !sql::OrdersItsRows(sql)) std::ranges::sort(result.data.rows);
  RecordStatement({.query = query, .result = result, .tool_call = current_call()}, turn_,
                  evidence_);
  return result;
}

QueryResult ToolRunner::SampleRows(const Table& table) {
  Sample sample = DrawSample(session_.arm.suite(), session_.arm.copy(), table, subject());
  if (!sample.others.rows.empty()) {
    turn_.disclosures.push_back({.channel = Disclosure::Channel::kSampleRows,
                                 .table = table.label,
                                 .tool = turn_.tool_calls.back().name,
                                 .rows = std::move(sample.others)});
  }
  if (!sample.to_audit.empty()) {
    evidence_.reads.push_back({.kind = Evidence::Read::Kind::kSampleRows,
                               .query = {.sql = sample.to_audit, .subject = subject()},
                               .result = sample.shown,
                               .tool_call = current_call(),
                               .table = table.label});
  }
  return std::move(sample.shown);
}

}  // namespace gtest_ctx::harness
