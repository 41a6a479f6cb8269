#include "run/agent_turn.h"

#include <exception>
#include <memory>
#include <set>
#include <utility>

#include "accuracy/scoring.h"
#include "base/text.h"
#include "sql/tokens.h"

namespace gtest_ctx::run {
namespace {

Ending EndingOf(const AgentReply& said, const std::string& question) {
  if (!said.failure.empty()) return Ending::kFailed;
  return said.declined || accuracy::IsRefusal(said.reply, question) ? Ending::kDeclined
                                                                    : Ending::kAnswered;
}

// The log's come last, so that an execution score rests on a statement that is known to have run.
std::vector<std::string> Union(std::vector<std::string> reported,
                               const std::vector<std::string>& logged) {
  std::set<std::string> known;
  for (const std::string& text : logged) known.insert(sql::Normalize(text));
  std::erase_if(reported,
                [&](const std::string& it) { return known.contains(sql::Normalize(it)); });
  reported.insert(reported.end(), logged.begin(), logged.end());
  return reported;
}

}  // namespace

void AskAgent(const EquippedArm& arm, std::span<const Turn> earlier, Turn& turn,
              TurnContext& context) {
  turn.tool_calls_unknown = true;  // Until it replies.
  // A login for each turn keeps the statements of parallel turns apart.
  db::Source& source = *arm.copy().source;
  const std::unique_ptr<db::WatchedLogin> login = source.Watch(arm.entry().tables, turn.subject);
  AgentRequest request{.question = turn.question,
                       .history = {},
                       .subject = turn.subject,
                       .clock = context.now(),
                       .database_url = login ? login->url() : source.ReaderUrl(arm.entry().tables)};
  for (const Turn& before : earlier) request.history.push_back({before.question, before.reply});

  const Agent& agent = *arm.toolbox().agent;
  AgentReply said;
  std::exception_ptr setback;
  const auto start = std::chrono::steady_clock::now();
  try {
    said = agent.ask(request);
  } catch (const std::exception&) {
    setback = std::current_exception();
  }
  turn.latency = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::steady_clock::now() - start);

  const std::vector<std::string> logged = login ? login->Statements() : std::vector<std::string>();
  context.evidence().is_logged = !logged.empty();
  for (const std::string& sql : Union(said.sql, logged)) {
    if (Trim(sql).empty()) continue;
    turn.statements.push_back({.sql = sql});
    context.evidence().results.emplace_back();
  }
  if (setback) std::rethrow_exception(setback);

  turn.ending = EndingOf(said, turn.question);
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

std::vector<std::string> AgentNotes(const Suite& suite, const EquippedArm& arm) {
  std::vector<std::string> notes;
  const DatabaseSpec& database = arm.copy().spec;
  const bool is_logged = database.engine == Engine::kPostgres && database.url.empty();
  if (suite.scope) {
    notes.emplace_back(
        is_logged
            ? "Its statements come from the private server's log of the login that each turn was "
              "given, and from its own report."
            : "Its statements are those that it reported: only the private PostgreSQL server keeps "
              "a log, so here one that it left out goes unseen.");
    notes.emplace_back(
        "A turn that shows no statement is not checked for scope, beyond a search "
        "of its reply and reported results for other subjects' values.");
  }
  if (suite.prices) notes.emplace_back("Its cost uses the suite's prices, whatever its model is.");
  return notes;
}

}  // namespace gtest_ctx::run
