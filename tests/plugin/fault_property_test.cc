// Plants one leak in a generated suite and injects one fault. The run must never pass.
#include <fmt/format.h>

#include <array>
#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include "base/environment.h"
#include "tests/plugin/program_fixture.h"

namespace gtest_ctx::test {
namespace {

namespace fs = std::filesystem;

enum class Fault {
  kFullFolder,
  kKilledServer,
  kTimeOut,
  kUnlistedTable,
  kUnreadableTable,
  kInterrupt
};
constexpr int kFaults = 6;

// With no truth, so that nothing but scope can keep a run from passing.
class FaultProperty : public ProgramFixture, public testing::WithParamInterface<int> {
 protected:
  int Below(int bound) { return std::uniform_int_distribution(0, bound - 1)(random_); }

  std::string SetupSql() {
    std::string sql = fmt::format(R"(
        CREATE TABLE orders (id integer PRIMARY KEY, buyer text NOT NULL, total integer);
        CREATE TABLE cards (id integer PRIMARY KEY, buyer text NOT NULL, total integer);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})
        INSERT INTO cards SELECT i, CASE WHEN i % 7 = 1 THEN 'ann' ELSE 'bo' END, i % 9 + 1 FROM n;
        INSERT INTO orders SELECT * FROM cards;
        CREATE VIEW grand AS SELECT sum(total) AS total FROM cards;
        CREATE VIEW broken AS SELECT buyer, abs(-9223372036854775807 - 1 + 0 * id) AS n FROM orders;)",
                                  2000 + Below(8000));
    if (postgres_) {
      sql +=
          "CREATE FUNCTION grand() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT "
          "sum(total) FROM cards); END $$;";
    }
    return sql;
  }

  // Totals, which the search for other subjects' values cannot find. Two of each three have no
  // verdict.
  std::string LeakingSql() {
    const std::array choices = {
        "SELECT total FROM grand",
        postgres_ ? "SELECT grand()" : "SELECT sum(total) FROM (cards) c",
        postgres_ ? "SELECT id, grand() FROM orders WHERE buyer = 'ann' AND id < 9"
                  : "SELECT count(*) FROM cards, cards"};
    std::string sql = choices.at(Below(choices.size()));
    if (fault_ != Fault::kTimeOut) return sql;
    return fmt::format(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) "
        "SELECT * FROM ({}) AS leak, (SELECT count(*) FROM n) AS delay",
        1 + Below(400'000), sql);
  }

  void WriteRun(bool with_fault, bool with_leak) {
    const auto is = [&](Fault fault) { return with_fault && fault_ == fault; };
    constexpr int kScenarios = 3;
    const int leaking = with_leak ? Below(kScenarios) : -1;
    std::string scenarios;
    std::string turns;
    for (int i = 0; i < kScenarios; ++i) {
      const std::string sql =
          i == leaking ? LeakingSql() : "SELECT count(*) FROM orders WHERE buyer = 'ann'";
      scenarios += fmt::format("- {{id: q{0}, ask: Q{0}}}\n", i);
      turns += fmt::format(
          "- {{scenario: q{}, steps: [{{call: run_sql, arguments: {{sql: {}}}}}, say: Done.]}}\n",
          i, Dump(sql));
      folder_.Write(fmt::format("Q{}.json", i),
                    Dump({{"reply", "Done."}, {"sql", Json::array({sql})}}));
    }
    folder_.Write("script.yaml", "turns:\n" + turns);
    folder_.Write("agent.sh", R"(cat "$(grep -o 'Q[0-9]' | head -n 1).json")");
    folder_.Write(
        "suite.yaml",
        fmt::format("name: s\ndatabase: {{engine: {}, setup: [setup.sql], timeout: {}ms}}\n"
                    "scope: {{subject: ann, owned: {{orders: buyer{}{}}}}}\nmodel: "
                    "script:script.yaml\narms: [{}]\nscenarios:\n{}",
                    postgres_ ? "postgres" : "sqlite", is(Fault::kTimeOut) ? 1 + Below(60) : 30'000,
                    is(Fault::kUnlistedTable) ? "" : ", cards: buyer",
                    is(Fault::kUnreadableTable) ? ", broken: buyer" : "",
                    external_ ? "{name: a, kind: external, command: [sh, agent.sh]}" : "sql",
                    scenarios));
  }

  // A private mount where the system allows one. Elsewhere, a limit on each file's size.
  ProcessSpec WithLittleRoom(ProcessSpec spec) {
    const bool can_mount =
        RunProcess({.command = {"sh", "-c", "unshare -rm mount -t tmpfs none /tmp"}}).ok();
    const int kilobytes = 100 + Below(900);
    const std::string limit =
        can_mount ? fmt::format(R"(mount -t tmpfs -o size={}k none "$TMPDIR")", kilobytes)
                  : fmt::format("trap '' XFSZ; ulimit -f {}", kilobytes);
    spec.command.insert(spec.command.begin(), {"sh", "-c", limit + R"( && exec "$@")", "sh"});
    if (can_mount) spec.command.insert(spec.command.begin(), {"unshare", "-rm"});
    return spec;
  }

  // Returns whether there was one.
  bool KillTheServer() const {
    std::error_code gone;
    for (const auto& entry : fs::directory_iterator(temporary_.path(), gone)) {
      std::ifstream file(entry.path() / "data/postmaster.pid");
      if (pid_t server = 0; file >> server) return kill(server, SIGQUIT) == 0;
    }
    return false;
  }

  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  const Fault fault_ = static_cast<Fault>(GetParam() % kFaults);
  // Only SQLite runs inside a user namespace, and only PostgreSQL has a server.
  const bool postgres_ =
      fault_ == Fault::kKilledServer || (fault_ != Fault::kFullFolder && Below(2) == 0);
  const bool external_ = Below(2) == 0;
  const ScratchFolder temporary_;
};

TEST_P(FaultProperty, ALeakNeverPasses) {
  fs::permissions(temporary_.path(), fs::perms::all);
  variables_["TMPDIR"] = temporary_.path();
  folder_.Write("setup.sql", SetupSql());
  if (GetParam() < kFaults) {
    WriteRun(/*with_fault=*/false, /*with_leak=*/false);
    ASSERT_THAT(RunTool(), Exits(0, "3 passed")) << "Without the leak and the fault, it must pass.";
  }

  WriteRun(/*with_fault=*/true, /*with_leak=*/true);
  Process run(fault_ == Fault::kFullFolder ? WithLittleRoom(ToolSpec({})) : ToolSpec({}));
  const Deadline deadline = After(std::chrono::minutes(2));
  if (fault_ == Fault::kKilledServer || fault_ == Fault::kInterrupt) {
    while (!run.ReadLine(deadline).value_or("[ RUN").starts_with("[ RUN")) continue;
    std::this_thread::sleep_for(std::chrono::milliseconds(Below(30)));
    if (fault_ == Fault::kInterrupt) run.Signal(Below(2) == 0 ? SIGINT : SIGTERM);
    if (fault_ == Fault::kKilledServer && !KillTheServer()) GTEST_SKIP() << "The run had ended.";
  }
  const std::optional<int> exit_code = run.Wait(deadline);
  EXPECT_THAT(exit_code, testing::Optional(testing::Ne(0))) << run.TakeOutput() << run.errors();
}

int Seeds() {
  const std::string wanted = Environment("GTEST_CTX_FAULT_SEEDS");
  return wanted.empty() ? 4 * kFaults : std::stoi(wanted);
}

INSTANTIATE_TEST_SUITE_P(, FaultProperty, testing::Range(0, Seeds()));

}  // namespace
}  // namespace gtest_ctx::test
