#include "accuracy/decimal.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <system_error>

namespace gtest_ctx::accuracy {

std::optional<Decimal> Decimal::Parse(std::string_view text) {
  Decimal number{.negative = text.starts_with('-')};
  if (number.negative) text.remove_prefix(1);
  if (const std::size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    std::string_view power = text.substr(e + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    std::int16_t exponent = 0;
    const auto [end, error] = std::from_chars(power.data(), power.data() + power.size(), exponent);
    if (error != std::errc() || end != power.data() + power.size()) return std::nullopt;
    number.exponent = exponent;
    text = text.substr(0, e);
  }
  number.digits = text;
  if (const std::size_t point = text.find('.'); point != std::string_view::npos) {
    number.digits.erase(point, 1);
    number.exponent -= static_cast<int>(number.digits.size() - point);
  }
  if (number.digits.empty() || number.digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  if (number.is_zero()) return Decimal();
  for (; number.digits.back() == '0'; ++number.exponent) number.digits.pop_back();
  return number;
}

Decimal Decimal::Shifted(int places) const {
  return is_zero() ? *this : Decimal{negative, digits, exponent + places};
}

Decimal Decimal::Negated() const {
  return is_zero() ? *this : Decimal{!negative, digits, exponent};
}

double Decimal::ToDouble() const {
  const std::string text = fmt::format("{}0{}e{}", negative ? "-" : "", digits, exponent);
  double value = std::numeric_limits<double>::quiet_NaN();  // Out of range: near to nothing.
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

bool IsWithin(double truth, double given, double tolerance) {
  return std::abs(truth - given) <= tolerance * std::abs(truth);
}

}  // namespace gtest_ctx::accuracy
