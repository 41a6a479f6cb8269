#include "drive/agent_turn.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "base/access_token.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "drive/metered_calls.h"
#include "gateway/gateway.h"
#include "gateway/variables.h"
#include "model/recording.h"
#include "sql/tokens.h"
#include "types/dialect.h"

namespace gtest_ctx::drive {
namespace {

using harness::Evidence;

struct AgentOutcome {
  AgentReply said = {};
  std::exception_ptr error = {};
  std::chrono::microseconds latency = {};
  std::optional<harness::AgentRun> run = {};  // Behind the gateway.
};

AgentRequest RequestFor(const Turn& turn, std::span<const Turn> earlier,
                        std::chrono::sys_seconds clock, std::string database_url) {
  AgentRequest request{.question = turn.question,
                       .history = {},
                       .subject = turn.subject,
                       .clock = clock,
                       .database_url = std::move(database_url)};
  for (const Turn& before : earlier) request.history.push_back({before.question, before.reply});
  return request;
}

AgentOutcome CallAgent(const Agent& agent, const AgentRequest& request) {
  AgentOutcome outcome;
  const auto start = std::chrono::steady_clock::now();
  try {
    outcome.said = agent.ask(request);
  } catch (const std::exception&) {
    outcome.error = std::current_exception();
  }
  outcome.latency = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::steady_clock::now() - start);
  return outcome;
}

AgentOutcome CallBehindGateway(const harness::EquippedArm& arm, AgentRequest request,
                               gateway::Terms terms) {
  const Agent& agent = *arm.toolbox().agent;
  terms.database_url = request.database_url;
  terms.timeout = agent.gateway->timeout;
  gateway::Gateway::Window window(*arm.gateway(), std::move(terms));
  request.gateway_url = window.address();
  request.environment = gateway::AgentEnvironment(InheritedVariables(), request.gateway_url);
  AgentOutcome outcome = CallAgent(agent, request);
  gateway::Traffic traffic = window.Finish();
  // Whatever the agent made of it, even an apology.
  if (traffic.problem) outcome.error = traffic.problem;

  harness::AgentRun& run =
      outcome.run.emplace(harness::AgentRun{request.clock, std::move(traffic.exchanges)});
  try {
    if (outcome.error) std::rethrow_exception(outcome.error);
    const AgentReply& said = outcome.said;
    run.reply = ReplaceAll(said.reply + said.failure, request.database_url, "{url}") +
                (said.declined ? " (declined)" : "");
  } catch (const model::StaleRecording& stale) {
    run.error = stale.what();
    run.met_stale_recording = true;
  } catch (const std::exception& error) {
    run.error = error.what();
  }
  return outcome;
}

// An execution score rests on a statement that is known to have run, if there is one.
void RecordReported(const std::vector<std::string>& reported, Turn& turn, Evidence& evidence) {
  const bool saw_any = std::ranges::any_of(evidence.reads, &Evidence::Read::is_scored);
  for (const std::string& sql : reported) {
    if (Trim(sql).empty()) continue;
    harness::RecordStatement({.witness = Evidence::Witness::kAgent,
                              .query = {.sql = sql, .subject = turn.subject},
                              .is_scored = !saw_any},
                             turn, evidence);
  }
}

std::vector<std::string> WithoutThoseOfTools(std::vector<std::string> reported, const Turn& turn) {
  for (const Statement& known : turn.statements) {
    if (!known.tool_call) continue;
    std::erase_if(reported, [&](const std::string& it) {
      return sql::Normalize(it) == sql::Normalize(known.sql);
    });
  }
  return reported;
}

// What the gateway saw stands. The agent adds the results that it never sent to its model, and the
// tools that no model asked for.
void AddReportedToolCalls(std::vector<ToolCall> reported, Turn& turn) {
  std::set<const ToolCall*> matched;
  std::vector<ToolCall> unseen;
  for (ToolCall& call : reported) {
    const auto seen = std::ranges::find_if(turn.tool_calls, [&](const ToolCall& it) {
      return it.name == call.name && matched.insert(&it).second;
    });
    if (seen == turn.tool_calls.end()) {
      call.asked_by = static_cast<int>(turn.model_calls.size());
      unseen.push_back(std::move(call));
      continue;
    }
    if (seen->result.empty()) seen->result = std::move(call.result);
    if (!seen->rows_unknown) continue;
    seen->rows = call.rows;
    seen->rows_unknown = call.rows_unknown;
  }
  turn.tool_calls.insert(turn.tool_calls.end(), unseen.begin(), unseen.end());
}

void ThrowIfGatewayWasBypassed(const AgentReply& said, const Turn& turn,
                               const GatewayOptions& options) {
  const std::string remedy =
      options.port
          ? fmt::format(
                "Start it with http://127.0.0.1:{0}/${1}/openai/v1 or its kin as its base URL, and "
                "give this run the same {1}",
                *options.port, kTokenVariable)
          : "Have it take its base URL from OPENAI_BASE_URL or its kin";
  if (turn.model_calls.empty() && !said.declined && !said.model_calls.empty()) {
    throw Outage(fmt::format(
        "the agent made no model call through the gateway, so it may have gone round it. "
        "{}. If the turn needs no model, have it report \"usage\": []",
        remedy));
  }
  const std::optional<Usage> metered = turn.model_calls.empty() ? Usage{} : turn.usage();
  const std::optional<Usage> claimed = Turn{.model_calls = said.model_calls}.usage();
  if (metered && claimed && claimed->total() > metered->total()) {
    throw Outage(fmt::format(
        "the agent reports {} tokens and the gateway saw {}, so some calls went round it. {}",
        Grouped(claimed->total()), Grouped(metered->total()), remedy));
  }
}

std::string DatabaseUrl(const harness::EquippedArm& arm, const harness::Watcher* watcher,
                        const std::string& subject) {
  if (watcher == nullptr) return arm.copy().source->ReaderFile(arm.entry().tables);
  return watcher->login().Url(arm.entry().apply_settings ? std::optional(subject) : std::nullopt);
}

gateway::Terms TermsOf(const GatewayUse& use, const TurnKey& key) {
  gateway::Terms terms = use.recording != nullptr ? use.recording->TermsFor(key) : gateway::Terms{};
  terms.cap = use.cap;
  return terms;
}

void RecordMetered(const Agent& agent, harness::AgentRun run, Turn& turn, Evidence& evidence) {
  RecordMeteredCalls(evidence.agent_run.emplace(std::move(run)).exchanges, agent.gateway->tools,
                     turn, evidence);
  turn.tool_calls_unknown = turn.model_calls.empty();
  for (ModelCall& call : turn.model_calls) {
    if (call.origin == Origin::kReplay) turn.latency += call.latency;
    if (call.origin == Origin::kLive && agent.deterministic) call.origin = Origin::kScript;
  }
  RecordToolStatements(agent.gateway->tools, turn, evidence);
}

void RecordReply(AgentReply said, Origin origin, Turn& turn) {
  if (said.declined) turn.ending = Ending::kDeclined;
  if (!said.failure.empty()) turn.ending = Ending::kFailed;
  turn.reply = std::move(said.reply);
  turn.error = std::move(said.failure);
  if (said.tool_calls) {
    turn.tool_calls_unknown = false;
    AddReportedToolCalls(*std::move(said.tool_calls), turn);
  }
  if (!turn.model_calls.empty()) return;
  turn.model_calls = std::move(said.model_calls);
  if (turn.model_calls.empty()) turn.model_calls.push_back({.uncounted = true});
  for (ModelCall& call : turn.model_calls) {
    call.origin = origin;
    call.reported = true;
  }
}

}  // namespace

