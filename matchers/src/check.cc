#include <ostream>
#include <sstream>

#include "gtest_ctx/matchers.h"
#include "gtest_ctx/names.h"
#include "matchers/src/wording.h"

namespace gtest_ctx {

Check::Check(std::string name, std::string expectation, TurnRule on_turn, ResultRule on_result)
    : name_(std::move(name)),
      expectation_(std::move(expectation)),
      on_turn_(std::move(on_turn)),
      on_result_(std::move(on_result)) {}

bool Check::MatchAndExplain(const Turn& turn, std::ostream* why) const {
  std::ostream unheard(nullptr);
  std::ostream& out = why ? *why : unheard;
  out << "which ";
  if (turn.ending != Ending::kNotMeasured) return on_turn_(turn, out);
  out << "was not measured: " << Excerpt(turn.error);
  return false;
}

bool Check::MatchAndExplain(const Result& result, std::ostream* why) const {
  constexpr int kMaxExplained = 3;
  std::ostream unheard(nullptr);
  std::ostream& out = why ? *why : unheard;
  out << "which ";
  const bool measured = !result.turns.empty() &&
                        std::ranges::count(result.turns, Ending::kNotMeasured, &Turn::ending) == 0;
  if (!measured) {
    out << "was not measured";
    return false;
  }
  if (on_result_) return on_result_(result, out);

  int misses = 0;
  for (const Turn& turn : result.turns) {
    if (on_turn_(turn, unheard) || ++misses > kMaxExplained) continue;
    out << (misses > 1 ? "\n  and " : "") << matchers::PlaceIn(result, turn);
    on_turn_(turn, out);
  }
  // The plugin reads this line, so that a known failure cannot spread unseen.
  if (misses > 1) out << "\n  Turns that failed: " << misses;
  if (misses == 0) {
    out << matchers::PlaceIn(result, result.turns.front());
    on_turn_(result.turns.front(), out);
  }
  return misses == 0;
}

void Check::DescribeTo(std::ostream* out) const { *out << name_ << ": " << expectation_; }

// Without the check's name in front: a baseline that excuses a check must not excuse its opposite.
void Check::DescribeNegationTo(std::ostream* out) const {
  *out << "fails the check \"" << name_ << ": " << expectation_ << '"';
}

void PrintTo(Verdict verdict, std::ostream* out) { *out << Name(verdict); }
void PrintTo(Bucket bucket, std::ostream* out) { *out << Name(bucket); }
void PrintTo(Ending ending, std::ostream* out) { *out << Name(ending); }

}  // namespace gtest_ctx
