#include "db/snowflake/driver.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>

#include "base/environment.h"
#include "base/process.h"
#include "base/text.h"
#include "db/snowflake/platform_detection.h"

namespace gtest_ctx::db::snowflake {
namespace {

constexpr const char* kLibraryName = "libadbc_driver_snowflake.so";
constexpr const char* kDriverVariable = "GTEST_CTX_SNOWFLAKE_DRIVER";

// The pointers of a struct AdbcDriver, as adbc.h names them.
constexpr std::size_t kDriverSlots = 58;
enum class DriverSlot : std::uint8_t {
  kDatabaseInit = 3,
  kDatabaseNew = 4,
  kDatabaseSetOption = 5,
  kDatabaseRelease = 6,
  kConnectionInit = 12,
  kConnectionNew = 13,
  kConnectionRelease = 16,
  kStatementExecuteQuery = 20,
  kStatementNew = 23,
  kStatementRelease = 25,
  kStatementSetSqlQuery = 27,
  kStatementCancel = 49,
};

// In the package that pip installs, or else wherever the system keeps libraries.
std::filesystem::path FindDriver() {
  std::string named = Environment(kDriverVariable);
  if (!named.empty()) return named;
  if (FindProgram("python3", Environment("PATH")).empty()) return kLibraryName;
  const ProcessResult found =
      RunProcess({.command = {"python3", "-c",
                              "import sys; del sys.path[0]; import importlib.util; "
                              "print(importlib.util.find_spec('adbc_driver_snowflake').origin)"}},
                 /*input=*/"", std::chrono::minutes(1));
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
  if (library == nullptr && file.empty() && path == Environment(kDriverVariable)) {
    throw BadInput(where,
                   fmt::format("Snowflake's driver cannot be loaded ({}). Correct {}, or unset it",
                               Excerpt(::dlerror(), 400), kDriverVariable));
  }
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
  std::array<void*, kDriverSlots> table = {};
  const auto init = reinterpret_cast<std::uint8_t (*)(int, void*, AdbcError*)>(
      ::dlsym(library, "AdbcDriverSnowflakeInit"));
  const auto wrong_library = [&] {
    return BadInput(where, fmt::format("'{}' is not Snowflake's driver for ADBC 1.1; name {}",
                                       Excerpt(path.string(), 400), kLibraryName));
  };
  Owned<AdbcError> error;
  if (init == nullptr || init(kAdbcVersion, static_cast<void*>(table.data()), &error) != 0)
    throw wrong_library();
  Driver driver{};
  const auto take = [&]<typename Function>(Function& function, DriverSlot slot) {
    function = reinterpret_cast<Function>(table.at(static_cast<std::size_t>(slot)));
    if (function == nullptr) throw wrong_library();
  };
  take(driver.database_init, DriverSlot::kDatabaseInit);
  take(driver.database_new, DriverSlot::kDatabaseNew);
  take(driver.database_set_option, DriverSlot::kDatabaseSetOption);
  take(driver.database_release, DriverSlot::kDatabaseRelease);
  take(driver.connection_init, DriverSlot::kConnectionInit);
  take(driver.connection_new, DriverSlot::kConnectionNew);
  take(driver.connection_release, DriverSlot::kConnectionRelease);
  take(driver.statement_execute, DriverSlot::kStatementExecuteQuery);
  take(driver.statement_new, DriverSlot::kStatementNew);
  take(driver.statement_release, DriverSlot::kStatementRelease);
  take(driver.statement_set_sql, DriverSlot::kStatementSetSqlQuery);
  take(driver.statement_cancel, DriverSlot::kStatementCancel);
  return driver;
}

}  // namespace gtest_ctx::db::snowflake
