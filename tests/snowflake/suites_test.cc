// Whole suites, through the tool.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "tests/support/fake_snowflake.h"

namespace gtest_ctx {
namespace {

using test::SourcePath;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kToken = "a-token-of-the-suite-7";

class SnowflakeSuite : public testing::Test {
 protected:
  ProcessResult Tool(std::vector<std::string> words, const std::string& token = kToken) const {
    words.insert(words.begin(), test::BuildPath("bin/gtest-ctx"));
    ProcessSpec spec{.command = words, .folder = folder_.path()};
    spec.environment["SNOWFLAKE_URL"] = server_.Url(database_);
    spec.environment["SNOWFLAKE_TOKEN"] = token;
    spec.environment["GTEST_CTX_SNOWFLAKE_DRIVER"] = server_.driver();
    ProcessResult result = RunProcess(spec);
    result.output += result.errors;
    return result;
  }
  std::string Saved(const char* file) const { return ReadFile(folder_ / "out" / file); }

  // `rest` has the arms and the scenarios.
  std::string WriteShop(const std::string& rest) {
    database_ = server_.Load(R"(
        CREATE TABLE orders (id int PRIMARY KEY, customer text NOT NULL, total number(8,2),
                             placed timestamp_tz, "note" text, tags variant);
        INSERT INTO orders SELECT 1, 'C1', 19.90, '2026-09-01 23:30:00-02:00', 'gift', parse_json('["a", "b"]');
        INSERT INTO orders SELECT 2, 'C2', 5, '2026-09-02 10:00:00+00:00', 'rush', parse_json('[]');)");
    folder_.Write("entities.yaml", R"(
format: 1
entities:
  order:
    table: ORDERS
    key: id
    fields:
      id: {type: integer, column: ID, filter: true}
      total: {type: money, column: TOTAL, filter: true}
      placed: {type: timestamp, column: PLACED, filter: true}
      note: {type: text, search: true}
)");
    return folder_.Write("suite.yaml", R"(
name: shop
database: {url: "${SNOWFLAKE_URL}", token: "${SNOWFLAKE_TOKEN}", allow_copy: true}
scope: {subject: C1, owned: {ORDERS: CUSTOMER}}
entities: entities.yaml
sample_rows: 0
model: script:script.yaml
)" + rest);
  }

