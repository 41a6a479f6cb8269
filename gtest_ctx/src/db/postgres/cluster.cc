#include "db/postgres/cluster.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <glob.h>
#include <pwd.h>
#include <string.h>  // NOLINT(modernize-deprecated-headers): strverscmp is not in <cstring>.
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <system_error>

#include "base/descriptor.h"
#include "base/environment.h"
#include "base/hash.h"
#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::db::postgres {
namespace {

namespace fs = std::filesystem;

// Plain C would sort the same, but break 'É' ILIKE 'é'. Small WAL segments are quick to copy.
const std::vector<std::string> kInitdbOptions = {"--no-sync",
                                                 "--auth=trust",
                                                 "--encoding=UTF8",
                                                 "--locale=C",
                                                 "--lc-ctype=C.UTF-8",
                                                 "--wal-segsize=1",
                                                 fmt::format("--username={}", kSuperuser)};

bool HoldsServer(const fs::path& bin) {
  return ::access((bin / "postgres").c_str(), X_OK) == 0 &&
         ::access((bin / "initdb").c_str(), X_OK) == 0;
}

fs::path NewestMatch(const char* pattern) {
  fs::path newest;
  glob_t found{};
  if (::glob(pattern, 0, nullptr, &found) == 0) {
    for (std::size_t i = 0; i < found.gl_pathc; ++i) {
      const char* bin = found.gl_pathv[i];
      if (HoldsServer(bin) && ::strverscmp(bin, newest.c_str()) > 0) newest = bin;
    }
  }
  ::globfree(&found);
  return newest;
}

// A prefix for conda-forge's PostgreSQL that FindBin looks in. Root's server runs under another
// account, which cannot read root's home.
fs::path CondaPrefix() {
  const fs::path cache = CacheFolder();
  return ::geteuid() == 0 || cache.empty() ? "/usr/local/pgsql" : cache / "postgresql";
}

// One command that this user can run on this machine.
std::string HowToInstall() {
  const auto has = [](const char* name) { return !FindProgram(name, Environment("PATH")).empty(); };
  if (::geteuid() == 0) {
    if (has("apt-get")) return "Run: apt-get update && apt-get install -y postgresql";
    if (has("dnf")) return "Run: dnf install -y postgresql-server postgresql-contrib";
  }
  const std::string create =
      fmt::format("create -y -p {} --override-channels -c conda-forge postgresql",
                  ShellQuoted(CondaPrefix().string()));
  for (const char* program : {"micromamba", "mamba", "conda"}) {
    if (has(program)) return fmt::format("Run: {} {}", program, create);
  }
  return "Install micromamba, which is one file and needs no root, and run: micromamba " + create;
}

fs::path FindBin() {
  if (const std::string chosen = Environment("GTEST_CTX_PG_BIN"); !chosen.empty()) {
    if (HoldsServer(chosen)) return fs::canonical(chosen);
    throw BadInput(fmt::format(
        "GTEST_CTX_PG_BIN is '{}', which does not hold both postgres and initdb", Excerpt(chosen)));
  }
  // PATH may have a link or a wrapper; only the real folder has the other programs too.
  if (const fs::path on_path = FindProgram("postgres", Environment("PATH")); !on_path.empty()) {
    fs::path bin = fs::canonical(on_path).parent_path();
    if (HoldsServer(bin) && fs::exists(bin / "pg_controldata")) return bin;
  }
  for (const char* pattern :
       {"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/local/pgsql/bin"}) {
    if (fs::path bin = NewestMatch(pattern); !bin.empty()) return bin;
  }
  if (fs::path bin = CondaPrefix() / "bin"; HoldsServer(bin)) return bin;
  throw BadInput(
      "a private database needs PostgreSQL's server programs, which were not found "
      "(GTEST_CTX_PG_BIN can name their folder). " +
      HowToInstall());
}

std::optional<Account> ServerAccount() {
  if (::geteuid() != 0) return std::nullopt;
  for (const char* name : {"postgres", "nobody"}) {
    if (const passwd* entry = ::getpwnam(name)) return Account{entry->pw_uid, entry->pw_gid};
  }
  constexpr uid_t kNobody = 65534;
  return Account{kNobody, kNobody};
}

fs::path CachedClusterOf(const fs::path& bin) {
  const fs::path cache = CacheFolder();
  if (cache.empty()) return {};
  const fs::path server = bin / "postgres";
  const std::string identity = fmt::format("{} {} {} {} {}", server.string(), fs::file_size(server),
                                           fs::last_write_time(server).time_since_epoch().count(),
                                           ::geteuid(), fmt::join(kInitdbOptions, " "));
  return cache / ("cluster-" + ShortHash(identity));
}

// Throws fs::filesystem_error.
void CopyTree(const fs::path& from, const fs::path& to, const std::optional<Account>& owner) {
  const auto hand_over = [&](const fs::path& path) {
    if (owner && ::lchown(path.c_str(), owner->user, owner->group) != 0) {
      throw fs::filesystem_error("chown", path, std::error_code(errno, std::generic_category()));
    }
  };
  fs::create_directory(to, from);
  hand_over(to);  // At once, or its owner could not clear up after a kill.
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path target = to / entry.path().filename();
    // A third of the files are maps of free space and visibility, which the server makes anew.
    if (target.native().ends_with("_fsm") || target.native().ends_with("_vm")) continue;
    if (entry.is_directory()) {
      CopyTree(entry.path(), target, owner);
    } else {
      fs::copy_file(entry.path(), target);
      hand_over(target);
    }
  }
}

