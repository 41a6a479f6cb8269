#include "input/timeout.h"

#include <charconv>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/text.h"

namespace gtest_ctx::input {

std::optional<std::chrono::milliseconds> ReadTimeout(const Config& timeout) {
  if (!timeout) return std::nullopt;
  const std::map<std::string_view, std::int64_t> units = {{"ms", 1}, {"s", 1000}, {"min", 60'000}};
  const std::string text = timeout.Text();
  int count = 0;
  const char* rest = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  const auto unit = units.find(Trim(rest));
  if (unit != units.end() && count > 0) {
    const std::chrono::milliseconds duration(count * unit->second);
    if (duration <= std::chrono::hours(24)) return duration;
  }
  timeout.Reject("'timeout' must be a time such as 500ms, 10s or 2min, and at most a day");
  return std::nullopt;
}

}  // namespace gtest_ctx::input
