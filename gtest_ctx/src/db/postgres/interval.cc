#include "db/postgres/interval.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include "base/text.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr std::int64_t kMicrosecondsInSecond = 1'000'000;

struct IntervalUnit {
  std::string_view word;
  char letter;
  std::int64_t seconds;
};

// As the server compares them: a year is twelve months of 30 days.
constexpr std::array<IntervalUnit, 6> kIntervalUnits = {{{"year", 'Y', 360 * 86400},
                                                         {"mon", 'M', 30 * 86400},
                                                         {"day", 'D', 86400},
                                                         {"hour", 'H', 3600},
                                                         {"min", 'M', 60},
                                                         {"sec", 'S', 1}}};
constexpr std::span<const IntervalUnit> kCalendarUnits = std::span(kIntervalUnits).first(3);
constexpr std::span<const IntervalUnit> kClockUnits = std::span(kIntervalUnits).last(3);

class IntervalSum {
 public:
  // `field` is a signed number of the first unit, or has one for each: "-4:05:06.5", "1-2".
  void Add(std::string_view field, std::span<const IntervalUnit> units) {
    const std::int64_t sign = field.starts_with('-') ? -1 : 1;
    if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
    for (const IntervalUnit& unit : units) {
      const std::string_view number = field.substr(0, field.find_first_of(":-"));
      const std::size_t point = std::min(number.find('.'), number.size());
      seconds_ += sign * Read(number.substr(0, point)) * unit.seconds;
      if (point < number.size()) {
        std::string fraction(number.substr(point + 1));
        fraction.resize(6, '0');
        microseconds_ += sign * Read(fraction);
      }
      if (number.size() == field.size()) return;
      field.remove_prefix(number.size() + 1);
    }
    is_valid_ = false;
  }

  std::optional<meaning::Interval> Total(bool negated) const {
    if (!is_valid_) return std::nullopt;
    const std::int64_t sign = negated ? -1 : 1;
    const std::int64_t fraction = sign * microseconds_ % kMicrosecondsInSecond;
    const std::int64_t whole = sign * (seconds_ + (microseconds_ / kMicrosecondsInSecond));
    if (fraction < 0) return meaning::Interval{whole - 1, fraction + kMicrosecondsInSecond};
    return meaning::Interval{whole, fraction};
  }

 private:
  // The server's largest field, its hours, fits in 32 bits.
  std::int64_t Read(std::string_view digits) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || end != digits.data() + digits.size()) is_valid_ = false;
    return number;
  }

  std::int64_t seconds_ = 0;
  std::int64_t microseconds_ = 0;
  bool is_valid_ = true;
};

// "1Y2M-3DT4H5M6.5S"
std::optional<meaning::Interval> ParseIsoInterval(std::string_view text) {
  IntervalSum sum;
  std::span<const IntervalUnit> units = kCalendarUnits;
  while (!text.empty()) {
    const std::size_t end = text.find_first_not_of("-.0123456789");
    if (end == std::string_view::npos) return std::nullopt;
    if (text[end] == 'T') {
      units = kClockUnits;
    } else {
      const auto unit = std::ranges::find(units, text[end], &IntervalUnit::letter);
      if (unit == units.end()) return std::nullopt;
      sum.Add(text.substr(0, end), {unit, 1});
    }
    text.remove_prefix(end + 1);
  }
  return sum.Total(/*negated=*/false);
}

// "1 year -3 days +04:05:06", "@ 3 days 4 hours ago" or "+1-2 -3 +4:05:06"
std::optional<meaning::Interval> ParseSpacedInterval(std::string_view text, bool negated) {
  IntervalSum sum;
  const std::vector<std::string> words = Split(text, ' ');
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& field = words[i];
    const std::span<const IntervalUnit> units = kIntervalUnits;
    const auto named = std::ranges::find_if(units, [&](const IntervalUnit& unit) {
      return i + 1 < words.size() && words[i + 1].starts_with(unit.word);
    });
    if (named != units.end()) {
      sum.Add(field, {named, 1});
      ++i;
    } else if (field.find(':') != std::string::npos) {
      sum.Add(field, kClockUnits);
    } else {
      const bool has_months = field.find('-', 1) != std::string::npos;
      sum.Add(field, has_months ? kCalendarUnits.first(2) : kCalendarUnits.last(1));
    }
  }
  return sum.Total(negated);
}

}  // namespace

std::optional<meaning::Interval> ParseInterval(std::string_view text) {
  if (text.starts_with('P')) return ParseIsoInterval(text.substr(1));
  // In the SQL standard's "-3 4:05:06", the one sign is for both fields.
  if (text.starts_with('-') && text.find_first_not_of("0123456789:. ", 1) == std::string::npos) {
    return ParseSpacedInterval(text.substr(1), /*negated=*/true);
  }
  constexpr std::string_view kAgo = " ago";
  const bool is_ago = text.ends_with(kAgo);
  if (is_ago) text.remove_suffix(kAgo.size());
  if (text.starts_with("@ ")) text.remove_prefix(2);
  return ParseSpacedInterval(text, is_ago);
}

}  // namespace gtest_ctx::db::postgres
