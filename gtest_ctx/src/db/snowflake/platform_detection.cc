#include "db/snowflake/platform_detection.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "base/text.h"

namespace gtest_ctx::db::snowflake {
namespace {

constexpr const char* kNoDetection = "SNOWFLAKE_DISABLE_PLATFORM_DETECTION";

// The variables that the process started with. glibc hands a constructor main's arguments.
char** initial_environment = nullptr;
[[gnu::constructor]] void FindInitialEnvironment(int count, char** arguments) {
  initial_environment = arguments + count + 1;
}

bool DriverMayRead(std::string_view entry) {
  const std::string name = AsciiUpper(entry.substr(0, entry.find('=')));
  return name.ends_with("_PROXY") ||
         std::ranges::any_of(
             std::array{"SNOWFLAKE", "SF_", "SSL_", "GO", "XDG_", "HOME", "TMPDIR", "TZ"},
             [&](const char* start) { return name.starts_with(start); });
}

}  // namespace

// The driver is written in Go, which reads only the list that the process started with. Once setenv
// has added a name, the C library uses a copy of that list, so an entry of it can be spared.
void TurnOffPlatformDetection(const Location& where) {
  static std::string setting = fmt::format("{}=true", kNoDetection);
  char** spare = nullptr;
  for (char** entry = initial_environment; *entry != nullptr; ++entry) {
    if (*entry == setting) return;
    if (std::string_view(*entry).starts_with(fmt::format("{}=", kNoDetection))) {
      *entry = setting.data();
      return;
    }
    if (!DriverMayRead(*entry)) spare = entry;
  }
  if (spare == nullptr || ::setenv(kNoDetection, "true", /*replace=*/1) != 0) {
    throw BadInput(where, fmt::format("set {} in the environment, or Snowflake's driver will call "
                                      "the clouds' metadata services",
                                      setting));
  }
  *spare = setting.data();
}

}  // namespace gtest_ctx::db::snowflake
