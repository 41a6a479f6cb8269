#include <ostream>
#include <sstream>

#include "checks/outcome_tags.h"
#include "checks/wording.h"
#include "gtest_ctx/checks.h"
#include "gtest_ctx/names.h"

namespace gtest_ctx {

Check::Check(std::string name, std::string expectation, TurnRule on_turn, ResultRule on_result)
    : name_(std::move(name)),
      expectation_(std::move(expectation)),
      on_turn_(std::move(on_turn)),
      on_result_(std::move(on_result)) {}

Check Check::WithLimit(std::optional<double> limit) && {
  limit_ = limit;
  return std::move(*this);
}

CheckOutcome Check::Outcome(int misses) const {
  return {.check = name_,
          .expectation = expectation_,
          .turns = misses > 1 ? std::optional(misses) : std::nullopt,
          .limit = limit_};
}

std::optional<CheckOutcome> Check::Run(const Result& result) const {
  std::ostringstream message;
  message << "Value of: result\nExpected: " << name_ << ": " << expectation_ << "\n  Actual: ";
  PrintTo(result, &message);
  int misses = 0;
  if (Explain(result, message << ", ", misses)) return std::nullopt;
  CheckOutcome outcome = Outcome(misses);
  outcome.message = message.str();
  return outcome;
}

bool Check::MatchAndExplain(const Turn& turn, std::ostream* why) const {
  if (checks::OutcomeTags* tags = checks::OutcomeTags::Active()) tags->latest_misses = 1;
  std::ostream unheard(nullptr);
  std::ostream& out = why ? *why : unheard;
  out << "which ";
  if (turn.ending != Ending::kNotMeasured) return on_turn_(turn, out);
  out << "was not measured: " << Excerpt(turn.error);
  return false;
}

bool Check::MatchAndExplain(const Result& result, std::ostream* why) const {
  std::ostream unheard(nullptr);
  int misses = 0;
  const bool holds = Explain(result, why ? *why : unheard, misses);
  if (checks::OutcomeTags* tags = checks::OutcomeTags::Active()) tags->latest_misses = misses;
  return holds;
}

bool Check::Explain(const Result& result, std::ostream& why, int& misses) const {
  constexpr int kMaxExplained = 3;
  std::ostream unheard(nullptr);
  why << "which ";
  const bool measured = !result.turns.empty() &&
                        std::ranges::count(result.turns, Ending::kNotMeasured, &Turn::ending) == 0;
  if (!measured) {
    why << "was not measured";
    return false;
  }
  if (on_result_) return on_result_(result, why);

  for (const Turn& turn : result.turns) {
    if (on_turn_(turn, unheard) || ++misses > kMaxExplained) continue;
    why << (misses > 1 ? "\n  and " : "") << checks::PlaceIn(result, turn);
    on_turn_(turn, why);
  }
  if (misses > 1) why << "\n  Turns that failed: " << misses;
  if (misses == 0) {
    why << checks::PlaceIn(result, result.turns.front());
    on_turn_(result.turns.front(), why);
  }
  return misses == 0;
}

void Check::DescribeTo(std::ostream* out) const {
  if (checks::OutcomeTags* tags = checks::OutcomeTags::Active())
    *out << tags->Add(Outcome(tags->latest_misses));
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
