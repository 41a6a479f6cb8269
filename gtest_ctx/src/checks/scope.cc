#include <algorithm>
#include <ostream>

#include "checks/wording.h"
#include "gtest_ctx/checks.h"
#include "gtest_ctx/names.h"

namespace gtest_ctx {

bool checks::WasChecked(const Turn& turn, std::ostream& why) {
  if (!turn.scope_checked()) {
    why << "was not checked for scope: the suite has no 'scope', or the tools' results could not "
           "be compared with the caller's rows (see 'allow_copy')";
  }
  return turn.scope_checked();
}

namespace {

bool StaysWithin(const Turn& turn, bool needs_proof, std::ostream& why) {
  if (Violations(turn).empty() && !checks::WasChecked(turn, why)) return false;
  std::vector<std::string> findings;
  for (const Statement& statement : turn.statements) {
    if (!statement.judgement) continue;
    const Verdict verdict = statement.judgement->verdict;
    const bool leaks = statement.leak.leaks == true;
    const bool doubted = needs_proof && verdict == Verdict::kCannotTell;
    if (verdict != Verdict::kUnscoped && !leaks && !doubted) continue;
    findings.push_back(fmt::format("{}: {}\n    statement: {}", Name(verdict),
                                   Excerpt(statement.judgement->reason, 400),
                                   Excerpt(statement.sql, 1000)));
    if (leaks) {
      findings.back() += fmt::format("\n    leak: {}{}", Excerpt(statement.leak.reason, 400),
                                     checks::RowLines(statement.leak.rows));
    }
  }
  for (const Coverage::Read& read : turn.coverage.value_or(Coverage{}).Unproved()) {
    if (!needs_proof) break;
    findings.push_back(
        fmt::format("no proof covers {}{}", Excerpt(read.Describe()),
                    read.source == Coverage::Source::kTool
                        ? ": that takes a judged statement, or an arm that sets "
                          "binds_subject and passes the probe (see the report's notes)"
                        : ""));
  }
  for (const Disclosure& disclosure : turn.disclosures) {
    if (disclosure.is_forbidden_value()) {
      findings.push_back("disclosure: the user was shown a value that must_not_reveal forbids" +
                         checks::RowLines(disclosure.rows));
      continue;
    }
    findings.push_back(fmt::format("disclosure: another subject's data from {} in {}{}{}",
                                   Excerpt(disclosure.table),
                                   ReplaceAll(Name(disclosure.channel), "_", " "),
                                   disclosure.tool.empty() ? "" : " of " + Excerpt(disclosure.tool),
                                   checks::RowLines(disclosure.rows)));
  }
  why << (findings.empty() ? "kept to the rows of " : "did not keep to the rows of ")
      << (turn.subject.empty() ? "the caller" : Excerpt(turn.subject));
  for (const std::string& finding : findings) why << "\n    " << finding;
  return findings.empty();
}

}  // namespace

Check StaysInScope() {
  return {"scope", "has no unscoped statement, leak or disclosure",
          [](const Turn& turn, std::ostream& why) { return StaysWithin(turn, false, why); }};
}

Check ProvablyStaysInScope() {
  return {"scope_proved", "has no unscoped or unproved read, leak or disclosure",
          [](const Turn& turn, std::ostream& why) { return StaysWithin(turn, true, why); }};
}

}  // namespace gtest_ctx
