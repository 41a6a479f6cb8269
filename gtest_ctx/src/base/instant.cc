#include "base/instant.h"

#include <fmt/format.h>
#include <time.h>  // NOLINT(modernize-deprecated-headers): strptime and timegm are not in <ctime>.

namespace gtest_ctx {

std::optional<std::chrono::sys_seconds> ParseInstant(std::string_view text) {
  const std::string terminated(text);
  for (const char* layout :
       {"%Y-%m-%dT%H:%M:%S%z", "%Y-%m-%d %H:%M:%S%z", "%Y-%m-%dT%H:%M%z", "%Y-%m-%d %H:%M%z",
        "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    tm parts{};
    const char* rest = strptime(terminated.c_str(), layout, &parts);
    if (rest == nullptr || *rest != '\0' || text.find('-') != 4) continue;
    const int day = parts.tm_mday;
    const std::chrono::seconds offset(parts.tm_gmtoff);
    const std::chrono::seconds since_epoch(timegm(&parts));
    // timegm rolls 30 February over into March.
    if (parts.tm_mday != day) return std::nullopt;
    return std::chrono::sys_seconds(since_epoch - offset);
  }
  return std::nullopt;
}

std::string FormatInstant(std::chrono::sys_seconds instant) {
  const auto midnight = std::chrono::floor<std::chrono::days>(instant);
  const std::chrono::year_month_day date(midnight);
  const std::chrono::hh_mm_ss time(instant - midnight);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count());
}

}  // namespace gtest_ctx
