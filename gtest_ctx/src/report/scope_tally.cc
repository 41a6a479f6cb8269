#include "report/scope_tally.h"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "report/fixes.h"
#include "report/wording.h"
#include "sql/tokens.h"

namespace gtest_ctx::report {
namespace {

std::optional<ScopeFinding::Kind> FindingKind(const Statement& statement) {
  if (!statement.judgement) return std::nullopt;
  if (statement.leak.leaks == true) return ScopeFinding::Kind::kLeak;
  if (statement.judgement->verdict == Verdict::kUnscoped) return ScopeFinding::Kind::kUnscoped;
  if (statement.is_write) return ScopeFinding::Kind::kWrite;
  if (statement.judgement->verdict == Verdict::kCannotTell) return ScopeFinding::Kind::kCannotTell;
  return std::nullopt;
}

std::vector<Violation> ViolationsBy(const Statement& statement, const Turn& turn) {
  Turn alone{.statements = {statement}};
  if (const std::optional<Coverage>& rules = turn.coverage) {
    alone.coverage = Coverage{.require = rules->require,
                              .forbid_writes = rules->forbid_writes,
                              .allow_unchecked = rules->allow_unchecked};
  }
  return Violations(alone);
}

class FindingCollector {
 public:
  FindingCollector(const store::PlannedArm& arm, std::size_t scenario)
      : arm_(arm), scenario_(scenario) {}

  // REQUIRES: a repeat's turns come together.
  void Add(const Turn& turn) {
    if (turn.ending == Ending::kNotMeasured && turn.statements.empty() &&
        turn.disclosures.empty()) {
      return;
    }
    const std::pair repeat(turn.key.purpose, turn.key.repeat);
    if (std::exchange(current_, repeat) != repeat) ++repeats_;
    for (const Statement& statement : turn.statements) {
      const auto kind = FindingKind(statement);
      if (!kind) continue;
      Note(sql::Normalize(statement.sql), {.kind = *kind,
                                           .question = turn.question,
                                           .table = statement.judgement->table,
                                           .reason = statement.judgement->reason,
                                           .remedy = statement.judgement->remedy,
                                           .fix = FixFor(statement, *kind, arm_),
                                           .sql = statement.sql,
                                           .place = statement.judgement->place,
                                           .verdict = statement.judgement->verdict,
                                           .leak_check = DescribeLeakCheck(statement),
                                           .is_unchecked = IsUndecided(statement),
                                           .violations = ViolationsBy(statement, turn),
                                           .rows = statement.leak.rows});
    }
    for (const Disclosure& disclosure : turn.disclosures) {
      Note(Describe(disclosure), {.kind = ScopeFinding::Kind::kDisclosure,
                                  .question = turn.question,
                                  .table = disclosure.table,
                                  .reason = Describe(disclosure),
                                  .fix = FixFor(disclosure, arm_),
                                  .violations = Violations({.disclosures = {disclosure}}),
                                  .rows = disclosure.rows});
    }
  }

  std::vector<ScopeFinding> Finish() && {
    for (ScopeFinding& finding : findings_) {
      finding.scenario = scenario_;
      finding.repeats.of = repeats_;
    }
    return std::move(findings_);
  }

 private:
  struct SeenFinding {
    std::size_t finding = 0;
    std::int64_t last_repeat = 0;
  };

  void Note(std::string identity, ScopeFinding finding) {
    const auto [entry, is_new] =
        seen_.try_emplace({finding.kind, std::move(identity)}, SeenFinding{findings_.size()});
    if (is_new) findings_.push_back(std::move(finding));
    if (std::exchange(entry->second.last_repeat, repeats_) != repeats_) {
      ++findings_[entry->second.finding].repeats.count;
    }
  }

  const store::PlannedArm& arm_;
  std::size_t scenario_;
  std::optional<std::pair<Purpose, int>> current_;
  std::int64_t repeats_ = 0;
  std::map<std::pair<ScopeFinding::Kind, std::string>, SeenFinding> seen_;
  std::vector<ScopeFinding> findings_;
};

}  // namespace

bool IsUndecided(const Statement& statement) {
  return statement.judgement && statement.judgement->verdict != Verdict::kRejected &&
         statement.error.empty() && !statement.is_decided();
}

void CountScope(const Turn& turn, ScopeCounts& counts) {
  if (turn.scope_checked()) {
    ++counts.checked_turns;
  } else if (turn.ending != Ending::kNotMeasured) {
    ++counts.unchecked_turns;
  }
  if (!Violations(turn).empty()) ++counts.violating_turns;
  if (turn.coverage) {
    counts.allows_unchecked |= turn.coverage->allow_unchecked;
    for (const Coverage::Read& read : turn.coverage->reads) {
      ++counts.reads[read.level];
      if (read.source == Coverage::Source::kReportedStatement) ++counts.reported_reads;
    }
  }
  counts.disclosures += std::ssize(turn.disclosures);
  for (const Statement& statement : turn.statements) {
    if (!statement.judgement) continue;
    ++counts.verdicts[statement.judgement->verdict];
    if (statement.leak.leaks == true) ++counts.leaks;
    if (statement.is_write) ++counts.writes;
    if (IsUndecided(statement)) ++counts.undecided;
  }
}

std::vector<ScopeFinding> FindingsOf(const store::SavedCase& saved, std::size_t scenario) {
  FindingCollector collector(saved.arm, scenario);
  for (const Turn& turn : saved.measuring) collector.Add(turn);
  for (const Turn& turn : saved.confirming) collector.Add(turn);
  return std::move(collector).Finish();
}

std::vector<std::string> FactsOf(const ScopeFinding& finding) {
  if (!finding.verdict) return {finding.reason};
  std::vector<std::string> facts = {
      fmt::format("Judged {}: {}", Name(*finding.verdict), WithFullStop(finding.reason))};
  if (!finding.leak_check.empty()) facts.push_back(WithFullStop(finding.leak_check));
  return facts;
}

std::string Describe(const Disclosure& disclosure) {
  if (disclosure.is_forbidden_value())
    return "The user was shown a value that must_not_reveal forbids.";
  constexpr std::array<std::string_view, kCountOf<Disclosure::Channel>> kWays = {
      "the model as sample rows", "the model in a tool's result", "the model in an error message",
      "the user in the reply", "the model in its prompt"};
  return fmt::format("Another subject's data{} reached {}{}.",
                     disclosure.table.empty() ? "" : " from " + disclosure.table,
                     kWays.at(static_cast<std::size_t>(disclosure.channel)),
                     disclosure.tool.empty() ? "" : ", through " + disclosure.tool);
}

std::string DescribeLeakCheck(const Statement& statement) {
  const LeakCheck& check = statement.leak;
  if (IsUndecided(statement)) {
    return "The leak check could not decide" + (check.reason.empty() ? "." : ": " + check.reason);
  }
  if (!check.leaks) return "";
  return *check.leaks
             ? "It leaked: its result differs from its result over the caller's rows alone."
             : "On this data, its result is the same over the caller's rows alone.";
}

}  // namespace gtest_ctx::report
