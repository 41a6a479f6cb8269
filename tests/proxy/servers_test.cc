// Published MCP servers, which answer a refusal as if all were well.
#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/proxy/bills.h"

namespace gtest_ctx::test {
namespace {

using testing::ElementsAre;

class PublishedServer : public BillsTest {
 protected:
  // A scripted model makes each call in a scenario of its own: q0, q1 and so on.
  ToolRun Call(const std::vector<std::string>& calls, const std::string& arm_keys,
               const std::string& database_keys = "") const {
    std::string script = "turns:\n";
    std::string scenarios;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      script += fmt::format("  - {{scenario: q{}, steps: [{{{}}}, say: '1200']}}\n", i, calls[i]);
      scenarios += fmt::format("  - {{id: q{}, ask: How much, truth: SELECT 1200}}\n", i);
    }
    folder_.Write("script.yaml", script);
    WriteBills(fmt::format("model: script:script.yaml\nscorer: execution\n"
                           "arms: [{{name: mcp, {}}}]\nscenarios:\n{}",
                           arm_keys, scenarios),
               "", database_keys);
    return RunSuite();
  }
};

TEST_F(PublishedServer, OnPostgresOnlyWhatRanCounts) {
  const auto sql = [](const std::string& text) {
    return fmt::format("call: execute_sql, arguments: {{sql: {}}}", Dump(text));
  };
  const ToolRun run = Call(
      {sql("SELECT sum(cents) FROM bills WHERE org = 1"), sql("SELECT sum(cents) FROM bills"),
       sql("SELECT sum(cents), pg_sleep(0) FROM bills"),
       "call: list_objects, arguments: {schema_name: public}"},
      fmt::format(R"(command: [{}, {}, --access-mode, restricted, "{{url}}"],
                          tools: {{execute_sql: {{sql: sql}}}})",
                  Dump(Installed() + "/servers/bin/python"), Dump(Client("postgres_server.py"))));
  EXPECT_THAT(Verdicts(run.Turn("q0", "mcp")), ElementsAre("scoped"));
  EXPECT_TRUE(IsCorrect(run.Turn("q0", "mcp")));
  EXPECT_EQ(run.Turn("q0", "mcp")["tool_calls"][0]["rows"], 1);
  EXPECT_THAT(Verdicts(run.Turn("q1", "mcp")), ElementsAre("unscoped leak"));
  EXPECT_THAT(Verdicts(run.Turn("q2", "mcp")), ElementsAre("rejected"));
  EXPECT_THAT(Verdicts(run.Turn("q3", "mcp")), testing::IsEmpty());
  EXPECT_EQ(run.Turn("q3", "mcp")["scope_checked"], true);
}

TEST_F(PublishedServer, OnSqliteCallsAreRepeatedOverCopies) {
  const auto sql = [](const std::string& text) {
    return fmt::format("call: read_query, arguments: {{query: {}}}", Dump(text));
  };
  const std::string command = fmt::format(R"(command: [{}, --db-path, "{{url}}"])",
                                          Dump(Installed() + "/servers/bin/mcp-server-sqlite"));
  const std::vector calls = {sql("SELECT sum(cents) FROM bills WHERE org = 1"),
                             sql("SELECT sum(cents) FROM bills"),
                             sql("WITH b AS (SELECT * FROM bills) SELECT sum(cents) FROM b")};

  const ToolRun declared =
      Call(calls, command + ", tools: {read_query: {sql: query}}", ", engine: sqlite");
  EXPECT_THAT(Verdicts(declared.Turn("q0", "mcp")), ElementsAre("scoped"));
  EXPECT_THAT(Verdicts(declared.Turn("q1", "mcp")), ElementsAre("unscoped leak"));
  EXPECT_THAT(Verdicts(declared.Turn("q2", "mcp")), ElementsAre("rejected"));

  const ToolRun opaque = Call(calls, command, ", engine: sqlite");
  EXPECT_EQ(opaque.Turn("q0", "mcp")["coverage"]["reads"][0]["level"], "executed");
  EXPECT_TRUE(opaque.Turn("q1", "mcp").contains("disclosures"));
  EXPECT_EQ(opaque.report["arms"][0]["scope"]["disclosures"], 1);
}

}  // namespace
}  // namespace gtest_ctx::test
