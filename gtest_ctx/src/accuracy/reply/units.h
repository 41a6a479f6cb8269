// Units of time, length, weight and the like, in a reply or a question.
#ifndef GTEST_CTX_ACCURACY_REPLY_UNITS_H_
#define GTEST_CTX_ACCURACY_REPLY_UNITS_H_

#include <optional>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

struct Unit {
  enum class Measure { kTime, kLength, kWeight, kVolume, kEnergy, kData, kMoney };

  Measure measure = Measure::kTime;
  double size = 1;  // In the measure's own base, which for time is the second.

  friend bool operator==(const Unit&, const Unit&) = default;
};

std::optional<Unit> UnitOf(const Figure& figure, const Tokens& tokens);

// The unit of that measure in which the question wants its answer: "in minutes", "how many days".
std::optional<Unit> UnitAskedFor(const Passage& question, Unit::Measure measure);

// Whether the figure is in a unit that no factor turns into the one that was asked for: another
// currency, or another scale of temperature.
bool IsInOtherUnit(const Figure& figure, const Passage& reply, const Passage& question);

// What to multiply the figure by to have it in the unit that was asked for. 1 when either is not
// named.
double ToAskedUnit(const Figure& figure, const Passage& reply, const Passage& question);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_UNITS_H_
