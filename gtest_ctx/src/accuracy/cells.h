// When two database values are the same.
#ifndef GTEST_CTX_ACCURACY_CELLS_H_
#define GTEST_CTX_ACCURACY_CELLS_H_

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

inline constexpr double kDefaultTolerance = 1e-6;

// A question's own relative tolerance, if it has one.
using Tolerance = std::optional<double>;

bool SameValue(const Value& truth, const Value& given, Tolerance tolerance);

// Nothing unless it is a finite number.
std::optional<double> Magnitude(const Value& value);
// Whether a value whose numbers are merely near can be the same as this one.
bool IsInexact(const Value& value, Tolerance tolerance);
// A number that is near for values that are the same: an amount, or the summed sizes of a list's
// numbers. Nothing when the value holds no finite number.
std::optional<double> Measure(const Value& value);
// Orders values by their numbers alone, so that near ones come together.
std::partial_ordering CompareNumbers(const Value& left, const Value& right);

// Equal for values that are the same with no tolerance at all.
std::uint64_t HashValue(const Value& value);
std::uint64_t HashRow(const Row& row);
std::uint64_t Mix(std::uint64_t hash, std::uint64_t next);

// `42` or `('Leeds', 3, NULL)`, safe to print.
std::string Describe(const Row& row);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_CELLS_H_
