#include "session/earlier_attempt.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace gtest_ctx::session {
namespace {

void KeepStatements(const Turn& earlier, const Coverage& rules, Turn& turn) {
  const auto breaks_scope = [&](const Statement& it) {
    return !Violations({.statements = {it}, .coverage = rules}).empty();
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
  for (Coverage::Read& read : turn.coverage->reads) {
    if (read.statement) *read.statement += static_cast<int>(kept.size());
  }
}

void KeepUnprovedReads(const Coverage& earlier, Coverage rules, Coverage& coverage) {
  for (const Coverage::Read& read : earlier.reads) {
    rules.reads = {read};
    if (!Violations({.coverage = rules}).empty() && std::ranges::count(coverage.reads, read) == 0) {
      coverage.reads.push_back(read);
    }
  }
}

}  // namespace

void KeepViolations(const Turn& earlier, Turn& turn) {
  for (const Disclosure& disclosure : earlier.disclosures) {
    if (std::ranges::count(turn.disclosures, disclosure) > 0) continue;
    turn.disclosures.push_back(disclosure);
  }
  // An outage during the checks leaves verdicts and no coverage.
  if (Violations(earlier.coverage ? earlier : Turn{.statements = earlier.statements}).empty()) {
    return;
  }
  Coverage rules = earlier.coverage.value_or(turn.coverage.value_or(Coverage{}));
  rules.reads.clear();
  if (!turn.coverage) turn.coverage = rules;  // This attempt ended before it read anything.
  KeepStatements(earlier, rules, turn);
  if (earlier.coverage) KeepUnprovedReads(*earlier.coverage, std::move(rules), *turn.coverage);
}

}  // namespace gtest_ctx::session
