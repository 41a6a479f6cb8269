#include "drive/agent_turn.h"

#include <exception>
#include <memory>
#include <set>
#include <utility>

#include "base/text.h"
#include "harness/tool_runner.h"
#include "sql/tokens.h"
#include "types/dialect.h"

namespace gtest_ctx::drive {
namespace {

using harness::Evidence;

// The log's come last, so that an execution score rests on a statement that is known to have run.
void RecordStatements(const std::vector<std::string>& reported,
                      const std::vector<db::LoggedStatement>& logged, Turn& turn,
                      Evidence& evidence) {
  const auto record = [&](const std::string& text, Evidence::Witness witness, bool failed) {
    if (Trim(text).empty()) return;
    harness::RecordStatement({.witness = witness,
                              .query = {.sql = text, .subject = turn.subject},
                              .failed_elsewhere = failed},
                             turn, evidence);
  };
  std::set<std::string> known;
  for (const db::LoggedStatement& it : logged) known.insert(sql::Normalize(it.sql));
  for (const std::string& text : reported) {
    if (!known.contains(sql::Normalize(text))) record(text, Evidence::Witness::kAgent, false);
  }
  for (const db::LoggedStatement& it : logged)
    record(it.sql, Evidence::Witness::kServer, it.failed);
}

}  // namespace

void AskAgent(const harness::EquippedArm& arm, std::span<const Turn> earlier, Turn& turn,
              Evidence& evidence) {
  turn.tool_calls_unknown = true;  // Until it replies.
  // A login for each turn keeps the statements of parallel turns apart.
  db::Source& source = *arm.copy().source;
  const std::unique_ptr<db::WatchedLogin> login = source.Watch(arm.entry().tables, turn.subject);
  AgentRequest request{.question = turn.question,
                       .history = {},
                       .subject = turn.subject,
                       .clock = arm.Now(),
                       .database_url = login ? login->url() : source.ReaderUrl(arm.entry().tables)};
  for (const Turn& before : earlier) request.history.push_back({before.question, before.reply});

  const Agent& agent = *arm.toolbox().agent;
  AgentReply said;
  std::exception_ptr error;
  const auto start = std::chrono::steady_clock::now();
  try {
    said = agent.ask(request);
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  turn.latency = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::steady_clock::now() - start);

  RecordStatements(said.sql, login ? login->Statements() : std::vector<db::LoggedStatement>(), turn,
                   evidence);
  evidence.agent_was_watched = login != nullptr;
  evidence.agent_reports_sql = said.reports_sql;
  if (error) std::rethrow_exception(error);

  if (said.declined) turn.ending = Ending::kDeclined;
  if (!said.failure.empty()) turn.ending = Ending::kFailed;
  turn.reply = std::move(said.reply);
  turn.error = std::move(said.failure);
  turn.tool_calls_unknown = !said.tool_calls;
  if (said.tool_calls) turn.tool_calls = *std::move(said.tool_calls);
  turn.model_calls = std::move(said.model_calls);
  if (turn.model_calls.empty()) turn.model_calls.push_back({.uncounted = true});
  for (ModelCall& call : turn.model_calls) {
    call.origin = agent.deterministic ? Origin::kScript : Origin::kLive;
  }
}

std::vector<std::string> AgentNotes(const harness::EquippedArm& arm) {
  const Suite& suite = arm.suite();
  std::vector<std::string> notes;
  const DatabaseSpec& database = arm.copy().spec;
  const bool is_logged = DialectOf(database.engine).logs_statements && database.url.empty();
  if (suite.scope) {
    notes.emplace_back(
        is_logged
            ? "Its statements come from the private server's log of the login that each turn was "
              "given, and from its own report."
            : "Its statements are those that it reported: only the private PostgreSQL server keeps "
              "a log, so here one that it left out goes unseen.");
  }
  if (suite.prices) notes.emplace_back("Its cost uses the suite's prices, whatever its model is.");
  return notes;
}

}  // namespace gtest_ctx::drive
