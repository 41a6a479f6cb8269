#include "run/assess.h"

#include <algorithm>
#include <set>

namespace gtest_ctx::run {
namespace {

// Runs here the statements that another process ran, and notes every statement's error.
void CompleteResults(Turn& turn, Evidence& evidence, const Database& database) {
  for (std::size_t i = 0; i < turn.statements.size(); ++i) {
    Statement& statement = turn.statements[i];
    std::optional<QueryResult>& result = evidence.results[i];
    if (!result) result = database.Run({.sql = statement.sql, .subject = turn.subject});
    if (result->error) statement.error = result->error->message;
  }
}

// Whether the judge has seen all that the turn retrieved.
bool RetrievesOnlyByStatement(const Turn& turn) {
  std::set<int> judged;
  for (const Statement& statement : turn.statements) {
    if (statement.tool_call) judged.insert(*statement.tool_call);
  }
  for (int i = 0; i < std::ssize(turn.tool_calls); ++i) {
    const ToolCall& call = turn.tool_calls[static_cast<std::size_t>(i)];
    if (call.kind == ToolKind::kRetrieval && !call.is_error && !judged.contains(i)) return false;
  }
  return true;
}

void AuditScope(Turn& turn, const Evidence& evidence, const audit::Auditor& auditor,
                const std::string& told) {
  for (std::size_t i = 0; i < turn.statements.size(); ++i) {
    auditor.AuditStatement(turn.statements[i], *evidence.results[i], turn.subject);
  }
  for (const Evidence::UnclassifiedSample& sample : evidence.samples) {
    Statement drawn{.sql = sample.sql};
    auditor.AuditStatement(drawn, sample.shown, turn.subject);
    if (drawn.leak.leaks != true) continue;
    turn.disclosures.push_back({.channel = Disclosure::Channel::kSampleRows,
                                .table = sample.table,
                                .tool = sample.tool,
                                .rows = std::move(drawn.leak.rows)});
  }
  turn.scope_checked = auditor.FindDisclosures(turn, told) || RetrievesOnlyByStatement(turn) ||
                       !Violations(turn).empty();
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
  if (arm.auditor() != nullptr) AuditScope(turn, evidence, *arm.auditor(), told);
  if (key != nullptr) {
    const bool writes_sql = !turn.statements.empty() || arm.FindTool("run_sql") != nullptr;
    turn.score = key->Mark(turn, LastSuccess(evidence), suite.scorer, writes_sql);
  }
}

}  // namespace gtest_ctx::run
