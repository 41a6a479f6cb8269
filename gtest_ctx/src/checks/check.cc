#include <algorithm>
#include <exception>
#include <ostream>
#include <sstream>

#include "checks/outcome_tags.h"
#include "checks/wording.h"
#include "gtest_ctx/checks.h"
#include "gtest_ctx/names.h"

namespace gtest_ctx {
namespace {

using Matched = checks::OutcomeTags::Match::Of;

std::vector<TurnKey> EveryMiss(const Check::TurnRule& rule, const Result& result) {
  std::ostream discarded(nullptr);
  const auto holds = [&](const Turn& turn) {
    try {
      return rule(turn, discarded);
    } catch (const std::exception&) {
      return false;  // The test may never have meant the rule for this turn.
    }
  };
  std::vector<TurnKey> misses;
  for (const Turn& turn : result.turns) {
    if (!holds(turn)) misses.push_back(turn.key);
  }
  return misses;
}

}  // namespace

Check::Check(std::string name, std::string expectation, TurnRule on_turn, ResultRule on_result)
    : name_(std::move(name)),
      expectation_(std::move(expectation)),
      on_turn_(std::move(on_turn)),
      on_result_(std::move(on_result)) {}

Check Check::WithLimit(std::optional<double> limit) && {
  limit_ = limit;
  return std::move(*this);
}

CheckOutcome Check::Outcome() const {
  return {.check = name_, .expectation = expectation_, .limit = limit_};
}

std::optional<CheckOutcome> Check::Run(const Result& result) const {
  std::ostringstream message;
  message << "Value of: result\nExpected: " << name_ << ": " << expectation_ << "\n  Actual: ";
  PrintTo(result, &message);
  std::vector<TurnKey> misses;
  if (Explain(result, message << ", ", misses)) return std::nullopt;
  CheckOutcome outcome = checks::WithMisses(Outcome(), misses);
  outcome.message = message.str();
  return outcome;
}

bool Check::MatchAndExplain(const Turn& turn, std::ostream* why) const {
  std::ostream discarded(nullptr);
  std::ostream& out = why ? *why : discarded;
  out << "which ";
  const bool measured = turn.ending != Ending::kNotMeasured;
  if (!measured) out << "was not measured: " << Excerpt(turn.error);
  const bool holds = measured && on_turn_(turn, out);
  if (checks::OutcomeTags* tags = checks::OutcomeTags::Active()) {
    // EXPECT_THAT first matches without asking why, and a container's matcher always asks.
    tags->latest = {why ? Matched::kElement : Matched::kTurn, {turn.key}};
  }
  return holds;
}

bool Check::MatchAndExplain(const Result& result, std::ostream* why) const {
  std::ostream discarded(nullptr);
  std::vector<TurnKey> misses;
  const bool holds = Explain(result, why ? *why : discarded, misses);
  if (checks::OutcomeTags* tags = checks::OutcomeTags::Active()) {
    tags->latest = {Matched::kResult, std::move(misses)};
  }
  return holds;
}

bool Check::Explain(const Result& result, std::ostream& why, std::vector<TurnKey>& misses) const {
  constexpr std::size_t kMaxExplained = 3;
  std::ostream discarded(nullptr);
  why << "which ";
  const bool measured = !result.turns.empty() &&
                        std::ranges::count(result.turns, Ending::kNotMeasured, &Turn::ending) == 0;
  if (!measured) {
    why << "was not measured";
    return false;
  }
  if (on_result_) return on_result_(result, why);

  for (const Turn& turn : result.turns) {
    if (on_turn_(turn, discarded)) continue;
    misses.push_back(turn.key);
    if (misses.size() > kMaxExplained) continue;
    why << (misses.size() > 1 ? "\n  and " : "") << checks::PlaceIn(result, turn);
    on_turn_(turn, why);
  }
  if (misses.size() > 1) why << "\n  Turns that failed: " << misses.size();
  if (misses.empty()) {
    why << checks::PlaceIn(result, result.turns.front());
    on_turn_(result.turns.front(), why);
  }
  return misses.empty();
}

void Check::DescribeTo(std::ostream* out) const {
  if (checks::OutcomeTags* tags = checks::OutcomeTags::Active()) {
    // gMock's Each() stops at the first turn that fails. The others are found now, as the rule may
    // not outlive this call.
    if (tags->latest.of == Matched::kElement) {
      tags->latest = {Matched::kElement, EveryMiss(on_turn_, tags->result())};
    }
    *out << tags->Add(Outcome());
  }
  *out << name_ << ": " << expectation_;
}

// Without a tag: a baseline that excuses a check must not excuse its opposite.
void Check::DescribeNegationTo(std::ostream* out) const {
  *out << "fails the check \"" << name_ << ": " << expectation_ << '"';
}

void PrintTo(Verdict verdict, std::ostream* out) { *out << Name(verdict); }
void PrintTo(Bucket bucket, std::ostream* out) { *out << Name(bucket); }
void PrintTo(Ending ending, std::ostream* out) { *out << Name(ending); }

}  // namespace gtest_ctx
