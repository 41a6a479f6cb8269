// Steps that the hand-written scanners share. An offset past the end of the text is allowed.
#ifndef GTEST_CTX_SQL_SCANNING_H_
#define GTEST_CTX_SQL_SCANNING_H_

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace gtest_ctx::sql {

inline constexpr std::string_view kDecimalDigits = "0123456789";

// Whether the character at `at` is one of `choices`.
inline bool HasAt(std::string_view text, std::size_t at, std::string_view choices) {
  return at < text.size() && choices.find(text[at]) != std::string_view::npos;
}

// The first offset from `at` on whose character is not one of `choices`.
inline std::size_t EndOfRun(std::string_view text, std::size_t at, std::string_view choices) {
  return std::min(text.find_first_not_of(choices, at), text.size());
}

// The length of the number that `text` starts with, such as 12, .5 or 1.5e-3.
inline std::size_t DecimalLength(std::string_view text) {
  std::size_t end = EndOfRun(text, 0, kDecimalDigits);
  if (HasAt(text, end, ".")) end = EndOfRun(text, end + 1, kDecimalDigits);
  const std::size_t exponent = end + (HasAt(text, end + 1, "+-") ? 2 : 1);
  const bool has_exponent = HasAt(text, end, "eE") && HasAt(text, exponent, kDecimalDigits);
  return has_exponent ? EndOfRun(text, exponent, kDecimalDigits) : end;
}

}  // namespace gtest_ctx::sql

#endif  // GTEST_CTX_SQL_SCANNING_H_