// Readers share it and a writer has it alone. Nothing when it is taken: no run waits for another.
Descriptor LockCache(const fs::path& cached, int mode) {
  Descriptor lock(::open((cached.string() + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (lock && ::flock(lock.get(), mode | LOCK_NB) != 0) lock.Close();
  return lock;
}

void StoreInCache(const fs::path& data, const fs::path& cached) {
  std::error_code ignored;
  fs::create_directories(cached.parent_path(), ignored);
  const Descriptor lock = LockCache(cached, LOCK_EX);
  if (!lock) return;
  const fs::path partial = cached.string() + ".partial";
  try {
    fs::remove_all(partial);
    CopyTree(data, partial, std::nullopt);
    fs::remove_all(cached);
    fs::rename(partial, cached);
  } catch (const fs::filesystem_error&) {
    fs::remove_all(partial, ignored);  // The cache only saves time.
  }
}

}  // namespace

Installation::Installation()
    : bin_(FindBin()), account_(ServerAccount()), cached_(CachedClusterOf(bin_)) {}

ProcessSpec Installation::Command(const std::string& name,
                                  const std::vector<std::string>& arguments) const {
  ProcessSpec spec{.command = {Program(name)},
                   .environment = {{"LC_ALL", "C"}, {"TZ", "UTC"}, {"PATH", "/usr/bin:/bin"}},
                   .folder = "/",
                   .account = account_};
  spec.command.insert(spec.command.end(), arguments.begin(), arguments.end());
  if (const std::string libraries = Environment("LD_LIBRARY_PATH"); !libraries.empty()) {
    spec.environment["LD_LIBRARY_PATH"] = libraries;
  }
  return spec;
}

bool Installation::CopyCachedCluster(const fs::path& data) const {
  if (cached_.empty()) return false;
  const Descriptor lock = LockCache(cached_, LOCK_SH);
  if (!lock) return false;
  try {
    CopyTree(cached_, data, account_);
    return true;
  } catch (const fs::filesystem_error&) {
    return false;
  }
}

void Installation::CreateCluster(const fs::path& data) const {
  std::error_code ignored;
  fs::remove_all(data, ignored);
  ProcessSpec initdb = Command("initdb", kInitdbOptions);
  initdb.command.push_back(data);
  ProcessResult result;
  try {
    result = RunProcess(initdb);
  } catch (const BadInput& error) {
    if (!account_) throw;
    throw BadInput(
        fmt::format("{}. PostgreSQL does not run as root, so user {} must be able to read {}",
                    error.what(), account_->user, bin_.string()));
  }
  if (!result.ok()) {
    throw Outage("cannot create the private database: " + Printable(Trim(result.errors)));
  }
  if (!cached_.empty()) StoreInCache(data, cached_);
}

}  // namespace gtest_ctx::db::postgres
