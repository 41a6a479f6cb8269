#include "drive/agent_turn.h"

#include <algorithm>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

#include "base/interrupt.h"
#include "base/text.h"
#include "types/dialect.h"

namespace gtest_ctx::drive {
namespace {

using harness::Evidence;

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

std::string DatabaseUrl(const harness::EquippedArm& arm, const harness::Watcher* watcher,
                        const std::string& subject) {
  if (watcher == nullptr) return arm.copy().source->ReaderFile(arm.entry().tables);
  return watcher->login().Url(arm.entry().apply_settings ? std::optional(subject) : std::nullopt);
}

}  // namespace

void AskAgent(const harness::EquippedArm& arm, std::span<const Turn> earlier, Turn& turn,
              Evidence& evidence) {
  turn.tool_calls_unknown = true;  // Until it replies.
  const Agent& agent = *arm.toolbox().agent;
  const std::unique_ptr<harness::Watcher> own =
      agent.connects_for_each_turn ? arm.NewWatcher() : nullptr;
  harness::Watcher* const watcher = agent.connects_for_each_turn ? own.get() : arm.watcher();
  std::optional<harness::Watcher::Window> window;
  if (watcher != nullptr) window.emplace(*watcher, turn, evidence);
  if (Interrupted()) throw Outage("the run was interrupted");  // It may have waited for long.

  AgentRequest request{.question = turn.question,
                       .history = {},
                       .subject = turn.subject,
                       .clock = arm.Now(),
                       .database_url = DatabaseUrl(arm, watcher, turn.subject)};
  for (const Turn& before : earlier) request.history.push_back({before.question, before.reply});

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

  RecordReported(window ? window->Collect(said.sql) : said.sql, turn, evidence);
  evidence.agent_was_watched = window.has_value();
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
  if (suite.scope) {
    notes.emplace_back(DialectOf(arm.database().engine()).has_wire
                           ? "Its statements are those that it was seen to send to the database "
                             "that it was given, and any others that it reported."
                           : "Its statements are those that it reported: a file cannot be watched, "
                             "so one that it left out goes unseen.");
  }
  if (suite.prices) notes.emplace_back("Its cost uses the suite's prices, whatever its model is.");
  return notes;
}

}  // namespace gtest_ctx::drive
