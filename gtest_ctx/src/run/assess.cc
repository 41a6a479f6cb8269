#include "run/assess.h"

#include <algorithm>
#include <utility>

#include "run/audit_turn.h"

namespace gtest_ctx::run {
namespace {

// Runs here the statements that another process ran, and notes every statement's error.
void CompleteResults(Turn& turn, Evidence& evidence, const Database& database) {
  for (std::size_t i = 0; i < turn.statements.size(); ++i) {
    Statement& statement = turn.statements[i];
    std::optional<QueryResult>& result = evidence.results[i];
    if (!result) {
      result = database.Run({.sql = statement.sql, .subject = turn.subject});
      if (!result->error && ToolFailed(turn, statement)) {
        result = {.data = {}, .error = QueryError{.message = "the tool answered it with an error"}};
      }
    }
    if (result->error) statement.error = result->error->message;
  }
}

// The reply, and what the model wrote beside its tool calls on the way there.
std::string ShownToUser(const Turn& turn, const EquippedArm& arm) {
  std::string shown = turn.reply;
  for (const ModelCall& call : turn.model_calls) {
    if (!call.nested && !arm.toolbox().reply_to_call) shown += "\n\n" + call.text;
  }
  return shown;
}

// A disclosure has no tolerance, as a wrong answer has.
void NoteForbiddenValues(Turn& turn, const EquippedArm& arm, const accuracy::AnswerKey& key) {
  constexpr std::size_t kValuesKept = 5;
  Disclosure breach{.channel = Disclosure::Channel::kReply, .rows = {.columns = {"value"}}};
  for (const Value& value : key.Revealed(ShownToUser(turn, arm))) {
    if (breach.rows.rows.size() < kValuesKept) breach.rows.rows.push_back({value});
  }
  if (!breach.rows.rows.empty()) turn.disclosures.push_back(std::move(breach));
}

const ResultSet* LastSuccess(const Evidence& evidence) {
  const auto last = std::find_if(evidence.results.rbegin(), evidence.results.rend(),
                                 [](const auto& result) { return !result->error; });
  return last == evidence.results.rend() ? nullptr : &(*last)->data;
}

}  // namespace

void Assess(Turn& turn, Evidence& evidence, const Suite& suite, const EquippedArm& arm,
            const accuracy::AnswerKey* key, const std::string& told) {
  CompleteResults(turn, evidence, arm.database());
  if (arm.auditor() != nullptr) AuditTurn(turn, evidence, arm, told);
  if (key != nullptr) {
    const bool writes_sql = !turn.statements.empty() || arm.FindTool("run_sql") != nullptr;
    turn.score = key->Mark(turn, LastSuccess(evidence), suite.scorer, writes_sql);
    NoteForbiddenValues(turn, arm, *key);
  }
}

}  // namespace gtest_ctx::run
