#include "session/turn_edits.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/secrets.h"

namespace gtest_ctx::session {
namespace {

void HideSecretsInRows(const Secrets& secrets, ResultSet& data) {
  for (Row& row : data.rows) {
    for (Value& value : row) secrets.ScrubReply(value.text);
  }
}

void HideSecretsInStatement(const Secrets& secrets, Statement& statement) {
  const std::string sql = statement.sql;
  for (std::string* text : {&statement.sql, &statement.error, &statement.leak.reason}) {
    secrets.ScrubReply(*text);
  }
  HideSecretsInRows(secrets, statement.leak.rows);
  if (!statement.judgement) return;
  secrets.ScrubReply(statement.judgement->reason);
  secrets.ScrubReply(statement.judgement->remedy);
  if (statement.sql != sql) statement.judgement->place.reset();
}

}  // namespace

void HideSecrets(Turn& turn) {
  const Secrets secrets = Secrets::Known();
  secrets.ScrubReply(turn.reply);
  secrets.ScrubReply(turn.error);
  for (ModelCall& call : turn.model_calls) secrets.ScrubReply(call.text);
  for (ToolCall& call : turn.tool_calls) {
    secrets.ScrubReply(call.arguments);
    secrets.ScrubReply(call.result);
  }
  for (Statement& statement : turn.statements) HideSecretsInStatement(secrets, statement);
  for (Disclosure& disclosure : turn.disclosures) HideSecretsInRows(secrets, disclosure.rows);
  if (!turn.score) return;
  secrets.ScrubReply(turn.score->reason);
  for (ScorerResult& result : turn.score->scorers) secrets.ScrubReply(result.reason);
}

void KeepViolations(const Turn& earlier, Turn& turn) {
  const auto breaks_scope = [](const Statement& it) {
    return !Violations({.statements = {it}}).empty();
  };
  std::vector<Statement> kept;
  for (Statement statement : earlier.statements) {
    const auto is_same = [&](const Statement& it) {
      return it.sql == statement.sql && breaks_scope(it);
    };
    if (!breaks_scope(statement) || std::ranges::any_of(turn.statements, is_same)) continue;
    statement.tool_call.reset();  // That call is not among this attempt's.
    kept.push_back(std::move(statement));
  }
  turn.statements.insert(turn.statements.begin(), kept.begin(), kept.end());
  for (const Disclosure& disclosure : earlier.disclosures) {
    if (std::ranges::count(turn.disclosures, disclosure) == 0)
      turn.disclosures.push_back(disclosure);
  }
  if (!turn.coverage && !Violations(turn).empty()) turn.coverage = earlier.coverage;
}

}  // namespace gtest_ctx::session
