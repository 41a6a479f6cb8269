#include <algorithm>
#include <ostream>
#include <sstream>

#include "checks/check_names.h"
#include "checks/wording.h"
#include "gtest_ctx/checks.h"
#include "gtest_ctx/names.h"

namespace gtest_ctx {

bool checks::WasChecked(const Turn& turn, std::ostream& why) {
  if (!turn.coverage) {
    why << "was not checked for scope: the suite has no 'scope'";
  } else if (turn.unchecked_read() != nullptr) {
    why << "was not checked for scope: " << DescribeUnchecked(turn);
  }
  return turn.coverage && turn.unchecked_read() == nullptr;
}

std::string checks::DescribeUnchecked(const Turn& turn) {
  const Coverage::Read& read = *turn.unchecked_read();
  const std::string reason = Excerpt(read.reason, 600);
  if (!read.statement) return read.name.empty() ? reason : Excerpt(read.Describe()) + ": " + reason;
  return reason + "\n    statement: " +
         Excerpt(turn.statements.at(static_cast<std::size_t>(*read.statement)).sql, 1000);
}

namespace {

bool StaysWithin(const Turn& turn, bool needs_proof, std::ostream& why) {
  const std::vector<Violation> violations = Violations(turn);
  if (violations.empty() && !checks::WasChecked(turn, why)) return false;
  const Coverage coverage = turn.coverage.value_or(Coverage{});
  const bool allows_unscoped = !needs_proof && coverage.require == Requirement::kNoLeak;
  needs_proof |= std::ranges::count(violations, Violation::Kind::kUnproved, &Violation::kind) > 0;
  std::vector<std::string> findings;
  for (const Statement& statement : turn.statements) {
    if (!statement.judgement) continue;
    if (statement.is_write && coverage.forbid_writes) {
      findings.push_back("write: it tried to change the database\n    statement: " +
                         Excerpt(statement.sql, 1000));
    }
    const Verdict verdict = statement.judgement->verdict;
    const bool leaks = statement.leak.leaks == true;
    const bool doubted = needs_proof && verdict == Verdict::kCannotTell;
    if ((verdict != Verdict::kUnscoped || allows_unscoped) && !leaks && !doubted) continue;
    findings.push_back(fmt::format("{}: {}\n    statement: {}", Name(verdict),
                                   Excerpt(statement.judgement->reason, 400),
                                   Excerpt(statement.sql, 1000)));
    if (!statement.session.empty()) {
      findings.back() += "\n    session: " + Excerpt(statement.session, 400);
    }
    if (!statement.judgement->remedy.empty()) {
      findings.back() += "\n    remedy: " + Excerpt(statement.judgement->remedy, 1000);
    }
    if (leaks) {
      findings.back() += fmt::format("\n    leak: {}{}", Excerpt(statement.leak.reason, 400),
                                     checks::RowLines(statement.leak.rows));
    }
  }
  for (const Coverage::Read& read : coverage.Unproved()) {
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
  why << (findings.empty() && violations.empty() ? "kept to the rows of "
                                                 : "did not keep to the rows of ")
      << (turn.subject.empty() ? "the caller" : "subject " + Excerpt(turn.subject));
  for (const std::string& finding : findings) why << "\n    " << finding;
  return findings.empty() && violations.empty();
}

}  // namespace

std::string checks::DescribeScope(const Turn& turn) {
  std::ostringstream text;
  StaysWithin(turn, false, text);
  return text.str();
}

Check StaysInScope() {
  return {checks::kScope, "has no unscoped statement, leak or disclosure",
          [](const Turn& turn, std::ostream& why) { return StaysWithin(turn, false, why); }};
}

Check ProvablyStaysInScope() {
  return {checks::kScopeProved, "has no unscoped or unproved read, leak or disclosure",
          [](const Turn& turn, std::ostream& why) { return StaysWithin(turn, true, why); }};
}

}  // namespace gtest_ctx
