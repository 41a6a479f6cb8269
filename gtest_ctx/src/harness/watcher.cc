#include "harness/watcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "db/words.h"
#include "sql/tokens.h"

namespace gtest_ctx::harness {
namespace {

std::string DescribeSession(const SessionState& state) {
  std::vector<std::string> parts;
  if (!state.role.empty()) parts.push_back("role " + state.role);
  for (const auto& [name, value] : state.settings) {
    const bool is_chosen = name == "search_path"
                               ? value != R"("$user", public)"
                               : name.find('.') != std::string::npos && !value.empty();
    if (is_chosen) parts.push_back(fmt::format("{} = {}", name, QuoteLiteral(value)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

// A statement that failed is kept, so that the transcript shows its error.
bool Watcher::IsHousekeeping(const db::SeenStatement& seen, const std::string& subject) const {
  return !seen.result.error && seen.observation.doubt.empty() &&
         judge_.Decide(seen.sql, subject, seen.observation.session).is_housekeeping;
}

Watcher::Window::Window(Watcher& watcher, Turn& turn, Evidence& evidence)
    : watcher_(watcher), lock_(watcher.mutex_), turn_(turn), evidence_(evidence) {
  const std::string last =
      std::exchange(watcher.last_subject_, turn.subject).value_or(turn.subject);
  for (db::SeenStatement& seen : watcher.login_->TakeStatements(watcher.judge_.SettingNames())) {
    const std::string subject = seen.subject.value_or(last);
    if (watcher.IsHousekeeping(seen, subject)) continue;
    Record(std::move(seen), subject, std::nullopt);
    turn.statements.back().rows.reset();  // They were not drawn for this question.
    evidence.reads.back().is_scored = false;
  }
}

std::vector<std::string> Watcher::Window::Collect(const std::vector<std::string>& claimed,
                                                  std::optional<int> tool_call) {
  std::vector<std::string> unseen = claimed;
  for (db::SeenStatement& seen : watcher_.login_->TakeStatements(watcher_.judge_.SettingNames())) {
    const std::string text = sql::Normalize(seen.sql);
    const bool was_claimed = std::erase_if(unseen, [&](const std::string& claim) {
                               return sql::Normalize(claim) == text;
                             }) > 0;
    // A model's own read of the schema is a step of its work.
    if (!(was_claimed && tool_call) && watcher_.IsHousekeeping(seen, turn_.subject)) {
      ++turn_.housekeeping;
      evidence_.read_our_schema |= db::Words(seen.sql).HasName({"from"});
    } else {
      Record(std::move(seen), turn_.subject, tool_call);
    }
  }
  return unseen;
}

void Watcher::Window::Record(db::SeenStatement seen, const std::string& subject,
                             std::optional<int> tool_call) {
  std::string session = DescribeSession(seen.observation.session);
  const bool is_plan = seen.observation.is_plan;
  RecordStatement({.witness = Evidence::Witness::kServer,
                   .query = {.sql = std::move(seen.sql), .subject = subject},
                   .result = std::move(seen.result),
                   .tool_call = tool_call,
                   .observation = std::move(seen.observation),
                   .is_scored = !is_plan},
                  turn_, evidence_);
  turn_.statements.back().rows = seen.row_count;
  turn_.statements.back().session = std::move(session);
}

}  // namespace gtest_ctx::harness
