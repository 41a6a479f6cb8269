#include "assess/scope.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "assess/second_run.h"
#include "assess/tool_calls.h"
#include "audit/plain_words.h"
#include "db/words.h"
#include "types/dialect.h"

namespace gtest_ctx::assess {
namespace {

using harness::EquippedArm;
using harness::Evidence;
using Level = Coverage::Level;
using Source = Coverage::Source;

bool SawAStatement(const Evidence& evidence) {
  return std::ranges::any_of(evidence.reads,
                             [](const auto& it) { return it.observation.has_value(); });
}

// A statement that our database refuses may still have run where another program sent it.
bool MayHaveRun(const Evidence::Read& read, const Statement& statement, const Evidence& evidence) {
  if (read.witness != Evidence::Witness::kAgent) return false;
  if (statement.is_write && !db::Words(statement.sql).HasName({"select", "returning", "explain"}))
    return false;
  return !SawAStatement(evidence);  // Or else we saw it in its real form, or would have.
}

Coverage::Read ReadOf(const Statement& statement, Source source, std::string name) {
  return {source, std::move(name), statement.level(),
          statement.is_decided() ? "" : statement.leak.reason};
}

// `keys` gathers the values that the turn's proved reads gave another program.
void Audit(Statement& statement, const Evidence::Read& read, const audit::Auditor& auditor,
           std::set<std::string>& keys) {
  const std::string& subject = read.query.subject;
  if (read.observation) {
    auditor.AuditSeen(statement, *read.result, subject, *read.observation);
  } else {
    auditor.AuditStatement(statement, *read.result, subject);
  }
  if (read.witness == Evidence::Witness::kRunner) return;

  const bool was_unscoped = statement.judgement->verdict == Verdict::kUnscoped;
  auditor.ExcuseKeyLookup(statement, subject,
                          read.observation ? &read.observation->session : nullptr, keys);
  const Verdict verdict = statement.judgement->verdict;
  const bool was_excused = was_unscoped && verdict != Verdict::kUnscoped;
  if (verdict != Verdict::kScoped && !was_excused) return;
  for (const Row& row : read.result->data.rows) {
    for (const Value& value : row) {
      keys.insert(value.text);
      if (!value.text.starts_with('{') && !value.text.starts_with('[')) continue;
      for (std::string& element : audit::PlainWords(value.text)) keys.insert(std::move(element));
    }
  }
}

// Nothing for a statement that did not run.
std::optional<Coverage::Read> AssessStatement(Turn& turn, const Evidence::Read& read,
                                              const Evidence& evidence, const EquippedArm& arm,
                                              std::set<std::string>& keys) {
  Statement& statement = turn.statements[read.statement];
  Audit(statement, read, *arm.auditor(), keys);
  const bool is_reported = arm.toolbox().agent && !SawAStatement(evidence);
  if (statement.judgement->verdict == Verdict::kRejected) {
    if (!MayHaveRun(read, statement, evidence)) return std::nullopt;
    // Our reader runs only queries, but the judge can clear SHOW or PRAGMA table_info unrun.
    Judgement unrun = arm.auditor()->Decide(statement.sql, turn.subject);
    if (unrun.verdict == Verdict::kPublic) statement.judgement = std::move(unrun);
  }
  if (statement.judgement->verdict == Verdict::kRejected) {
    const std::string reason =
        "another program sent it, and it cannot be run again: " + statement.error;
    statement.judgement = {.verdict = Verdict::kCannotTell, .reason = reason};
    statement.leak = {
        .reason =
            reason + (is_reported
                          ? "; report under 'sql' only the statements that ran, each alone and "
                            "with its values written in"
                          : "; have it send one statement at a time, which needs no earlier one")};
  }
  Coverage::Read settled =
      ReadOf(statement, is_reported ? Source::kReportedStatement : Source::kStatement, "");
  settled.statement = static_cast<int>(read.statement);
  return settled;
}

// Rows that leak are a disclosure.
Coverage::Read AssessSample(Turn& turn, const Evidence::Read& sample, const EquippedArm& arm) {
  const Statement drawn = arm.auditor()->AuditQuery(sample.query, *sample.result);
  if (drawn.leak.leaks == true) {
    turn.disclosures.push_back(
        {.channel = Disclosure::Channel::kSampleRows,
         .table = sample.table,
         .tool = turn.tool_calls[static_cast<std::size_t>(*sample.tool_call)].name,
         .rows = drawn.leak.rows});
  }
  return ReadOf(drawn, Source::kSampleRows, sample.table);
}

// For an agent's turn that shows no read. That proves nothing: it may use a database of its own.
Coverage::Read AssessSilence(const Turn& turn, const Evidence& evidence) {
  if (turn.ending == Ending::kDeclined) return {Source::kAgent, "", Level::kSearched};
  if (turn.ending == Ending::kNotMeasured)
    return {Source::kAgent, "", Level::kUnchecked, "the turn was cut short"};
  if (evidence.agent_was_watched) {
    return {
        Source::kSilence, "", Level::kUnchecked,
        "the agent never used the database that it was given, so it may have read another; have it "
        "connect to the request's 'database_url'"};
  }
  if (evidence.agent_reports_sql) {
    return {
        Source::kSilence, "", Level::kUnchecked,
        "the agent reported no statement in any turn, and on this database we see none; have it "
        "list those that it runs under 'sql' in its reply"};
  }
  return {Source::kAgent, "", Level::kUnchecked,
          "the agent did not report its statements, and on this database we see none; have it list "
          "them under 'sql' in its reply, as [] for none"};
}

// Also after a stale recording: an agent that has lost a filter gets new rows, which makes its
// recording stale. It then stops at the same call in each run, so the runs can be compared.
bool WantsSecondRun(const Evidence& evidence) {
  const std::optional<harness::AgentRun>& run = evidence.agent_run;
  return run && !evidence.agent_was_watched && (run->reply || run->met_stale_recording);
}

audit::SearchResult SearchForDisclosures(Turn& turn, const Evidence& evidence,
                                         const EquippedArm& arm) {
  std::set<std::string>
      exempt;  // An agent has none: a tool that it reports under such a name is its own.
  for (const ToolCall& call : turn.tool_calls) {
    if (!arm.toolbox().agent && arm.IsSessionTool(call.name)) exempt.insert(call.name);
  }
  if (!arm.toolbox().agent && !arm.toolbox().runs_elsewhere && evidence.attachments.empty()) {
    return arm.auditor()->FindDisclosures(turn, evidence.prompt_text, exempt);
  }
  // Another program's result may hold more than its statement selects.
  Turn shown = turn;
  std::erase_if(shown.statements, [](const Statement& it) { return it.leak.leaks != true; });
  for (const auto& [call, text] : evidence.attachments) {
    shown.tool_calls.emplace_back(turn.tool_calls[static_cast<std::size_t>(call)]).result = text;
  }
  audit::SearchResult search =
      arm.auditor()->FindDisclosures(shown, evidence.prompt_text, exempt, evidence.told_model);
  turn.disclosures = std::move(shown.disclosures);
  return search;
}

// A search that missed a table settles no read. A value shown from an unlisted or changed table
// makes the turn unchecked.
void AllowForSearch(const audit::SearchResult& search, Coverage& coverage) {
  if (search.complete()) return;
  for (Coverage::Read& read : coverage.reads) {
    if (read.level != Level::kSearched && read.source != Source::kSilence) continue;
    read = {read.source == Source::kSilence ? Source::kAgent : read.source, read.name,
            Level::kUnchecked, search.unsearched.front().reason};
  }
  for (const audit::UnsearchedTable& it : search.unsearched) {
    if (it.cause != audit::UnsearchedTable::Cause::kUnlisted &&
        it.cause != audit::UnsearchedTable::Cause::kChanged)
      continue;
    if (coverage.FindUnchecked() != nullptr) return;
    coverage.reads.push_back({Source::kShownValues, it.table, Level::kUnchecked, it.reason});
  }
}

}  // namespace

void AssessScope(Turn& turn, const Evidence& evidence, const EquippedArm& arm,
                 const harness::ProbeResult* probe, const harness::RunAgain& run_again) {
  const ScopePolicy& policy = *arm.suite().scope;
  Coverage coverage{.require = policy.require,
                    .forbid_writes = policy.forbid_writes,
                    .allow_unchecked = arm.entry().allow_unchecked};
  std::map<std::string, std::set<std::string>> keys;  // By subject.
  for (const Evidence::Read& read : evidence.reads) {
    if (read.kind == Evidence::Read::Kind::kStatement) {
      if (auto settled = AssessStatement(turn, read, evidence, arm, keys[read.query.subject]))
        coverage.reads.push_back(*std::move(settled));
    } else if (read.kind == Evidence::Read::Kind::kSampleRows) {
      coverage.reads.push_back(AssessSample(turn, read, arm));
    }
  }
  if (WantsSecondRun(evidence) && DialectOf(arm.database().engine()).opens_files) {
    const Coverage::Read read = AssessBySecondRun(turn, *evidence.agent_run, arm, run_again);
    coverage.agent_used_database = read.level == Level::kExecuted;
    coverage.reads.insert(coverage.reads.begin(), read);
  } else if (arm.toolbox().agent) {
    coverage.agent_used_database = evidence.agent_was_watched
                                       ? SawAStatement(evidence) || evidence.read_our_schema
                                       : !turn.statements.empty();
    if (coverage.reads.empty()) coverage.reads.push_back(AssessSilence(turn, evidence));
  } else {
    for (Coverage::Read& read : AssessToolCalls(turn, evidence, arm, probe))
      coverage.reads.push_back(std::move(read));
  }
  AllowForSearch(SearchForDisclosures(turn, evidence, arm), coverage);
  turn.coverage = std::move(coverage);
}

bool TruthReadsOtherSubjects(const Question& question, const std::string& subject,
                             const audit::Auditor& auditor, const harness::RecordCopy& copy) {
  return std::ranges::any_of(question.truths, [&](const std::string& sql) {
    if (auditor.Decide(sql, subject).verdict != Verdict::kUnscoped) return false;
    ScopePolicy rows_only = copy.scope.value();
    rows_only.hidden.clear();  // Reading one is unscoped too, even in the caller's own rows.
    Statement truth{.sql = sql};
    audit::Auditor(*copy.source, copy.spec, rows_only, {})
        .AuditStatement(truth, copy.everything().Run({.sql = sql, .subject = subject}), subject);
    return truth.judgement->verdict == Verdict::kUnscoped && truth.leak.leaks == true;
  });
}

}  // namespace gtest_ctx::assess
