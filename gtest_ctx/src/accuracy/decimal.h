// Numbers of any length, compared by value.
#ifndef GTEST_CTX_ACCURACY_DECIMAL_H_
#define GTEST_CTX_ACCURACY_DECIMAL_H_

#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx::accuracy {

// `digits` times ten to the `exponent`. Each value has one form, so == compares values.
struct Decimal {
  bool negative = false;
  std::string digits = {};  // No zero at either end; empty for zero.
  int exponent = 0;

  // Reads "-12", "0.50" or "1e-07". Nothing for anything else, such as "NaN".
  static std::optional<Decimal> Parse(std::string_view text);

  bool is_zero() const { return digits.empty(); }
  bool is_whole() const { return exponent >= 0; }
  Decimal Shifted(int places) const;  // Times ten to the `places`.
  Decimal Negated() const;
  double ToDouble() const;

  friend bool operator==(const Decimal&, const Decimal&) = default;
};

// Whether they differ by at most `tolerance` of the truth.
bool IsWithin(double truth, double given, double tolerance);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_DECIMAL_H_