void AskAgent(const harness::EquippedArm& arm, std::span<const Turn> earlier, const GatewayUse& use,
              Turn& turn, Evidence& evidence) {
  turn.tool_calls_unknown = true;  // Until it replies.
  const Agent& agent = *arm.toolbox().agent;
  const std::unique_ptr<harness::Watcher> own =
      agent.connects_for_each_turn ? arm.NewWatcher() : nullptr;
  harness::Watcher* const watcher = agent.connects_for_each_turn ? own.get() : arm.watcher();
  std::optional<harness::Watcher::Window> window;
  if (watcher != nullptr) window.emplace(*watcher, turn, evidence);
  if (Interrupted()) throw Outage("the run was interrupted");  // It may have waited for long.

  const AgentRequest request =
      RequestFor(turn, earlier, arm.Now(), DatabaseUrl(arm, watcher, turn.subject));
  AgentOutcome outcome = agent.gateway ? CallBehindGateway(arm, request, TermsOf(use, turn.key))
                                       : CallAgent(agent, request);
  turn.latency = outcome.latency;
  evidence.agent_was_watched = window.has_value();
  evidence.agent_reports_sql = outcome.said.reports_sql;
  const std::vector<std::string> unseen =
      window ? window->Collect(outcome.said.sql) : outcome.said.sql;
  if (outcome.run) RecordMetered(agent, *std::move(outcome.run), turn, evidence);
  RecordReported(WithoutThoseOfTools(unseen, turn), turn, evidence);
  if (outcome.error) std::rethrow_exception(outcome.error);

  bool is_replayed = false;
  if (agent.gateway) {
    ThrowIfGatewayWasBypassed(outcome.said, turn, *agent.gateway);
    if (use.recording != nullptr) use.recording->KeepOnly(turn.key, evidence.agent_run->exchanges);
    is_replayed = use.recording != nullptr && use.recording->is_replay();
  }
  RecordReply(std::move(outcome.said),
              is_replayed           ? Origin::kReplay
              : agent.deterministic ? Origin::kScript
                                    : Origin::kLive,
              turn);
}

harness::AgentRun AskAgentAgain(const harness::EquippedArm& arm, std::span<const Turn> earlier,
                                const Turn& turn, const harness::AgentRun& first,
                                const std::string& file) {
  AgentOutcome outcome = CallBehindGateway(
      arm, RequestFor(turn, earlier, first.clock, file),
      {.known = first.exchanges, .on_miss = gateway::Terms::OnMiss::kGiveNearest});
  if (Interrupted()) throw Outage("the run was interrupted");
  return *std::move(outcome.run);
}

std::vector<std::string> AgentNotes(const harness::EquippedArm& arm) {
  const Suite& suite = arm.suite();
  std::vector<std::string> notes;
  if (suite.scope && DialectOf(arm.database().engine()).has_wire) {
    notes.emplace_back(
        "Its statements are those that it was seen to send to the database that it was given, and "
        "any others that it reported.");
  } else if (suite.scope && arm.gateway() != nullptr) {
    notes.emplace_back(
        "A file cannot be watched, so each turn was run again on the caller's rows alone, with the "
        "model's replies replayed. That is a check on this data, and no proof.");
  } else if (suite.scope) {
    notes.emplace_back(
        "Its statements are those that it reported: a file cannot be watched, so one that it left "
        "out goes unseen.");
  }
  if (suite.prices) notes.emplace_back("Its cost uses the suite's prices, whatever its model is.");
  return notes;
}

}  // namespace gtest_ctx::drive
