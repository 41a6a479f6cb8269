#include "db/duckdb/times.h"

#include <fmt/format.h>

#include <chrono>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "db/results.h"
#include "types/value_meaning.h"

namespace gtest_ctx::db::duckdb {
namespace {

constexpr std::int64_t kSecondsInDay = 86'400;
constexpr std::int64_t kMillion = 1'000'000;

// The quotient, rounded down, and a remainder that is never negative.
std::pair<std::int64_t, std::int64_t> DivideDown(std::int64_t number, std::int64_t by) {
  const std::int64_t rest = number % by;
  return rest < 0 ? std::pair(number / by - 1, rest + by) : std::pair(number / by, rest);
}

template <typename Number>
std::optional<Value> InfiniteTime(Number number) {
  constexpr Number kLargest = std::numeric_limits<Number>::max();
  if (number != kLargest && number != -kLargest) return std::nullopt;
  return Value{Value::Kind::kText, number > 0 ? "infinity" : "-infinity"};
}

// `time` goes between the day and its era. std::chrono's years stop at 32,767, but the calendar
// repeats every 400.
std::string DayText(std::int64_t days, std::string_view time) {
  const auto [cycles, rest] = DivideDown(days, 146'097);
  const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(rest))};
  const std::int64_t year = static_cast<int>(day.year()) + (400 * cycles);
  return fmt::format("{:04}-{:02}-{:02}{}{}", year > 0 ? year : 1 - year,
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()), time,
                     year > 0 ? "" : " BC");
}

std::string IntervalText(const StoredInterval& interval) {
  std::vector<std::string> parts;
  bool after_negative = false;
  const auto add = [&](std::int64_t count, std::string_view unit) {
    if (count == 0) return;
    parts.push_back(fmt::format("{}{} {}{}", after_negative && count > 0 ? "+" : "", count, unit,
                                count == 1 ? "" : "s"));
    after_negative = count < 0;
  };
  add(interval.months / 12, "year");
  add(interval.months % 12, "mon");
  add(interval.days, "day");
  if (interval.microseconds != 0 || parts.empty()) {
    const std::int64_t sign = interval.microseconds < 0 ? -1 : 1;
    const char* const plus = after_negative ? "+" : "";
    parts.push_back((sign < 0 ? "-" : plus) + TimeOfDayText(interval.microseconds / kMillion * sign,
                                                            interval.microseconds % kMillion * sign,
                                                            6));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace

Value DateFromDays(std::int32_t days) {
  return InfiniteTime(days).value_or(DateValue(DayText(days, "")));
}

Value TimestampFromTicks(std::int64_t ticks, int digits, std::string_view zone) {
  if (std::optional<Value> infinite = InfiniteTime(ticks)) return *std::move(infinite);
  std::int64_t per_second = 1;
  for (int i = 0; i < digits; ++i) per_second *= 10;
  const auto [seconds, fraction] = DivideDown(ticks, per_second);
  const auto [days, time] = DivideDown(seconds, kSecondsInDay);
  return TimestampValue(
      DayText(days, fmt::format(" {}{}", TimeOfDayText(time, fraction, digits), zone)));
}

Value TimeFromMicroseconds(std::int64_t microseconds) {
  return {Value::Kind::kText, TimeOfDayText(microseconds / kMillion, microseconds % kMillion, 6)};
}

Value IntervalFrom(const StoredInterval& interval) {
  const auto [seconds, fraction] = DivideDown(interval.microseconds, kMillion);
  const std::int64_t days = (std::int64_t{interval.months} * 30) + interval.days;
  return WithMeaning({Value::Kind::kText, IntervalText(interval)},
                     meaning::Interval{(days * kSecondsInDay) + seconds, fraction});
}

}  // namespace gtest_ctx::db::duckdb
