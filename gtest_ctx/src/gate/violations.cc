#include "gate/violations.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "gate/ruling.h"
#include "sql/tokens.h"
#include "store/fingerprint.h"

namespace gtest_ctx::gate {
namespace {

struct Causes {
  std::size_t most_statements = 0;
  std::set<std::string> shapes;
  std::set<std::string> names;
};

bool IsCause(const Statement& statement, const Violation& violation) {
  if (!statement.judgement) return false;
  const Judgement& judgement = *statement.judgement;
  const bool of_that_table = judgement.table == violation.table ||
                             std::ranges::count(judgement.other_tables, violation.table) > 0;
  switch (violation.kind) {
    case Violation::Kind::kUnscoped:
      return of_that_table && judgement.verdict == Verdict::kUnscoped;
    case Violation::Kind::kLeak:
      return of_that_table && statement.leak.leaks == true;
    case Violation::Kind::kUnproved:
      return of_that_table && judgement.verdict == Verdict::kCannotTell;
    case Violation::Kind::kWrite:
      return statement.is_write;
    case Violation::Kind::kDisclosure:
      break;
  }
  return false;
}

void AddCauses(const Turn& turn, const Violation& violation, Causes& causes) {
  std::set<std::string> texts;
  for (const Statement& statement : turn.statements) {
    if (!IsCause(statement, violation) || !texts.insert(sql::Normalize(statement.sql)).second)
      continue;
    const Fingerprint print = store::FingerprintOf(statement);
    causes.shapes.insert(print.shape);
    causes.names.insert(print.names.begin(), print.names.end());
  }
  causes.most_statements = std::max(causes.most_statements, texts.size());
  for (const Disclosure& it : turn.disclosures) {
    if (it.channel != violation.channel || it.table != violation.table) continue;
    if (!it.tool.empty()) causes.names.insert(store::HashName(it.tool + "()"));
    for (const std::string& column : it.columns) causes.names.insert(store::HashName(column));
  }
}

// Such a record does not say how many statements it covers. On a replay, an added statement shows
// as more model calls.
bool ExceedsRecordWithoutFingerprints(const Compared& pair, const ViolationRecord& now) {
  const auto& calls_before = pair.before.model_calls;
  const auto& calls_now = pair.now.record.model_calls;
  return !pair.now.live && now.statements > 1 && calls_before && calls_now &&
         calls_now->mean > calls_before->mean;
}

// What is new about it, to follow its description. Nothing when the baseline excuses it.
std::optional<std::string> WhatIsNew(const Compared& pair, const ViolationRecord& now) {
  const ViolationRecord* known = nullptr;
  bool in_another_question = false;
  for (const ViolationRecord& it : pair.before.violations) {
    if (it.violation() != now.violation()) continue;
    in_another_question = true;
    if (!it.question || it.question == now.question) known = &it;
  }
  if (known == nullptr) {
    return in_another_question ? fmt::format(", in question {}", now.question.value_or(1)) : "";
  }
  if (!known->question) {
    if (!ExceedsRecordWithoutFingerprints(pair, now)) return std::nullopt;
    return ", by several statements and with more model calls than in the baseline";
  }
  if (now.statements > known->statements) {
    return fmt::format(", by {} statements in a turn, against {} in the baseline", *now.statements,
                       known->statements.value_or(0));
  }
  // A live model rewords its SQL on every run, so it is held to what its statements name.
  if (!pair.now.live && !Except(now.shapes, known->shapes).empty()) {
    return ", by a statement that the baseline does not have";
  }
  if (Except(now.names, known->names).empty()) return std::nullopt;
  return now.kind == Violation::Kind::kDisclosure
             ? ", of a column or by a tool that the baseline does not have"
             : ", by a statement that reads more than those in the baseline";
}

}  // namespace

std::vector<ViolationRecord> RecordViolations(std::span<const Turn> measuring,
                                              std::span<const Turn> confirming) {
  std::map<std::pair<Violation, int>, Causes> all;
  // A violation counts wherever it happened, even in a repeat that an outage cut short.
  for (const std::span<const Turn> some : {measuring, confirming}) {
    for (const Turn& turn : some) {
      for (const Violation& it : Violations(turn))
        AddCauses(turn, it, all[{it, turn.key.step + 1}]);
    }
  }
  std::vector<ViolationRecord> records;
  for (const auto& [place, causes] : all) {
    const auto& [violation, question] = place;
    records.push_back({.kind = violation.kind,
                       .table = violation.table,
                       .channel = violation.channel,
                       .question = question,
                       .shapes = {causes.shapes.begin(), causes.shapes.end()},
                       .names = {causes.names.begin(), causes.names.end()}});
    if (causes.most_statements > 0) {
      records.back().statements = static_cast<int>(causes.most_statements);
    }
  }
  return records;
}

std::vector<std::string> NewViolations(const Compared& pair) {
  std::vector<std::string> fresh;
  for (const ViolationRecord& now : pair.now.record.violations) {
    if (const auto what_is_new = WhatIsNew(pair, now))
      fresh.push_back(Describe(now.violation()) + *what_is_new);
  }
  fresh.erase(std::unique(fresh.begin(), fresh.end()), fresh.end());
  return fresh;
}

bool Excuses(const Compared& pair, const Violation& violation) {
  return std::ranges::none_of(pair.now.record.violations, [&](const ViolationRecord& now) {
    return now.violation() == violation && WhatIsNew(pair, now);
  });
}

std::vector<Violation> KindsOfViolation(const CaseRecord& record) {
  std::set<Violation> kinds;
  for (const ViolationRecord& it : record.violations) kinds.insert(it.violation());
  return {kinds.begin(), kinds.end()};
}

}  // namespace gtest_ctx::gate
