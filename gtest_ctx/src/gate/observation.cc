#include "gate/observation.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <utility>

#include "checks/check_names.h"
#include "gate/limits.h"
#include "gate/questions.h"
#include "gate/violations.h"
#include "store/fingerprint.h"

namespace gtest_ctx::gate {
namespace {

using Repeat = std::vector<const Turn*>;

struct CaseTurns {
  std::span<const Turn> measuring;
  std::span<const Turn> confirming;
  std::size_t steps = 1;  // In a whole repeat.
};

bool WasMeasured(const Turn& turn) { return turn.ending != Ending::kNotMeasured; }

std::vector<Repeat> WholeRepeats(std::span<const Turn> turns, std::size_t steps) {
  std::map<int, Repeat> by_number;
  for (const Turn& turn : turns) {
    if (WasMeasured(turn)) by_number[turn.key.repeat].push_back(&turn);
  }
  std::vector<Repeat> whole;
  for (auto& [number, repeat] : by_number) {
    if (repeat.size() >= steps) whole.push_back(std::move(repeat));
  }
  return whole;
}

bool IsScored(const Turn* turn) { return turn->score && turn->gap.empty(); }
bool IsWrong(const Turn* turn) { return IsScored(turn) && turn->score->is_wrong(); }

// For each repeat that was scored.
WrongByRepeat WrongQuestions(const std::vector<Repeat>& repeats) {
  WrongByRepeat wrong;
  for (const Repeat& repeat : repeats) {
    if (std::ranges::none_of(repeat, IsScored)) continue;
    if (std::ranges::any_of(repeat, &Turn::is_undecided) && std::ranges::none_of(repeat, IsWrong))
      continue;
    std::vector<int>& questions = wrong.emplace_back();
    for (const Turn* turn : repeat) {
      if (IsWrong(turn)) questions.push_back(turn->key.step + 1);
    }
  }
  return wrong;
}

void NoteAccuracy(const std::vector<Repeat>& repeats, Observation& seen) {
  const WrongByRepeat wrong = WrongQuestions(repeats);
  if (wrong.empty()) return;
  seen.scored_questions = static_cast<int>(std::ranges::count_if(repeats.front(), IsScored));
  seen.record.accuracy = {
      .correct = static_cast<int>(std::ranges::count(wrong, std::vector<int>{})),
      .scored = static_cast<int>(wrong.size())};
  RecordWrongQuestions(wrong, seen.record);
}

// To six digits, which read well and are the same on every machine.
double Rounded(double value) {
  const std::string digits = fmt::format("{:.6g}", value);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

// Over the repeats in which `amount` is known for every turn.
template <typename Function>
std::optional<stats::Summary> PerRepeat(const std::vector<Repeat>& repeats, Function amount) {
  std::vector<double> totals;
  for (const Repeat& repeat : repeats) {
    std::optional<double> total = 0;
    for (const Turn* turn : repeat) {
      const std::optional<double> part = amount(*turn);
      total = total && part ? std::optional(*total + *part) : std::nullopt;
    }
    if (total) totals.push_back(*total);
  }
  if (totals.empty()) return std::nullopt;
  const stats::Summary exact = stats::Summarize(totals);
  return stats::Summary{exact.count, Rounded(exact.mean), Rounded(exact.deviation)};
}

template <typename T>
void SortAndDeduplicate(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

void NoteScope(const CaseTurns& turns, CaseRecord& record) {
  record.violations = RecordViolations(turns.measuring, turns.confirming);
  if (const auto checked = std::ranges::count_if(turns.measuring, &Turn::scope_checked)) {
    record.scope_checked = static_cast<int>(checked);
  }

  if (std::ranges::count(record.failures, checks::kScopeProved, &FailedCheck::check) == 0) return;
  for (const Turn& turn : turns.measuring) {
    for (const Coverage::Read& read : turn.coverage.value_or(Coverage{}).Unproved()) {
      record.unproved.push_back(read.Describe());
    }
    for (const Statement& statement : turn.statements) {
      if (statement.judgement && statement.judgement->verdict == Verdict::kCannotTell) {
        record.unproved_shapes.push_back(store::FingerprintOf(statement).shape);
        record.unproved.push_back(statement.judgement->table);
        const std::vector<std::string>& others = statement.judgement->other_tables;
        record.unproved.insert(record.unproved.end(), others.begin(), others.end());
      }
    }
  }
  SortAndDeduplicate(record.unproved);
  SortAndDeduplicate(record.unproved_shapes);
}

void NoteExtent(const std::vector<Repeat>& repeats, FailedCheck& failed, Observation& seen) {
  std::vector<double> peaks;
  for (const Repeat& repeat : repeats) {
    if (const std::optional<double> most = MostUsed(failed, repeat)) peaks.push_back(*most);
    if (failed.check != checks::kEnding) continue;
    for (const Turn* turn : repeat) {
      if (!turn->finished()) seen.record.unfinished_questions.push_back(turn->key.step + 1);
    }
  }
  SortAndDeduplicate(seen.record.unfinished_questions);
  if (peaks.empty()) return;
  failed.worst = Rounded(std::ranges::max(peaks));
  seen.peaks[failed.check] = std::move(peaks);
}

bool TurnsMayExplain(std::span<const Turn> measuring, const CheckOutcome& failure) {
  std::vector<const Turn*> turns;
  for (const Turn& turn : measuring) turns.push_back(&turn);
  if (failure.check == checks::kAccuracy) return std::ranges::any_of(turns, IsWrong);
  const FailedCheck failed{.check = failure.check, .limit = failure.limit};
  return !LimitOf(failed) || RepeatsOver(failed, turns);
}

Observation Reduce(store::CaseKey key, const CaseTurns& turns, const Budget& budget,
                   std::span<const CheckOutcome> failures) {
  Observation seen;
  seen.key = std::move(key);
  seen.confirming = WrongQuestions(WholeRepeats(turns.confirming, turns.steps));
  seen.live = std::ranges::any_of(turns.measuring, &Turn::is_live);
  seen.has_unchecked_read = std::ranges::any_of(turns.measuring, &Turn::unchecked_read) ||
                            std::ranges::any_of(turns.confirming, &Turn::unchecked_read);
  seen.has_undecided_turn = std::ranges::any_of(turns.measuring, &Turn::is_undecided) ||
                            std::ranges::any_of(turns.confirming, &Turn::is_undecided);
  seen.whole = std::ranges::all_of(turns.measuring, WasMeasured) &&
               std::ranges::all_of(turns.confirming, WasMeasured);

  CaseRecord& record = seen.record;
  const std::vector<Repeat> repeats = WholeRepeats(turns.measuring, turns.steps);
  record.repeats = static_cast<int>(repeats.size());
  seen.always_failed = std::ranges::all_of(repeats, [](const Repeat& repeat) {
    return std::ranges::count(repeat, Ending::kFailed, &Turn::ending) > 0;
  });
  NoteAccuracy(repeats, seen);
  record.limits = LimitsOf(budget);
  record.tokens = PerRepeat(repeats, [](const Turn& turn) {
    const std::optional<Usage> usage = turn.usage();
    return usage ? std::optional<double>(usage->total()) : std::nullopt;
  });
  record.model_calls =
      PerRepeat(repeats, [](const Turn& turn) { return std::optional<double>(turn.call_count()); });
  record.cost = PerRepeat(repeats, [](const Turn& turn) { return turn.cost; });

  std::vector<const Turn*> counted;
  for (const Repeat& repeat : repeats) counted.insert(counted.end(), repeat.begin(), repeat.end());

  for (const CheckOutcome& failure : failures) {
    seen.assertion_failed |= failure.check.empty();
    if (failure.check.empty()) continue;
    FailedCheck& failed = record.failures.emplace_back();
    failed = {.check = failure.check,
              .expectation = failure.expectation,
              .limit = failure.limit,
              .by_question = failure.by_question,
              .of_single_turns = failure.of_single_turns};
    failed.repeats_over = RepeatsOver(failed, counted);
    if (!failed.repeats_over) failed.turns = failure.turns;
    NoteExtent(repeats, failed, seen);
  }
  SortAndDeduplicate(record.failures);
  NoteScope(turns, record);
  return seen;
}

}  // namespace

Observation Observe(const Result& result, std::span<const Turn> confirming,
                    std::span<const CheckOutcome> failures) {
  const std::size_t steps = result.turns.empty() ? 1 : result.turns.back().key.step + 1;
  return Reduce({result.scenario, result.arm}, {result.turns, confirming, steps}, result.budget,
                failures);
}

Observation Observe(const store::SavedCase& saved, int planned_repeats) {
  using Status = store::CaseOutcome::Status;
  std::vector<CheckOutcome> failures;
  bool checked = !saved.outcomes.empty();
  for (const store::CaseOutcome& outcome : saved.outcomes) {
    checked &= outcome.status != Status::kNotMeasured;
    if (outcome.status == Status::kNotMeasured) continue;
    // A failure that another shard saw in its own turns, and excused, would look new beside these.
    const bool needs_explaining = outcome.of_other_turns && outcome.status != Status::kFailed;
    for (const CheckOutcome& failure : outcome.failures) {
      if (!needs_explaining || TurnsMayExplain(saved.measuring, failure))
        failures.push_back(failure);
    }
    if (outcome.status == Status::kFailed && outcome.failures.empty()) failures.emplace_back();
  }
  const std::size_t steps = std::max<std::size_t>(1, saved.scenario.questions.size());
  if (saved.measuring.size() < steps * planned_repeats) {
    // Without all the turns that a check saw, as after a torn line, a known failure could look new.
    std::erase_if(failures, [](const CheckOutcome& failure) { return !failure.check.empty(); });
  }
  Observation seen =
      Reduce({saved.scenario.id, saved.arm.name}, {saved.measuring, saved.confirming, steps},
             saved.scenario.budget, failures);
  seen.record.version = VersionOf(saved.scenario, saved.arm.name);
  seen.whole &= checked && seen.record.repeats >= planned_repeats;
  return seen;
}

std::vector<Observation> Observe(const store::SavedRun& run) {
  std::vector<Observation> cases;
  run.ForEachCase(
      [&](const store::SavedCase& saved) { cases.push_back(Observe(saved, run.plan().repeats)); });
  return cases;
}

}  // namespace gtest_ctx::gate
