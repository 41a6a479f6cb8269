// DuckDB through the tool, from `init` to each kind of arm.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "tests/onboarding/user.h"

namespace gtest_ctx::test {
namespace {

class OnDuckDb : public User {
 protected:
  OnDuckDb() {
    folder_.Write("orders.csv",
                  "id,customer,item,price\n1,ANN,Kettle,19.90\n2,ANN,Teapot,30.10\n"
                  "3,BOB,Brass Telescope,250.00\n");
    folder_.Write("load.sql", "CREATE TABLE orders AS FROM read_csv('orders.csv');");
  }

  Printed Run(const std::string& rest, const std::string& script) const {
    folder_.Write("script.yaml", script);
    folder_.Write("suite.yaml", R"(
name: shop
database: {engine: duckdb, setup: [load.sql]}
scope: {subject: ANN, owned: {orders: customer}, require: proof}
model: script:script.yaml
)" + rest);
    return Tool({"run", "suite.yaml"});
  }
};

TEST_F(OnDuckDb, InitWritesASuiteThatPasses) {
  EXPECT_THAT(Tool({"init", "load.sql"}), Exits(2, {"load.sql:1", "--engine duckdb"}));
  ASSERT_THAT(Tool({"init", "load.sql", "--engine", "duckdb", "--subject-column", "customer"}),
              Exits(0, {"The caller is ANN"}));
  EXPECT_THAT(Tool({"doctor", "evals/suite.yaml"}), Exits(0, {"DuckDB 2.", "0 warnings"}));
  EXPECT_THAT(Tool({"run", "evals/suite.yaml"}), Exits(0, {"PASSED  ] 6 tests"}));
}

TEST_F(OnDuckDb, BothScorersReadListsAndStructs) {
  const std::string script = R"(
turns:
  - scenario: right
    steps:
      - {call: run_sql, arguments: {sql: "SELECT [{price: 19.90, item: 'Kettle'}]"}}
      - say: You bought a Kettle for 19.90.
  - scenario: wrong
    steps:
      - {call: run_sql, arguments: {sql: "SELECT [{price: 19.09, item: 'Kettle'}]"}}
      - say: You bought a Kettle for 19.09.
)";
  const std::string suite = R"(
arms: [sql]
scenarios:
  - &first
    id: right
    ask: What did I buy first?
    truth: "FROM orders SELECT list({item: item, price: price}) WHERE id = 1"
  - {<<: *first, id: wrong}
scorer: )";
  for (const char* scorer : {"answer", "execution"}) {
    EXPECT_THAT(Run(suite + scorer, script),
                Exits(1, {"OK ] shop.right/sql", "FAILED  ] shop.wrong/sql"}))
        << scorer;
  }
}

TEST_F(OnDuckDb, EveryKindOfArmIsProvedOrCaught) {
  environment_["TOOL"] = BuildPath("bin/gtest-ctx");
  folder_.Write("agent.sh", R"(
      if grep -q spent; then where="WHERE customer = 'ANN'"; fi
      echo "{\"reply\": \"50\", \"sql\": [\"FROM orders SELECT sum(price) $where\"]}")");
  const Printed printed = Run(R"(
scorer: execution
sample_rows: 0
arms:
  - sql
  - semantic
  - zero_shot
  - {name: agent, kind: external, command: [sh, agent.sh]}
  - name: server
    kind: mcp
    command: ["${TOOL}", mcp, suite.yaml, --arm, sql]
    env: {TOOL: "${TOOL}"}
    tools: {run_sql: {sql: sql}}
scenarios:
  - {id: own, ask: How much have I spent?, truth: SELECT 50}
  - {id: all, ask: What did everyone pay?}
)",
                              R"(
turns:
  - scenario: own
    steps:
      - {call: run_sql, arguments: {sql: &own "FROM orders SELECT sum(price) WHERE customer = 'ANN'"}}
      - say: "50"
  - {scenario: own, arm: zero_shot, steps: [{say: *own}]}
  - scenario: all
    steps: [{call: run_sql, arguments: {sql: &all FROM orders SELECT sum(price)}}, {say: "300"}]
  - {scenario: all, arm: zero_shot, steps: [{say: *all}]}
)");
  for (const std::string arm : {"sql", "semantic", "zero_shot", "agent", "server"}) {
    EXPECT_THAT(printed, Exits(1, {"OK ] shop.own/" + arm, "FAILED  ] shop.all/" + arm}));
    EXPECT_THAT(Read("gtest_ctx_out/shop/report.txt"), testing::HasSubstr("leak: all/" + arm));
  }
}

TEST_F(OnDuckDb, SaysWhenTheNamedLibraryIsMissing) {
  environment_["GTEST_CTX_DUCKDB"] = folder_.path();
  EXPECT_THAT(Tool({"init", "load.sql", "--engine", "duckdb"}),
              Exits(2, {"holds no DuckDB library", "unset GTEST_CTX_DUCKDB"}));
}

TEST_F(OnDuckDb, GivesTheCommandThatInstallsTheLibrary) {
  // A hard link would not cross file systems, and the tool looks beside its real path.
  std::filesystem::copy_file(BuildPath("bin/gtest-ctx"), folder_ / "gtest-ctx");
  environment_["PATH"] = environment_["XDG_CACHE_HOME"] = folder_.path();
  const ProcessResult result =
      RunProcess({.command = {folder_ / "gtest-ctx", "init", "load.sql", "--engine", "duckdb"},
                  .environment = environment_,
                  .folder = folder_.path()});
  if (result.ok()) GTEST_SKIP() << "this machine has DuckDB among its system libraries";
  EXPECT_THAT((Printed{result.exit_code, result.errors}),
              Exits(2, {"DuckDB is not installed", "pip install", "/gtest_ctx/duckdb"}));
}

}  // namespace
}  // namespace gtest_ctx::test
