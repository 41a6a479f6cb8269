#include "db/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "base/instant.h"
#include "base/text.h"

namespace gtest_ctx::db {
namespace {

// In `shape`, 9 stands for any digit and T for itself or a space.
bool StartsInShape(std::string_view text, std::string_view shape) {
  return text.size() >= shape.size() &&
         std::equal(shape.begin(), shape.end(), text.begin(), [](char wanted, char found) {
           if (wanted == '9') return found >= '0' && found <= '9';
           return found == wanted || (wanted == 'T' && found == ' ');
         });
}

std::string_view WithoutTrailingZeros(std::string_view number) {
  if (number.find('.') == std::string_view::npos) return number;
  while (number.ends_with('0')) number.remove_suffix(1);
  if (number.ends_with('.')) number.remove_suffix(1);
  return number;
}

Value PlainText(std::string_view text) { return {Value::Kind::kText, std::string(text)}; }

template <typename Number>
Value ShortestDecimal(Number number) {
  if (std::isnan(number)) return DecimalValue("NaN");
  if (std::isinf(number)) return DecimalValue(number > 0 ? "Infinity" : "-Infinity");
  return DecimalValue(fmt::format("{}", number));
}

}  // namespace

Value BlobValue(std::string_view bytes) {
  std::string hex = "\\x";
  for (const unsigned char byte : bytes) hex += fmt::format("{:02x}", byte);
  return {Value::Kind::kText, std::move(hex)};
}

Value DecimalValue(std::string_view text) {
  if (text.find('e') == std::string_view::npos) text = WithoutTrailingZeros(text);
  return {Value::Kind::kDecimal, std::string(text == "-0" ? "0" : text)};
}

Value ScaledValue(std::string digits, std::size_t scale) {
  if (scale == 0) return {Value::Kind::kInteger, std::move(digits)};
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  if (digits.size() - sign <= scale) digits.insert(sign, scale + 1 + sign - digits.size(), '0');
  return DecimalValue(digits.insert(digits.size() - scale, "."));
}

Value FloatValue(float number) { return ShortestDecimal(number); }
Value FloatValue(double number) { return ShortestDecimal(number); }

Value DateValue(std::string_view text) {
  constexpr std::string_view kShape = "9999-99-99";
  if (text.size() != kShape.size() || !StartsInShape(text, kShape)) return PlainText(text);
  return {Value::Kind::kDate, std::string(text)};
}

Value TimestampValue(std::string_view text) {
  constexpr std::string_view kShape = "9999-99-99T99:99:99";
  if (!StartsInShape(text, kShape)) return DateValue(text);
  std::string seconds(text.substr(0, kShape.size()));
  seconds[kShape.find('T')] = 'T';
  const std::string_view rest = text.substr(kShape.size());
  const std::size_t zone_start = std::min(rest.find_first_not_of(".0123456789"), rest.size());
  const std::string_view fraction = WithoutTrailingZeros(rest.substr(0, zone_start));
  const std::string_view zone = rest.substr(zone_start);

  if (!zone.empty() && zone != "+00" && zone != "Z") {
    const auto instant = ParseInstant(seconds + std::string(zone));
    if (!instant) return PlainText(text);
    seconds = FormatInstant(*instant).substr(0, kShape.size());
  }
  return {Value::Kind::kTimestamp,
          fmt::format("{}{}{}", seconds, fraction, zone.empty() ? "" : "Z")};
}

std::string TimeOfDayText(std::int64_t seconds, std::int64_t fraction, int digits) {
  std::string text =
      fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (fraction == 0) return text;
  text += fmt::format(".{:0{}}", fraction, digits);
  return text.substr(0, text.find_last_not_of('0') + 1);
}

bool RowCollector::Add(Row row) {
  for (const Value& value : row) bytes_ += kBytesPerValue + value.text.size();
  data_.rows.push_back(std::move(row));
  return data_.rows.size() <= kMaxResultRows && bytes_ <= kMaxResultBytes;
}

QueryResult Refused(std::string why) {
  return {.data = {}, .error = QueryError{QueryError::Kind::kInvalid, std::move(why)}};
}

QueryResult TooLarge() {
  return {.data = {},
          .error = QueryError{QueryError::Kind::kTooLarge,
                              fmt::format("the result is larger than {} rows or {} MiB",
                                          Grouped(kMaxResultRows), kMaxResultBytes >> 20U)}};
}

QueryResult TimedOut(std::chrono::milliseconds timeout) {
  return {.data = {},
          .error = QueryError{
              QueryError::Kind::kTimedOut,
              fmt::format("the statement was cancelled at the timeout of {} ms", timeout.count())}};
}

}  // namespace gtest_ctx::db
