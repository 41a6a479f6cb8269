#include "db/snowflake/driver.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <string>
#include <string_view>

#include "base/environment.h"
#include "base/process.h"
#include "base/text.h"

namespace gtest_ctx::db::snowflake {
namespace {

constexpr const char* kLibraryName = "libadbc_driver_snowflake.so";
constexpr const char* kNoDetection = "SNOWFLAKE_DISABLE_PLATFORM_DETECTION";

// The variables that the process started with. glibc hands a constructor main's arguments.
char** first_environment = nullptr;
[[gnu::constructor]] void FindFirstEnvironment(int count, char** arguments) {
  first_environment = arguments + count + 1;
}

bool DriverMayRead(std::string_view entry) {
  const std::string name = AsciiUpper(entry.substr(0, entry.find('=')));
  return name.ends_with("_PROXY") ||
         std::ranges::any_of(
             std::array{"SNOWFLAKE", "SF_", "SSL_", "GO", "XDG_", "HOME", "TMPDIR", "TZ"},
             [&](const char* start) { return name.starts_with(start); });
}

// As it loads, the driver calls the clouds' metadata services for its telemetry, unless a variable
// forbids that. It is written in Go, which reads only the list that the process started with. Once
// setenv has added a name, the C library uses a copy of that list, so an entry of it can be spared.
void TurnOffPlatformDetection(const Location& where) {
  static std::string setting = fmt::format("{}=true", kNoDetection);
  char** spare = nullptr;
  for (char** entry = first_environment; *entry != nullptr; ++entry) {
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

// In the package that pip installs, or else wherever the system keeps libraries.
std::filesystem::path FindDriver() {
  const std::string named = Environment("GTEST_CTX_SNOWFLAKE_DRIVER");
  if (!named.empty()) return named;
  if (FindProgram("python3", Environment("PATH")).empty()) return kLibraryName;
  const ProcessResult found =
      RunProcess({.command = {"python3", "-c",
                              "import sys; del sys.path[0]; import importlib.util; "
                              "print(importlib.util.find_spec('adbc_driver_snowflake').origin)"}});
  if (!found.ok()) return kLibraryName;
  return std::filesystem::path(Trim(found.output)).replace_filename(kLibraryName);
}

}  // namespace

Driver LoadDriver(const std::filesystem::path& file, const Location& where) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const std::filesystem::path path = file.empty() ? FindDriver() : file;
  TurnOffPlatformDetection(where);
  void* library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string problem =
        path == kLibraryName
            ? "Snowflake's driver is not installed"
            : fmt::format("Snowflake's driver cannot be loaded ({})", Excerpt(::dlerror(), 400));
    throw BadInput(where,
                   fmt::format("{}. Run `python3 -m pip install adbc-driver-snowflake`, or give "
                               "the path of {} as 'driver' under 'database'",
                               problem, kLibraryName));
  }

  constexpr int kAdbcVersion = 1'001'000;
  std::array<void*, 58> table = {};  // A struct AdbcDriver.
  const auto init = reinterpret_cast<std::uint8_t (*)(int, void*, AdbcError*)>(
      ::dlsym(library, "AdbcDriverSnowflakeInit"));
  Owned<AdbcError> error;
  if (init == nullptr || init(kAdbcVersion, table.data(), &error) != 0) {
    throw BadInput(where, fmt::format("'{}' is not Snowflake's driver for ADBC 1.1; name {}",
                                      Excerpt(path.string(), 400), kLibraryName));
  }
  Driver driver{};
  const auto take = [&]<typename Function>(Function& function, std::size_t place) {
    function = reinterpret_cast<Function>(table.at(place));
  };
  take(driver.database_init, 3);
  take(driver.database_new, 4);
  take(driver.database_set_option, 5);
  take(driver.database_release, 6);
  take(driver.connection_init, 12);
  take(driver.connection_new, 13);
  take(driver.connection_release, 16);
  take(driver.statement_execute, 20);
  take(driver.statement_new, 23);
  take(driver.statement_release, 25);
  take(driver.statement_set_sql, 27);
  take(driver.statement_cancel, 49);
  return driver;
}

}  // namespace gtest_ctx::db::snowflake
