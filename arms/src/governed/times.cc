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

// SQLite keeps a time as text in several layouts, as a Julian day or as Unix seconds.
std::string JulianDay(const std::string& column) {
  return fmt::format(
      "CASE typeof({0}) WHEN 'integer' THEN julianday({0}, 'unixepoch') ELSE julianday({0}) END",
      column);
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
  if (builder.is_postgres()) {
    return fmt::format("{} {} CAST({} AS timestamptz)", alias[field], comparison,
                       builder.Bind(FormatMoment(moment)));
  }
  // "Up to 9999-12-31" ends one moment past the last that SQLite reads.
  const Moment last = ParseTimeSpan("9999-12-31T23:59:59.999")->start;
  return fmt::format("{} {} julianday({})", JulianDay(alias[field]), comparison,
                     builder.Bind(FormatMoment(std::min(moment, last))));
}

std::string DatePrefix(const SqlBuilder& builder, const Alias& alias, const Field& field,
                       int size) {
  const bool is_epoch = field.type == Field::Type::kEpochMs;
  const std::string column = alias[field];
  const std::string date =
      builder.is_postgres()
          ? fmt::format("to_char({}, 'YYYY-MM-DD')",
                        is_epoch ? "to_timestamp(" + column + " / 1000.0)" : column)
          : fmt::format("date({})",
                        is_epoch ? column + " / 1000.0, 'unixepoch'" : JulianDay(column));
  return fmt::format("substr({}, 1, {})", date, size);
}

}  // namespace gtest_ctx::arms
