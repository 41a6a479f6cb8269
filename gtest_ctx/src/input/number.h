#ifndef GTEST_CTX_INPUT_NUMBER_H_
#define GTEST_CTX_INPUT_NUMBER_H_

#include <charconv>
#include <optional>
#include <string_view>
#include <system_error>

namespace gtest_ctx::input {

// Nothing unless all of `text` is one number that the type can hold.
template <typename Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole = error == std::errc() && stop == text.data() + text.size();
  return is_whole ? std::optional(number) : std::nullopt;
}

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_NUMBER_H_
