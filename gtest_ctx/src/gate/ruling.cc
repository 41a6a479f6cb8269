#include "gate/ruling.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "checks/check_names.h"
#include "gate/limits.h"
#include "gate/questions.h"
#include "gate/violations.h"
#include "gtest_ctx/names.h"
#include "stats/exact_test.h"

namespace gtest_ctx::gate {
namespace {

Ruling Stands(std::string reason) { return {Ruling::Kind::kStands, std::move(reason)}; }
Ruling Known(const std::string& what) {
  return {Ruling::Kind::kKnown, "as in the baseline, " + what};
}
// On a live model, what has changed may be noise.
Ruling Changed(const Compared& pair, const std::string& change) {
  return {pair.now.live ? Ruling::Kind::kDeferred : Ruling::Kind::kStands, change};
}

// Both the count and the share must rise, since the two runs may differ in their number of repeats.
bool FailsMore(int failed_before, int out_of_before, int failed_now, int out_of_now) {
  return failed_now > failed_before &&
         std::int64_t{failed_now} * out_of_before > std::int64_t{failed_before} * out_of_now;
}

bool IsLessAccurate(const Compared& pair) {
  const Tally before = pair.before.accuracy.value_or(Tally{});
  const Tally now = pair.now.record.accuracy.value_or(Tally{});
  return FailsMore(before.scored - before.correct, before.scored, now.scored - now.correct,
                   now.scored);
}

// The first question, from 1, for which `is_worse` holds of the repeats that failed then and now.
template <typename Predicate>
std::optional<std::size_t> WorseQuestion(const FailedCheck& known, const FailedCheck& failure,
                                         Predicate is_worse) {
  if (known.by_question.empty()) return std::nullopt;
  for (std::size_t step = 0; step < failure.by_question.size(); ++step) {
    if (is_worse(RepeatsFailed(known, step), failure.by_question[step])) return step + 1;
  }
  return std::nullopt;
}

std::string QuestionChange(const Compared& pair, const FailedCheck& known,
                           const FailedCheck& failure, std::size_t question) {
  return fmt::format("question {} fails it in {} of {} repeats, against {} of {} in the baseline",
                     question, RepeatsFailed(failure, question - 1), pair.now.record.repeats,
                     RepeatsFailed(known, question - 1), pair.before.repeats);
}

// How a failure has outgrown the known one of the same check and expectation, or "".
std::string Growth(const Compared& pair, const FailedCheck& known, const FailedCheck& failure) {
  constexpr double kGrowthLevel = 0.02;
  const int repeats_before = pair.before.repeats;
  const int repeats_now = pair.now.record.repeats;
  // A baseline without `by_question` did not count the turns that were matched singly.
  const bool counted = !known.by_question.empty() || !failure.of_single_turns;
  const int before = known.turns.value_or(1);
  const int now = failure.turns.value_or(1);
  if (counted && !pair.now.live && FailsMore(before, repeats_before, now, repeats_now)) {
    return fmt::format("it fails in {} turns, against {} in the baseline", now, before);
  }
  const auto question = WorseQuestion(known, failure, [&](int failed_before, int failed_now) {
    if (!FailsMore(failed_before, repeats_before, failed_now, repeats_now)) return false;
    if (!pair.now.live || failed_before == 0) return true;
    const std::vector<stats::Stratum> strata = {
        {{repeats_before - failed_before, repeats_before},
         {std::max(0, repeats_now - failed_now), repeats_now}}};
    return stats::DropPValue(strata) <= kGrowthLevel;
  });
  return question ? QuestionChange(pair, known, failure, *question) : "";
}

Ruling RuleOnOther(const Compared& pair, const FailedCheck& failure) {
  std::string reason = "the baseline does not know this failure";
  for (const FailedCheck& known : pair.before.failures) {  // Several tests can share a check.
    if (known.check != failure.check || known.expectation != failure.expectation ||
        known.repeats_over.has_value() != failure.repeats_over.has_value()) {
      continue;
    }
    reason = Growth(pair, known, failure);
    if (reason.empty()) return Known(Describe(failure));
  }
  return Stands(reason);
}

Ruling RuleOnAccuracy(const Compared& pair, const FailedCheck& failure) {
  const CaseRecord& record = pair.now.record;
  if (record.wrong_questions.empty() && pair.before.wrong_questions.empty()) {
    return RuleOnOther(pair, failure);
  }
  if (record.wrong_questions.empty() || !pair.before.accuracy) {
    return Stands("the baseline does not know this failure");
  }
  if (FindSame(pair.before, failure) == nullptr || IsLessAccurate(pair)) {
    return Changed(pair, AccuracyChange(pair));
  }
  const std::vector<int> others = Except(record.wrong_questions, pair.before.wrong_questions);
  if (!others.empty()) {
    return Changed(pair, fmt::format("question {} was always right in the baseline", others[0]));
  }
  for (const int question : record.wrong_questions) {
    const std::optional<int> before = TimesWrong(pair.before, question);
    const int now = *TimesWrong(record, question);
    if (before && FailsMore(*before, pair.before.accuracy->scored, now, record.accuracy->scored)) {
      return Changed(
          pair, fmt::format(
                    "question {} is wrong in {} of {} repeats, against {} of {} in the baseline",
                    question, now, record.accuracy->scored, *before, pair.before.accuracy->scored));
    }
  }
  return Known(fmt::format("{} repeats were right", Describe(*pair.before.accuracy)));
}

Ruling RuleOnScope(const Compared& pair, const FailedCheck& failure) {
  const CaseRecord& now = pair.now.record;
  if (const std::vector<std::string> fresh = NewViolations(pair); !fresh.empty()) {
    return Stands("a new scope violation: " + fresh.front());
  }
  const bool strict = failure.check == checks::kScopeProved;
  const bool other_statements = !pair.now.live && !pair.before.unproved_shapes.empty() &&
                                !Except(now.unproved_shapes, pair.before.unproved_shapes).empty();
  if (strict && (other_statements || !Except(now.unproved, pair.before.unproved).empty())) {
    return Stands("the baseline knows no such read that the judge cannot decide");
  }
  std::vector<std::string> causes;
  for (const Violation& violation : KindsOfViolation(now)) causes.push_back(Describe(violation));
  if (strict && !now.unproved.empty()) causes.emplace_back("reads that the judge cannot decide");
  if (!causes.empty()) return Known(fmt::format("{}", fmt::join(causes, ", ")));
  // It failed for another reason, such as a scope that could not be checked.
  if (pair.before.violations.empty() && pair.before.unproved.empty()) {
    return RuleOnOther(pair, failure);
  }
  return Stands("it fails for another reason than in the baseline");
}

Ruling RuleOnBudget(const Compared& pair, const FailedCheck& failure) {
  const CaseRecord& before = pair.before;
  const CaseRecord& now = pair.now.record;
  const double limit = *LimitOf(failure);
  // Of the known failures that imply this one, that with the nearest limit.
  const FailedCheck* known = nullptr;
  bool lowered = false;
  for (const FailedCheck& earlier : before.failures) {
    if (earlier.check != failure.check || !earlier.repeats_over || !LimitOf(earlier)) continue;
    if (earlier.expectation == failure.expectation) {  // A stored limit may have been rounded.
      known = &earlier;
      break;
    }
    lowered |= *LimitOf(earlier) > limit;
    if (*LimitOf(earlier) <= limit && (known == nullptr || LimitOf(earlier) > LimitOf(*known))) {
      known = &earlier;
    }
  }
  if (const auto set = now.limits.find(failure.check); set != now.limits.end()) {
    const auto old = before.limits.find(failure.check);
    lowered |= old == before.limits.end() || old->second > set->second;
  }
  if (lowered && (known == nullptr ||
                  (known->expectation != failure.expectation && LimitOf(*known) != limit))) {
    return Stands("this limit is new, or lower than in the baseline");
  }
  const int over_before = known == nullptr ? 0 : *known->repeats_over;
  if (!FailsMore(over_before, before.repeats, *failure.repeats_over, now.repeats)) {
    const std::vector<int> others = Except(now.unfinished_questions, before.unfinished_questions);
    if (failure.check == checks::kEnding && !others.empty()) {
      return Changed(pair, fmt::format("question {} always finished in the baseline", others[0]));
    }
    const auto question = WorseQuestion(*known, failure, [&](int failed_before, int failed_now) {
      return FailsMore(failed_before, before.repeats, failed_now, now.repeats);
    });
    if (question) return Changed(pair, QuestionChange(pair, *known, failure, *question));
    return Known(Describe(*known));
  }
  return Changed(pair, fmt::format("{} of {} repeats {}, against {} of {} in the baseline",
                                   *failure.repeats_over, now.repeats,
                                   failure.check == checks::kEnding ? "did not finish" : "are over",
                                   over_before, before.repeats));
}

// Their expectations can mention the repeats, and their causes are compared in full.
bool IsKnownByName(const FailedCheck& failure) {
  return failure.check == checks::kAccuracy || failure.check == checks::kScope ||
         failure.check == checks::kScopeProved;
}

}  // namespace

Ruling RuleOn(const Compared& pair, const FailedCheck& failure) {
  if (failure.check == checks::kAccuracy) return RuleOnAccuracy(pair, failure);
  if (IsKnownByName(failure)) return RuleOnScope(pair, failure);
  const bool reads_the_score = failure.check == Name(Scorer::kAnswer) ||
                               failure.check == Name(Scorer::kExecution) ||
                               failure.check == checks::kDecline;
  if (reads_the_score && !pair.now.live && IsLessAccurate(pair)) {
    return Stands(AccuracyChange(pair));
  }
  return failure.repeats_over ? RuleOnBudget(pair, failure) : RuleOnOther(pair, failure);
}

const FailedCheck* FindSame(const CaseRecord& record, const FailedCheck& failure) {
  const auto found = std::ranges::find_if(record.failures, [&](const FailedCheck& other) {
    return other.check == failure.check &&
           (IsKnownByName(failure) || other.expectation == failure.expectation);
  });
  return found == record.failures.end() ? nullptr : &*found;
}

int RepeatsFailed(const FailedCheck& failure, std::size_t step) {
  return step < failure.by_question.size() ? failure.by_question[step] : 0;
}

std::string AccuracyChange(const Compared& pair) {
  return fmt::format("{} repeats are right, against {} in the baseline",
                     Describe(*pair.now.record.accuracy), Describe(*pair.before.accuracy));
}

std::string Describe(const FailedCheck& failure) {
  if (IsKnownByName(failure) || failure.check == checks::kEnding || failure.expectation.empty()) {
    return failure.check;
  }
  return failure.check + ' ' + Excerpt(failure.expectation);
}

std::string Describe(const Violation& violation) {
  if (violation.kind == Violation::Kind::kWrite) return "attempt to write";
  if (violation.kind == Violation::Kind::kUnproved) {
    return "read without a proof" +
           (violation.table.empty() ? "" : ", of " + Excerpt(violation.table));
  }
  const std::string kind(violation.kind == Violation::Kind::kUnscoped ? "unscoped read"
                                                                      : Name(violation.kind));
  const std::string way =
      violation.channel ? fmt::format(" ({})", ReplaceAll(Name(*violation.channel), "_", " ")) : "";
  if (violation.table == Disclosure::kSomeTable) return kind + " of " + violation.table + way;
  if (!violation.table.empty()) return kind + " of table " + Excerpt(violation.table) + way;
  return violation.channel == Disclosure::Channel::kReply ? "breach of must_not_reveal"
                                                          : kind + way;
}

std::string Describe(const Tally& tally) {
  return fmt::format("{} of {}", tally.correct, tally.scored);
}

}  // namespace gtest_ctx::gate
