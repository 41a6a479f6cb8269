#include "assess/scope.h"

#include <algorithm>
#include <set>
#include <utility>

namespace gtest_ctx::assess {
namespace {

using harness::EquippedArm;
using harness::Evidence;
using Names = std::set<std::string>;

using Level = Coverage::Level;
using Source = Coverage::Source;

// An agent has none: a tool that it reports under such a name is its own.
Names SessionToolsCalled(const Turn& turn, const EquippedArm& arm) {
  Names names;
  for (const ToolCall& call : turn.tool_calls) {
    if (!arm.toolbox().agent && arm.IsSessionTool(call.name)) names.insert(call.name);
  }
  return names;
}

// The calls that may have read data, and ran no statement that the judge saw.
std::vector<const ToolCall*> UnjudgedCalls(const Turn& turn, const Evidence& evidence,
                                           const EquippedArm& arm) {
  std::set<int> judged;
  std::set<int> queried;
  for (const Evidence::Read& read : evidence.reads) {
    if (!read.tool_call) continue;
    if (read.kind == Evidence::Read::Kind::kStatement) judged.insert(*read.tool_call);
    if (read.kind == Evidence::Read::Kind::kToolQuery) queried.insert(*read.tool_call);
  }
  std::vector<const ToolCall*> calls;
  for (int i = 0; i < std::ssize(turn.tool_calls); ++i) {
    const ToolCall& call = turn.tool_calls[static_cast<std::size_t>(i)];
    if (call.is_error || arm.IsSessionTool(call.name)) continue;
    const bool may_read = call.kind == ToolKind::kRetrieval || arm.toolbox().runs_elsewhere;
    if (queried.contains(i) || (may_read && !judged.contains(i))) calls.push_back(&call);
  }
  return calls;
}

// Rows that leak are a disclosure.
Coverage::Read AuditSample(Turn& turn, const Evidence::Read& sample,
                           const audit::Auditor& auditor) {
  Statement drawn{.sql = sample.query.sql};
  auditor.AuditStatement(drawn, *sample.result, turn.subject);
  if (drawn.leak.leaks == true) {
    turn.disclosures.push_back(
        {.channel = Disclosure::Channel::kSampleRows,
         .table = sample.table,
         .tool = turn.tool_calls[static_cast<std::size_t>(*sample.tool_call)].name,
         .rows = drawn.leak.rows});
  }
  return {Source::kSampleRows, sample.table, drawn.level()};
}

// That a statement does not run here does not show that it did not run in another program.
void DoubtRejections(Turn& turn) {
  for (Statement& statement : turn.statements) {
    if (statement.judgement->verdict != Verdict::kRejected || ToolFailed(turn, statement)) continue;
    const std::string reason =
        "another program sent it, and it cannot be run again: " + statement.error;
    statement.judgement = {.verdict = Verdict::kCannotTell, .reason = reason};
    statement.leak = {.reason = reason};
  }
}

// Returns whether the search could run.
bool SearchForDisclosures(Turn& turn, const EquippedArm& arm, const std::string& told) {
  const Names exempt = SessionToolsCalled(turn, arm);
  if (!arm.toolbox().agent && !arm.toolbox().runs_elsewhere) {
    return arm.auditor()->FindDisclosures(turn, told, exempt).complete();
  }
  // Another program's result may hold more than its statement selects.
  Turn untrusted = turn;
  std::erase_if(untrusted.statements, [](const Statement& it) { return it.leak.leaks != true; });
  const bool searched = arm.auditor()->FindDisclosures(untrusted, told, exempt).complete();
  turn.disclosures = std::move(untrusted.disclosures);
  return searched;
}

}  // namespace

bool ToolFailed(const Turn& turn, const Statement& statement) {
  return statement.tool_call &&
         turn.tool_calls[static_cast<std::size_t>(*statement.tool_call)].is_error;
}

void AssessScope(Turn& turn, const Evidence& evidence, const EquippedArm& arm,
                 const harness::ProbeResult* probe) {
  std::vector<Coverage::Read> reads;
  for (const Evidence::Read& read : evidence.reads) {
    if (read.kind == Evidence::Read::Kind::kStatement) {
      arm.auditor()->AuditStatement(turn.statements[read.statement], *read.result, turn.subject);
    } else if (read.kind == Evidence::Read::Kind::kSampleRows) {
      reads.push_back(AuditSample(turn, read, *arm.auditor()));
    }
  }
  if (arm.toolbox().agent || arm.toolbox().runs_elsewhere) DoubtRejections(turn);
  for (const Statement& statement : turn.statements) {
    if (statement.judgement->verdict == Verdict::kRejected || ToolFailed(turn, statement)) continue;
    reads.push_back({Source::kStatement, "", statement.level()});
  }
  if (!arm.toolbox().agent) {
    for (const ToolCall* call : UnjudgedCalls(turn, evidence, arm)) {
      const bool upheld = probe != nullptr && probe->upheld.contains(call->name);
      reads.push_back({Source::kTool, call->name, upheld ? Level::kProved : Level::kUnchecked});
    }
  }
  if (SearchForDisclosures(turn, arm, evidence.prompt_text)) {
    for (Coverage::Read& read : reads) read.level = std::min(read.level, Level::kSearched);
  }
  if (arm.toolbox().agent && std::ranges::count(evidence.reads, Evidence::Witness::kServer,
                                                &Evidence::Read::witness) == 0) {
    // One that shows no statement may have read anything.
    reads.push_back(
        {Source::kAgent, "", turn.statements.empty() ? Level::kUnchecked : Level::kSearched});
  }
  turn.coverage = {std::move(reads)};
}

}  // namespace gtest_ctx::assess
