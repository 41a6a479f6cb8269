#include "arms/src/governed/times.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/instant.h"

namespace gtest_ctx::arms {
namespace {

std::string FormatMoment(Moment moment) {
  const auto second = std::chrono::floor<std::chrono::seconds>(moment);
  std::string text = FormatInstant(second);
  return text.insert(text.size() - 1, fmt::format(".{:06}", (moment - second).count()));
}

}  // namespace

std::optional<TimeSpan> ParseTimeSpan(std::string_view text) {
  using std::chrono::microseconds;
  const auto colons = std::ranges::count(text.substr(0, text.find_first_of("+-Z", 10)), ':');
  microseconds length = colons == 0   ? microseconds(std::chrono::days(1))
                        : colons == 1 ? microseconds(std::chrono::minutes(1))
                                      : microseconds(std::chrono::seconds(1));
  microseconds fraction(0);
  std::string whole(text);
  if (const std::size_t point = whole.find('.'); point != std::string::npos && colons == 2) {
    const std::size_t end =
        std::min(whole.find_first_not_of("0123456789", point + 1), whole.size());
    for (std::size_t i = point + 1; i < end && length.count() > 1; ++i) {
      length /= 10;
      fraction += length * (whole[i] - '0');
    }
    whole.erase(point, end - point);
  }
  const std::optional<std::chrono::sys_seconds> instant = ParseInstant(whole);
  if (!instant) return std::nullopt;
  return TimeSpan{*instant + fraction, *instant + fraction + length};
}

std::string CompareTime(SqlBuilder& builder, const Alias& alias, const Field& field,
                        std::string_view comparison, Moment moment) {
  if (field.type == Field::Type::kEpochMs) {
    const auto since_epoch =
        std::chrono::ceil<std::chrono::milliseconds>(moment).time_since_epoch();
    return fmt::format("{} {} CAST({} AS bigint)", alias[field], comparison,
                       builder.Bind(std::to_string(since_epoch.count())));
  }
  const Dialect& dialect = builder.dialect();
  // "Up to 9999-12-31" may end one moment past the last that the engine reads.
  if (!dialect.latest_time.empty())
    moment = std::min(moment, ParseTimeSpan(dialect.latest_time)->start);
  return fmt::format(
      "{} {} {}", fmt::format(fmt::runtime(dialect.time_of_column), alias[field]), comparison,
      fmt::format(fmt::runtime(dialect.time_of_text), builder.Bind(FormatMoment(moment))));
}

std::string DatePrefix(const SqlBuilder& builder, const Alias& alias, const Field& field,
                       int size) {
  const Dialect& dialect = builder.dialect();
  const std::string date =
      field.type == Field::Type::kEpochMs
          ? fmt::format(fmt::runtime(dialect.day_of_epoch_ms), alias[field])
          : fmt::format(fmt::runtime(dialect.day_of_time),
                        fmt::format(fmt::runtime(dialect.time_of_column), alias[field]));
  return fmt::format("substr({}, 1, {})", date, size);
}

}  // namespace gtest_ctx::arms
