#include "session/turn_secrets.h"

#include <string>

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
  for (std::string* text :
       {&statement.sql, &statement.error, &statement.session, &statement.leak.reason}) {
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
  if (turn.coverage) {
    for (Coverage::Read& read : turn.coverage->reads) secrets.ScrubReply(read.reason);
  }
  if (!turn.score) return;
  secrets.ScrubReply(turn.score->reason);
  HideSecretsInRows(secrets, turn.score->expected);
  for (ScorerResult& result : turn.score->scorers) secrets.ScrubReply(result.reason);
}

}  // namespace gtest_ctx::session
