#include "scope/types.h"

#include <algorithm>

#include "base/text.h"

namespace gtest_ctx::scope {
namespace {

std::optional<std::string> CanonicalInteger(std::string_view text, bool allow_point) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (const std::size_t point = text.find('.'); allow_point && point != std::string_view::npos) {
    if (text.find_first_not_of('0', point + 1) != std::string_view::npos) return std::nullopt;
    text = text.substr(0, point);
  }
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) {
    return std::nullopt;
  }
  text.remove_prefix(std::min(text.find_first_not_of('0'), text.size() - 1));
  return (negative && text != "0" ? "-" : "") + std::string(text);
}

std::optional<std::string> CanonicalUuid(std::string_view text) {
  std::string digits = AsciiLower(text);
  std::erase_if(digits, [](char c) { return c == '-' || c == '{' || c == '}'; });
  if (digits.size() != 32 || digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return std::nullopt;
  }
  for (const std::size_t dash : {20U, 16U, 12U, 8U}) digits.insert(dash, 1, '-');
  return digits;
}

}  // namespace

std::optional<std::string> Canonical(std::string_view text, Type type) {
  if (IsNumber(type)) return CanonicalInteger(text, type == Type::kNumeric);
  if (type == Type::kUuid) return CanonicalUuid(text);
  if (type == Type::kText || type == Type::kLiteral) return std::string(text);
  return std::nullopt;
}

}  // namespace gtest_ctx::scope