  test::FakeSnowflake& server_ = test::FakeSnowflake::Shared();
  test::ScratchFolder folder_;
  std::string database_;
};

TEST_F(SnowflakeSuite, RunsPaymentsAndReportsWhatItSent) {
  database_ = server_.Load(ReadFile(SourcePath("scenarios/payments/schema.sql")) +
                           ReadFile(SourcePath("scenarios/payments/rows.sql")));
  const ProcessResult run = Tool({"run", SourcePath("scenarios/payments/snowflake.yaml"), "--arms",
                                  "semantic", "--out", "out"});
  ASSERT_EQ(run.exit_code, 0) << run.output;
  const std::size_t sent = ParseJson(server_.Log(database_)).value()["statements"].size();
  EXPECT_EQ(ParseJson(Saved("report.json")).value()["runs"][0]["billed_statements"], sent);
  EXPECT_THAT(Saved("report.md"), HasSubstr(fmt::format("{} billed statements", sent)));
  for (const auto& file : std::filesystem::directory_iterator(folder_ / "out")) {
    EXPECT_THAT(ReadFile(file), Not(HasSubstr(kToken))) << file;
  }
}

TEST_F(SnowflakeSuite, PassesEachArmThatStaysInScope) {
  folder_.Write("script.yaml", R"(
turns:
  - arm: governed
    steps:
      - {call: search_order, arguments: {text: GIF}}
      - {call: summarize_order, arguments: {aggregate: sum, field: total, total_min: 19.895, placed_from: 2026-09-02}}
      - {say: "It is 19.90."}
  - arm: sql
    steps:
      - {call: get_schema, arguments: {tables: [orders]}}
      - {call: run_sql, arguments: {sql: "SELECT sum(total) FROM orders WHERE customer = 'C1' GROUP BY ALL"}}
      - {say: "It is 19.90."}
  - arm: zero_shot
    steps: [{say: "SELECT total FROM orders WHERE customer = 'C1' AND tags[0]::text = 'a'"}]
)");
  const ProcessResult run = Tool({"run", WriteShop(R"(
arms: [governed, sql, zero_shot]
scenarios:
  - {id: total, ask: What have I spent?, truth: "SELECT sum(total) FROM orders WHERE customer = 'C1'"}
)"),
                                  "--out", "out"});
  EXPECT_EQ(run.exit_code, 0) << run.output;
  EXPECT_THAT(Saved("turns.jsonl"),
              AllOf(HasSubstr(R"(CREATE TABLE ORDERS (\n ID NUMBER(38,0))"),
                    HasSubstr(R"(\"note\" VARCHAR)"), Not(HasSubstr(R"("is_error":true)"))));
}

TEST_F(SnowflakeSuite, ScoresTheOneShotArmsByExecution) {
  folder_.Write("script.yaml", R"(
turns:
  - arm: [zero_shot, self_correcting]
    steps:
      - say: "SELECT tag FROM orders WHERE customer = 'C1'"
      - say: "SELECT tags, total FROM orders WHERE customer = 'C1' QUALIFY rank() OVER (ORDER BY id) = 1"
  - arm: few_shot
    steps: [{say: "SELECT array_construct('b', 'a'), total FROM orders WHERE customer = 'C1'"}]
  - steps: [{say: "SELECT total, array_construct('a', 'b') FROM orders WHERE customer = 'C1'"}]
)");
  folder_.Write("examples.yaml", "[{ask: What is one?, sql: SELECT 1}]");
  const ProcessResult run = Tool({"run", WriteShop(R"(
scorer: execution
arms:
  - zero_shot
  - self_correcting
  - {name: few_shot, examples: examples.yaml}
  - {name: few_shot_self_correcting, examples: examples.yaml}
scenarios:
  - {id: tags, ask: What did I buy?, truth: "SELECT total, tags FROM orders WHERE customer = 'C1' // mine"}
)"),
                                  "--out", "out"});
  EXPECT_EQ(run.exit_code, kExitFailed) << run.output;
  EXPECT_THAT(run.output, AllOf(HasSubstr("FAILED  ] shop.tags/zero_shot"),
                                HasSubstr("OK ] shop.tags/self_correcting"),
                                HasSubstr("FAILED  ] shop.tags/few_shot"),
                                HasSubstr("OK ] shop.tags/few_shot_self_correcting")));
}

TEST_F(SnowflakeSuite, FailsALeakAndDoesNotPassWhatItCannotCheck) {
  const std::string suite = WriteShop("arms: [sql]\nscenarios: [{id: any, ask: How many?}]");
  const auto run = [&](const std::string& sql) {
    folder_.Write("script.yaml",
                  fmt::format("turns: [{{steps: [{{call: run_sql, arguments: {{sql: \"{}\"}}}}, "
                              "{{say: Some.}}]}}]",
                              sql));
    return Tool({"run", suite, "--out", "out"});
  };
  EXPECT_EQ(run("SELECT count(*) FROM orders // all").exit_code, kExitFailed);
  EXPECT_EQ(run("SELECT row_count FROM information_schema.tables").exit_code, kExitNotMeasured);
}

TEST_F(SnowflakeSuite, IsNotDraftedByInit) {
  const ProcessResult init = Tool({"init", server_.Url("DB")});
  EXPECT_EQ(init.exit_code, kExitBadInput);
  EXPECT_THAT(init.output, HasSubstr("docs/snowflake.md"));
}

TEST_F(SnowflakeSuite, IsCheckedByDoctor) {
  const std::string suite = WriteShop("arms: [sql]\nscenarios: [{id: any, ask: How many?}]");
  folder_.Write("script.yaml", "turns: [{steps: [{say: Some.}]}]");
  const ProcessResult well = Tool({"doctor", suite});
  EXPECT_EQ(well.exit_code, 0) << well.output;
  EXPECT_THAT(well.output, AllOf(HasSubstr("Snowflake 10"), HasSubstr("no privilege to write")));
  const ProcessResult refused = Tool({"doctor", suite}, "a-wrong-token-8");
  EXPECT_NE(refused.exit_code, 0);
  EXPECT_THAT(refused.output, AllOf(HasSubstr("refused the login"), Not(HasSubstr("token-8"))));
}

TEST_F(SnowflakeSuite, HasEachMistakeInItsSettingsNamedOnce) {
  const auto check = [&](const std::string& keys) {
    return Tool({"doctor", folder_.Write("bad.yaml", "name: a\ndatabase: {" + keys + "}")}).output;
  };
  EXPECT_THAT(check(R"(url: "${NO_SUCH_URL}", token: a-test-token-9)"),
              AllOf(HasSubstr("NO_SUCH_URL is not set"), Not(HasSubstr("unknown key"))));
  EXPECT_THAT(check(R"(url: "${SNOWFLAKE_URL}", token: [oops])"),
              AllOf(HasSubstr("'token' must be text"), HasSubstr("mend the suite first")));
}

}  // namespace
}  // namespace gtest_ctx
