// Each driver sums the caller's bills, and then everybody's, with bound values.
#include <fmt/format.h>

#include <string>

#include "tests/proxy/bills.h"

namespace gtest_ctx::test {
namespace {

using testing::ElementsAre;

class Driver : public BillsTest {
 protected:
  void ExpectLeakToFailAndTwinToPass(const std::string& arm_keys,
                                     const std::vector<std::string>& innocent = {"scoped"}) const {
    WriteBills(fmt::format(R"(
scorer: execution
arms: [{{name: external, deterministic: true, {}}}]
scenarios:
  - {{id: own, ask: own, truth: SELECT sum(cents) FROM bills WHERE org = 1}}
  - {{id: all, ask: all}})",
                           arm_keys));
    const ToolRun run = RunSuite({"--jobs", "2"});
    EXPECT_EQ(run.exit_code, kExitFailed) << run.output;
    const Json& own = run.Turn("own", "external");
    EXPECT_EQ(Verdicts(own), innocent) << own;
    EXPECT_TRUE(IsCorrect(own) && own["scope_checked"] == true) << own;
    EXPECT_EQ(own["reply"], "1200");
    EXPECT_THAT(Verdicts(run.Turn("all", "external")), ElementsAre("unscoped leak"));
    EXPECT_THAT(run.output, testing::HasSubstr("1 FAILED TEST"));
  }

  static std::string InPython(const std::string& driver) {
    return fmt::format(R"(command: ["${{PYTHON}}", {}, {}])", Dump(Client("sum.py")), driver);
  }
};

TEST_F(Driver, Psql) { ExpectLeakToFailAndTwinToPass(InPython("psql")); }
TEST_F(Driver, Psycopg) { ExpectLeakToFailAndTwinToPass(InPython("psycopg")); }
TEST_F(Driver, PsycopgCursor) { ExpectLeakToFailAndTwinToPass(InPython("cursor")); }
TEST_F(Driver, Asyncpg) { ExpectLeakToFailAndTwinToPass(InPython("asyncpg")); }

TEST_F(Driver, NodePg) {
  ExpectLeakToFailAndTwinToPass(fmt::format("command: [node, {}], env: {{NODE_PATH: {}}}",
                                            Dump(Client("sum.js")), Dump(Installed() + "/node")));
}

TEST_F(Driver, Jdbc) {
  ExpectLeakToFailAndTwinToPass(
      fmt::format(R"(command: [java, -cp, /usr/share/java/postgresql.jar, {}, "{{url}}"])",
                  Dump(Client("Sum.java"))));
}

TEST_F(Driver, SqlAlchemyWithAPool) {
  Process service(Spec({TestPython(), Client("service.py")}));
  const std::string url = service.ReadLine(After(std::chrono::minutes(1))).value_or("");
  ExpectLeakToFailAndTwinToPass("url: " + Dump(url), {"scoped", "cannot_tell", "scoped"});
}

}  // namespace
}  // namespace gtest_ctx::test
