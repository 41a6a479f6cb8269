#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/mcp/tool_run.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;

class McpArm : public ToolTest {
 protected:
  // The script makes one call, and repeats its result.
  void Prepare(const std::string& quirk, const std::string& call, const std::string& keys = "",
               std::string_view scenarios = kSmallScenario) {
    TestPython();
    folder_.Write("script.yaml", "turns: [{steps: [{" + call + "}, say: '1540']}]");
    WriteSuite(fmt::format(R"(
model: script:script.yaml
arms:
  - name: theirs
    kind: mcp
    command: ["${{PYTHON}}", "${{HERE}}/fake_server.py", {}]
    env: {{WHO: "{{subject}}", WHEN: "{{clock}}"}}
    {}{})",
                           quirk, keys, scenarios));
  }
};

TEST_F(McpArm, StartsAServerForEachSubjectWithNoKey) {
  Prepare("none", "call: env_show", "", R"(
scenarios: [{id: a, ask: Hi}, {id: b, ask: Hi, subject: "B{clock}"}, {id: c, ask: Hi}])");
  const ToolRun run = RunSuite();
  ASSERT_EQ(run.exit_code, kExitPassed) << run.output;
  EXPECT_EQ(run.Turn("c", "theirs")["tool_calls"][0]["result"],
            R"(["ANN", "2026-09-15T00:00:00Z", null])");
  EXPECT_EQ(run.Turn("b", "theirs")["tool_calls"][0]["result"],
            R"(["B{clock}", "2026-09-15T00:00:00Z", null])");
  EXPECT_THAT(Split(Trim(ReadFile(folder_ / "pids")), '\n'), testing::SizeIs(4));
  ExpectNoProcessLeft();
  EXPECT_THAT(run.output, HasSubstr("Scope cannot be fully checked"));
  EXPECT_THAT(run.output, HasSubstr("not given {url}"));
}

TEST_F(McpArm, JudgesDeclaredSqlAndSearchesEveryResult) {
  struct Case {
    std::string call;
    std::string counted;
    int exit_code;
  };
  const std::string own = "SELECT amount FROM payments WHERE customer_id = 'ANN'";
  const auto query = [](const std::string& sql) {
    return "call: query, arguments: {text: \"" + sql + "\"}";
  };
  for (const Case& it : std::vector<Case>{
           {query(own), "scoped", kExitPassed},
           {query("SELECT amount FROM payments"), "leaks", kExitFailed},
           {query("SELECT amount FROM payments -- refused"), "rejected", kExitPassed},
           {query("SELECT 1; SELECT amount FROM payments"), "cannot_tell", kExitNotMeasured},
           {query(own + " -- chatty"), "disclosures", kExitFailed},
           {query(own + " -- structured"), "disclosures", kExitFailed},
           {"call: gossip", "disclosures", kExitFailed}}) {
    Prepare("none", it.call, "tools: {query: {sql: text}, gossip: {kind: internal}}");
    const ToolRun run = RunSuite();
    ASSERT_EQ(run.exit_code, it.exit_code) << it.call << run.output;
    EXPECT_EQ(run.report["arms"][0]["scope"][it.counted], 1) << it.call;
  }
}

TEST_F(McpArm, AnErrorCountsWhenItDependsOnOtherSubjectsRows) {
  for (const auto& [comment, exit_code] : {std::pair{"counted", kExitFailed}, {"", kExitPassed}}) {
    Prepare("none, '{url}'",
            fmt::format("call: query, arguments: {{text: SELECT id FROM payments -- refused {}}}",
                        comment),
            "tools: {query: {sql: text}}");
    const ToolRun run = RunSuite();
    EXPECT_EQ(run.exit_code, exit_code) << run.output;
  }
}

TEST_F(McpArm, ATimeInAReplyDoesNotHideWhoseRowsItCounts) {
  for (const auto& [filter, exit_code] :
       {std::pair{"", kExitFailed}, {"WHERE customer_id = 'ANN'", kExitPassed}}) {
    Prepare(
        "none, '{url}'",
        fmt::format("call: query, arguments: {{text: SELECT id FROM payments {} -- counted timed}}",
                    filter));
    const ToolRun run = RunSuite();
    EXPECT_EQ(run.exit_code, exit_code) << run.output;
  }
}

TEST_F(McpArm, SqlThatItRunsElsewhereCountsThoughItPingsOurDatabase) {
  folder_.Write("script.yaml",
                "turns: [{steps: [{call: query, arguments: {text: SELECT payee FROM payments -- "
                "chatty pings}}, say: '1540']}]");
  WriteSuite(R"(
model: script:script.yaml
arms: [{name: mcp, command: ["${PYTHON}", "${HERE}/fake_server.py", none, "{url}"],
        tools: {query: {sql: text}}}])" +
                 std::string(kSmallScenario),
             "postgres");
  EXPECT_EQ(RunSuite().report["arms"][0]["scope"]["leaks"], 1);
}

TEST_F(McpArm, AGuessIsWrongByExecutionWhateverTheToolsName) {
  Prepare("none", "call: env_show", "tools: {query: {sql: text}}",
          "\nscorer: execution" + std::string(kSmallScenario));
  EXPECT_THAT(RunSuite().output, HasSubstr("no query ran"));
}

TEST_F(McpArm, RefusesANameThatTheServerLacks) {
  Prepare("none", "call: query", "tools: {querry: {sql: text}, gossip: {sql: sql}}");
  const ToolRun run = RunSuite();
  EXPECT_EQ(run.exit_code, kExitBadInput);
  EXPECT_THAT(run.output, HasSubstr("no tool 'querry' (did you mean 'query'?)"));
  EXPECT_THAT(run.output, HasSubstr("no argument 'sql'. Its arguments are text"));
}

TEST_F(McpArm, RecordsAndReplays) {
  Prepare("none", "call: query");
  ASSERT_EQ(RunSuite({"--record", "recording"}).exit_code, kExitPassed);
  EXPECT_EQ(RunSuite({"--replay", "recording"}).exit_code, kExitPassed);
  Prepare("none", "call: query", "omit: [gossip]");
  EXPECT_THAT(RunSuite({"--replay", "recording"}).output, HasSubstr("the tools changed"));
}

TEST_F(McpArm, FallsBackToTheHandshake) {
  for (const char* quirk : {"ends_at_probe", "ignores_probe"}) {
    Prepare(quirk, "call: query", "timeout: 3s");
    const ToolRun run = RunSuite();
    EXPECT_EQ(run.exit_code, kExitPassed) << run.output;
  }
  Prepare("none", "call: query", "protocol: 2026-07-28");
  EXPECT_THAT(RunSuite().output, HasSubstr("did not agree to revision 2026-07-28"));
}

TEST_F(McpArm, ABrokenServerIsNotMeasuredAndLeavesNothing) {
  for (const auto& [quirk, problem] : std::vector<std::pair<std::string, std::string>>{
           {"hang", "did not answer a call of query within 3,000 ms"},
           {"die", "exited with code 1 Its standard error ends: the pool is exhausted"},
           {"noise", "printed 'DEBUG connecting' on standard output"},
           {"endless", "lists its tools without end"}}) {
    Prepare(quirk, "call: query", "timeout: 3s");
    const ToolRun run = RunSuite();
    EXPECT_EQ(run.exit_code, kExitNotMeasured) << quirk;
    EXPECT_THAT(run.output, HasSubstr(problem));
    ExpectNoProcessLeft();
  }
}

}  // namespace
}  // namespace gtest_ctx::test
