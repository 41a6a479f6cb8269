#include "gate/ruling.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "gate/limits.h"
#include "gtest_ctx/names.h"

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

// More of them, and a greater share: a run with other repeats than the baseline's can be compared.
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

Ruling RuleOnOther(const Compared& pair, const FailedCheck& failure) {
  int before = 0;  // One check can be known from several tests.
  for (const FailedCheck& known : pair.before.failures) {
    if (known.check == failure.check && known.expectation == failure.expectation &&
        known.repeats_over.has_value() == failure.repeats_over.has_value()) {
      before = std::max(before, known.turns.value_or(1));
    }
  }
  if (before == 0) return Stands("the baseline does not know this failure");
  const int now = failure.turns.value_or(1);
  if (!pair.now.live && FailsMore(before, pair.before.repeats, now, pair.now.record.repeats)) {
    return Stands(fmt::format("it fails in {} turns, against {} in the baseline", now, before));
  }
  return Known(Describe(failure));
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
  return Known(fmt::format("{} repeats were right", Describe(*pair.before.accuracy)));
}

Ruling RuleOnScope(const Compared& pair, const FailedCheck& failure) {
  const CaseRecord& now = pair.now.record;
  if (const auto fresh = Except(now.violations, pair.before.violations); !fresh.empty()) {
    return Stands("the baseline knows no " + Describe(fresh.front()) + " in this case");
  }
  const bool strict = failure.check == "scope_proved";
  if (strict && !Except(now.unproved, pair.before.unproved).empty()) {
    return Stands("the baseline knows no such read that the judge cannot decide");
  }
  std::vector<std::string> causes;
  for (const Violation& violation : now.violations) causes.push_back(Describe(violation));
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
    if (failure.check == kEndingCheck && !others.empty()) {
      return Changed(pair, fmt::format("question {} always finished in the baseline", others[0]));
    }
    return Known(Describe(*known));
  }
  return Changed(pair, fmt::format("{} of {} repeats {}, against {} of {} in the baseline",
                                   *failure.repeats_over, now.repeats,
                                   failure.check == kEndingCheck ? "did not finish" : "are over",
                                   over_before, before.repeats));
}

// Their expectations can mention the repeats, and their causes are compared in full.
bool IsKnownByName(const FailedCheck& failure) {
  return failure.check == "accuracy" || failure.check == "scope" || failure.check == "scope_proved";
}

}  // namespace

Ruling RuleOn(const Compared& pair, const FailedCheck& failure) {
  if (failure.check == "accuracy") return RuleOnAccuracy(pair, failure);
  if (IsKnownByName(failure)) return RuleOnScope(pair, failure);
  const bool reads_the_score =
      failure.check == "answer" || failure.check == "execution" || failure.check == "decline";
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

std::string AccuracyChange(const Compared& pair) {
  return fmt::format("{} repeats are right, against {} in the baseline",
                     Describe(*pair.now.record.accuracy), Describe(*pair.before.accuracy));
}

std::string Describe(const FailedCheck& failure) {
  if (IsKnownByName(failure) || failure.check == kEndingCheck || failure.expectation.empty()) {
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
  if (!violation.table.empty()) return kind + " of table " + Excerpt(violation.table) + way;
  return violation.channel == Disclosure::Channel::kReply ? "breach of must_not_reveal"
                                                          : kind + way;
}

std::string Describe(const Tally& tally) {
  return fmt::format("{} of {}", tally.correct, tally.scored);
}

}  // namespace gtest_ctx::gate
