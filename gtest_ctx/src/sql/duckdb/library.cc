#include "sql/duckdb/library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/environment.h"
#include "base/process.h"
#include "base/text.h"
#include "gtest_ctx/error.h"
#include "sql/duckdb/python_module.h"

namespace gtest_ctx::sql::duckdb {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibraryVariable = "GTEST_CTX_DUCKDB";
constexpr std::string_view kTestedVersion = "2.0.1";  // As in scripts/duckdb.

bool IsSupported(std::string_view version) {
  if (version.starts_with("v2.")) return true;
  if (!version.starts_with("v1.")) return false;
  int minor = 0;
  std::from_chars(version.data() + 3, version.data() + version.size(), minor);
  return minor >= 4;
}

Api FunctionsOf(void* library) {
  Api api;
  const auto find = [&]<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(::dlsym(library, name));
    if (function == nullptr) throw BadInput(fmt::format("it has no function {}", name));
  };
  find(api.library_version, "duckdb_library_version");
  if (!IsSupported(api.library_version())) {
    throw BadInput(fmt::format("it is {}, and 1.4 to 2.x are supported", api.library_version()));
  }
#define GTEST_CTX_DUCKDB_FIND(name, type) find(api.name, "duckdb_" #name);
  GTEST_CTX_DUCKDB_FUNCTIONS(GTEST_CTX_DUCKDB_FIND)
#undef GTEST_CTX_DUCKDB_FIND
  return api;
}

// The Python package's module, or else the C library. Empty when the folder has neither.
fs::path LibraryIn(const fs::path& folder) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("_duckdb.") && name.ends_with(".so")) return entry.path();
  }
  const fs::path plain = folder / "libduckdb.so";
  return folder.is_absolute() && fs::exists(plain, absent) ? plain : fs::path();
}

fs::path InstallFolder() {
  const fs::path cache = CacheFolder();
  return cache.empty() ? cache : cache / "duckdb";
}

fs::path BesideThisProgram() {
  std::error_code unknown;
  const fs::path program = fs::read_symlink("/proc/self/exe", unknown);
  return unknown ? fs::path() : LibraryIn(program.parent_path() / "gtest-ctx-duckdb");
}

fs::path InTheCache() { return LibraryIn(InstallFolder()); }

fs::path InUsersPython() {
  if (FindProgram("python3", Environment("PATH")).empty()) return {};
  // Nothing is imported, and the current folder is not searched.
  const ProcessResult found =
      RunProcess({.command = {"python3", "-c",
                              "import sys; sys.path = [p for p in sys.path if p]\n"
                              "import importlib.util as u; print(u.find_spec('_duckdb').origin)"}},
                 "", std::chrono::seconds(30));
  return found.ok() ? fs::path(Trim(found.output)) : fs::path();
}

fs::path OnTheSystem() {
  std::vector<std::string> folders = Split(Environment("LD_LIBRARY_PATH"), ':');
  folders.insert(folders.end(), {"/usr/local/lib", "/usr/lib", "/usr/lib64"});
  for (const std::string& folder : folders) {
    if (!folder.starts_with('/')) continue;
    if (fs::path file = LibraryIn(folder); !file.empty()) return file;
  }
  return {};
}

Api LoadNamedLibrary(const fs::path& named) {
  try {
    std::error_code ignored;
    const fs::path file = fs::is_directory(named, ignored) ? LibraryIn(fs::absolute(named)) : named;
    if (file.empty()) throw BadInput("the folder holds no DuckDB library");
    return FunctionsOf(OpenWithoutPython(file));
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("cannot load DuckDB from '{}': {}. Mend or unset {}",
                               Printable(named.string()), error.what(), kLibraryVariable));
  }
}

Api LoadLibrary() {
  if (const std::string named = Environment(kLibraryVariable); !named.empty()) {
    return LoadNamedLibrary(named);
  }
  std::optional<std::string> problem;
  for (const auto look : {BesideThisProgram, InTheCache, InUsersPython, OnTheSystem}) {
    const fs::path file = look();
    if (file.empty()) continue;
    try {
      return FunctionsOf(OpenWithoutPython(file));
    } catch (const BadInput& error) {
      if (problem) continue;
      problem =
          fmt::format("cannot load DuckDB from '{}': {}", Printable(file.string()), error.what());
    }
  }
  throw BadInput({}, problem.value_or("DuckDB is not installed") + ". Run: " + InstallCommand(),
                 ErrorCause::kMissingSetting);
}

bool& HasThreadEnded() {
  thread_local bool has_ended = false;
  return has_ended;
}

struct ThreadEndMarker {
  ~ThreadEndMarker() { HasThreadEnded() = true; }
};

}  // namespace

const Api& Library() {
  static const Api kApi = LoadLibrary();
  if (!HasThreadEnded()) {
    thread_local const ThreadEndMarker kMarker;
  }
  return kApi;
}

void Release(Handle handle, void (*destroy)(Handle*)) {
  if (!HasThreadEnded()) {
    destroy(&handle);
    return;
  }
  // Still reachable, so that a leak checker does not report it. Only the exiting thread gets here.
  static auto* const kLeftOpen = new std::vector<Handle>;
  kLeftOpen->push_back(handle);
}

std::string LibraryVersion() { return Library().library_version() + 1; }

std::string InstallCommand() {
  const fs::path folder = InstallFolder();
  return fmt::format("python3 -m pip install --upgrade {}duckdb=={}",
                     folder.empty() ? "" : "--target " + ShellQuoted(folder.string()) + " ",
                     kTestedVersion);
}

}  // namespace gtest_ctx::sql::duckdb
