#include "db/postgres/money.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>

#include "db/results.h"

namespace gtest_ctx::db::postgres {
namespace {

std::string DigitsOfMoney(std::string_view text) {
  std::string digits;
  std::ranges::copy_if(text, std::back_inserter(digits),
                       [](char c) { return c >= '0' && c <= '9'; });
  return digits;
}

// What stands before and after the number.
std::pair<std::string_view, std::string_view> MarksOfMoney(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  return {text.substr(0, text.find_first_of(kDigits)), text.substr(text.find_last_of(kDigits) + 1)};
}

}  // namespace

std::optional<Value> ParseMoney(std::string_view text, std::string_view minus_one) {
  std::string digits = DigitsOfMoney(text);
  const std::size_t fewest = DigitsOfMoney(minus_one).size();
  if (fewest == 0 || digits.size() < fewest) return std::nullopt;
  digits.insert(digits.size() - (fewest - 1), ".");
  return DecimalValue((MarksOfMoney(text) == MarksOfMoney(minus_one) ? "-" : "") + digits);
}

}  // namespace gtest_ctx::db::postgres
