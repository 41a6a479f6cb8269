// The private server's life, seen from outside the process that owns it.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <string>
#include <thread>

#include "base/file.h"
#include "base/process.h"
#include "db/postgres/connection.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::db {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

class ServerProcess {
 public:
  explicit ServerProcess(const Variables& variables) : process_(Spec(variables)) {}

  const std::string& Url() {
    if (url_.empty()) url_ = process_.ReadLine(After(std::chrono::minutes(2))).value_or("no line");
    return url_;
  }
  fs::path Folder() { return PQhost(postgres::Connection(Url()).get()); }
  Process& process() { return process_; }

 private:
  static ProcessSpec Spec(const Variables& variables) {
    ProcessSpec spec{.command = {HOLD_DATABASE}};
    for (const auto& [name, value] : variables) spec.environment[name] = value;
    return spec;
  }

  Process process_;
  std::string url_;
};

template <typename Condition>
bool Eventually(const Condition& holds) {
  for (int tries = 0; tries < 2000 && !holds(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

// A dead child of a dead parent stays listed until it is adopted and reaped.
bool IsRunning(int process) {
  std::error_code ignored;
  return !fs::read_symlink(fmt::format("/proc/{}/exe", process), ignored).empty();
}

TEST(PrivateServer, TwoAtOnceShareAColdCacheAndLeaveNothing) {
  const test::ScratchFolder scratch;
  const Variables variables = {{"XDG_CACHE_HOME", scratch / "cache"},
                               {"PGHOSTADDR", "127.0.0.1"},
                               {"PGOPTIONS", "-c nonsense=1"},
                               {"PGSSLMODE", "require"}};
  ServerProcess first(variables);
  ServerProcess second(variables);
  const fs::path folder = first.Folder();
  EXPECT_NE(folder, second.Folder());
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  EXPECT_EQ(postgres::Connection(first.Url()).Execute("SHOW listen_addresses")[0][0], "");
  EXPECT_EQ(first.process().Stop(std::chrono::seconds(30)), 0);
  EXPECT_FALSE(fs::exists(folder));

  int damaged = 0;
  for (const auto& entry : fs::directory_iterator(scratch / "cache/gtest_ctx")) {
    if (entry.is_directory() && fs::remove(entry.path() / "global/pg_control")) ++damaged;
  }
  EXPECT_EQ(damaged, 1);
  EXPECT_THAT(ServerProcess(variables).Url(), StartsWith("postgresql://"));
}

TEST(PrivateServer, GoesWhenItsOwnerIsKilled) {
  ServerProcess server({});
  const fs::path folder = server.Folder();
  const int postmaster = std::stoi(ReadFile(folder / "data/postmaster.pid"));
  server.process().Signal(SIGKILL);
  EXPECT_TRUE(Eventually([&] { return !IsRunning(postmaster); }));
  EXPECT_TRUE(Eventually([&] { return !fs::exists(folder); }));
}

TEST(PrivateServer, SweepsWhatWasLeftAndCopesWithAnyTmpdir) {
  const test::ScratchFolder scratch;
  fs::permissions(scratch.path(), fs::perms::others_exec, fs::perm_options::add);
  for (const std::string& name : {std::string("it's a \\ dir"), std::string(120, 'x')}) {
    const fs::path left = scratch.Write(name + "/gtest_ctx-db-abc123/data/x", "");
    const fs::path other = scratch.Write(name + "/gtest_ctx-db-notes.txt", "");
    ServerProcess server({{"TMPDIR", scratch / name}});
    EXPECT_TRUE(fs::exists(server.Folder()));
    EXPECT_FALSE(fs::exists(left.parent_path()));
    EXPECT_TRUE(fs::exists(other));
  }
}

TEST(PrivateServer, SaysWhenThereAreNoPrograms) {
  EXPECT_THAT(ServerProcess({{"GTEST_CTX_PG_BIN", "/nowhere"}, {"LANG", "C"}}).Url(),
              HasSubstr("does not hold both postgres and initdb"));
}

}  // namespace
}  // namespace gtest_ctx::db
