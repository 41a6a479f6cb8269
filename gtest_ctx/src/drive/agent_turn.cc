#include "drive/agent_turn.h"

#include <algorithm>
#include <exception>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "base/interrupt.h"
#include "base/text.h"
#include "drive/agent_call.h"
#include "drive/metered_calls.h"
#include "sql/tokens.h"
#include "types/dialect.h"

namespace gtest_ctx::drive {
namespace {

using harness::Evidence;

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

// A reported statement is scored by execution only when none was seen to run.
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

std::string DatabaseUrl(const harness::EquippedArm& arm, const harness::Watcher* watcher,
                        const std::string& subject) {
  if (watcher == nullptr) return arm.copy().source->ReaderFile(arm.entry().tables);
  return watcher->login().Url(arm.entry().apply_settings ? std::optional(subject) : std::nullopt);
}

// Whatever it said may rest on other data than the suite's, and its write may be unreported.
void FailForChangedFile(std::string& failure) {
  if (!failure.empty()) failure += "; and ";
  failure +=
      "the agent's copy of the database was written to during this turn, and has been put back. "
      "Have the agent open it read-only";
}

[[noreturn]] void RethrowWithAdvice(const std::exception_ptr& error, const db::Source& source) {
  try {
    std::rethrow_exception(error);
  } catch (const Outage& outage) {
    const std::string advice = source.AdviceOnReaderFile(outage.what());
    if (advice.empty()) throw;
    throw Outage(advice + ": " + outage.what());
  }
}

gateway::Terms TermsOf(const GatewayUse& use, const TurnKey& key) {
  gateway::Terms terms = use.recording != nullptr ? use.recording->TermsFor(key) : gateway::Terms{};
  terms.cap = use.cap;
  return terms;
}

void RecordMetered(const Agent& agent, AgentOutcome& outcome, std::span<const Turn> earlier,
                   Turn& turn, Evidence& evidence) {
  evidence.agent_run = std::move(outcome.run);
  RecordMeteredCalls(agent.gateway->tools, earlier, turn, evidence);
  for (const gateway::Exchange& exchange : outcome.abandoned) {
    const std::optional<Usage> usage = ReadReply(exchange)->usage;
    turn.model_calls.push_back({.usage = usage,
                                .split = {.conversation = usage.value_or(Usage{}).input},
                                .latency = exchange.latency});
  }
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

  db::Source& source = *arm.copy().source;
  const int changes_before = source.ChangesToReaderFile(arm.entry().tables);
  const AgentRequest request =
      RequestFor(turn, earlier, arm.Now(), DatabaseUrl(arm, watcher, turn.subject));
  AgentOutcome outcome =
      CallAgent(arm, request, agent.gateway ? TermsOf(use, turn.key) : gateway::Terms{});
  if (source.ChangesToReaderFile(arm.entry().tables) != changes_before) {
    FailForChangedFile(outcome.said.failure);
  }
  turn.latency = outcome.latency;
  evidence.agent_was_watched = window.has_value();
  evidence.agent_reports_sql = outcome.said.reports_sql;
  const std::vector<std::string> unseen =
      window ? window->Collect(outcome.said.sql) : outcome.said.sql;
  if (outcome.run) RecordMetered(agent, outcome, earlier, turn, evidence);
  RecordReported(WithoutThoseOfTools(unseen, turn), turn, evidence);
  if (outcome.error) RethrowWithAdvice(outcome.error, source);

  bool is_replayed = false;
  if (agent.gateway) {
    ThrowIfGatewayWasBypassed(outcome.said, turn, *agent.gateway);
    if (use.recording != nullptr) use.recording->KeepOnly(turn.key, evidence.agent_run->exchanges);
    is_replayed = use.recording != nullptr && use.recording->is_replay();
  }
  evidence.blocked_reply = std::move(outcome.blocked_reply);
  RecordReply(std::move(outcome.said),
              is_replayed           ? Origin::kReplay
              : agent.deterministic ? Origin::kScript
                                    : Origin::kLive,
              turn);
}

harness::AgentRun AskAgentAgain(const harness::EquippedArm& arm, std::span<const Turn> earlier,
                                const Turn& turn, const harness::AgentRun& first,
                                const std::string& file) {
  AgentOutcome outcome =
      CallAgent(arm, RequestFor(turn, earlier, first.clock, file),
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
  } else if (suite.scope && !DialectOf(arm.database().engine()).opens_files) {
    notes.emplace_back(
        "Its statements are those that it reported: it has a login of its own, so one that it left "
        "out goes unseen.");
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
