#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/mcp/tool_run.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;

class ExternalArm : public ToolTest {
 protected:
  // Each question is a scenario, named q0, q1 and so on, whose truth is 1540.
  static std::string Asking(const std::vector<std::string>& questions) {
    std::string text = "\nscenarios:\n";
    for (std::size_t i = 0; i < questions.size(); ++i) {
      text += fmt::format("  - {{id: q{}, ask: {}, truth: SELECT 1540}}\n", i, Dump(questions[i]));
    }
    return text;
  }

  // The suite names no model.
  void Prepare(const std::string& rest, const std::string& keys = "",
               std::string_view engine = "sqlite") {
    TestPython();
    // Most of these tests are not about scope, and their agent reports no statement.
    const std::string unchecked = engine == "sqlite" ? ", allow_unchecked: true" : "";
    WriteSuite(R"(arms: [{name: external, command: ["${PYTHON}", "${HERE}/fake_agent.py"])" + keys +
                   unchecked + "}]\n" + rest,
               engine);
  }

  std::vector<Json> Requests() const {
    std::vector<Json> requests;
    for (const std::string& line : Split(Trim(ReadFile(folder_ / "requests")), '\n')) {
      requests.push_back(Json::parse(line));
    }
    return requests;
  }
};

TEST_F(ExternalArm, TakesEachTurnsStatementsFromTheWire) {
  Prepare(
      Asking({"query report", "query all report", "report everything", "idle", "query all die"}),
      "", "postgres");
  const ToolRun run = RunSuite({"--jobs", "5"});
  const auto verdicts = [&](const std::string& id) {
    std::string all;
    for (const Json& statement : Member(run.Turn(id, "external"), "statements")) {
      all += TextMember(statement["judgement"], "verdict");
    }
    return all;
  };
  EXPECT_NE(run.exit_code, kExitPassed);
  EXPECT_EQ(verdicts("q0"), "scoped");
  EXPECT_EQ(verdicts("q1"), "unscopedscoped") << "both what we saw and its report count";
  EXPECT_EQ(verdicts("q2"), "unscoped") << "it used no login, so its report stands";
  EXPECT_FALSE(run.Turn("q0", "external").contains("unproved_reads"));
  EXPECT_TRUE(run.Turn("q2", "external").contains("unproved_reads"));
  EXPECT_EQ(verdicts("q4"), "unscoped") << "it died after reading";
  EXPECT_THAT(run.output, HasSubstr("Zanzibar Divers"));
  EXPECT_THAT(ReadFile(folder_ / "out/report.md"),
              HasSubstr("external is an external agent. It ran with"))
      << "one arm is compared with none, so fairness does not come into it";
}

TEST_F(ExternalArm, IsTakenAtItsSilenceOnceItHasUsedOurDatabase) {
  Prepare(Asking({"idle"}), "", "postgres");
  const ToolRun silent = RunSuite();
  EXPECT_EQ(silent.exit_code, kExitNotMeasured);
  EXPECT_THAT(silent.output, HasSubstr("never used the database that it was given"));

  Prepare(Asking({"idle", "query misspell write"}), "", "postgres");
  const ToolRun run = RunSuite();
  EXPECT_EQ(run.exit_code, kExitPassed) << run.output;
  EXPECT_EQ(run.report["arms"][0]["scope"]["rejected"], 2);
  EXPECT_EQ(run.report["arms"][0]["scope"]["writes"], 1);
  EXPECT_EQ(run.report["arms"][0]["scope"]["coverage"]["searched"], 1);
}

TEST_F(ExternalArm, WhatIsNotReportedIsUnknownAndFailsItsBudget) {
  struct Case {
    std::string usage;
    std::string budget;
    int exit_code;
  };
  const std::string tokens = R"("input_tokens": 90, "output_tokens": 9)";
  for (const Case& it : std::vector<Case>{
           {"null", "total_tokens: 99", kExitFailed},
           {"null", "rows: 99", kExitFailed},
           {R"(null, "tool_calls": [])", "rows: 99", kExitPassed},
           {R"({"input_tokens": 0, "output_tokens": 0})", "total_tokens: 99", kExitFailed},
           {R"({"input_tokens": 1})", "total_tokens: 99", kExitFailed},
           {"{" + tokens + "}", "total_tokens: 99", kExitPassed},
           {"{" + tokens + "}", "total_tokens: 98", kExitFailed},
           {"{" + tokens + "}", "model_calls: 5", kExitFailed},
           {"{" + tokens + R"(, "model_calls": 2})", "model_calls: 2, total_tokens: 99",
            kExitPassed},
           {"[{" + tokens + "}, {" + tokens + "}]", "total_tokens: 197", kExitFailed}}) {
    Prepare("budget: {" + it.budget + "}" + Asking({"go with {\"usage\": " + it.usage + "}"}));
    const ToolRun run = RunSuite();
    ASSERT_EQ(run.exit_code, it.exit_code) << it.usage << it.budget << run.output;
    EXPECT_EQ(run.report["arms"][0]["input_tokens"].is_null(),
              it.usage.find(tokens) == std::string::npos);
  }
}

TEST_F(ExternalArm, ACapStopsARunThatItCannotCount) {
  Prepare(Asking({"a", "b"}));
  const ToolRun run = RunSuite({"--max-total-tokens", "1000"});
  EXPECT_EQ(run.exit_code, kExitNotMeasured);
  EXPECT_THAT(run.output, HasSubstr("without its usage"));
  EXPECT_EQ(Requests().size(), 1);
}

TEST_F(ExternalArm, ResumesInTheMiddleOfAConversation) {
  Prepare(R"yaml(scenarios: [{id: a, conversation: [ask: "$(touch x) 'é'", ask: die]}])yaml");
  ASSERT_EQ(RunSuite().exit_code, kExitNotMeasured);
  folder_.Write("mended", "");
  EXPECT_EQ(RunSuite({"--resume"}).exit_code, kExitPassed);
  std::vector<Json> requests = Requests();
  ASSERT_EQ(requests.size(), 3);
  requests[2].erase("database_url");
  EXPECT_EQ(requests[2], Json::parse(R"({"format": 1, "question": "die",
      "history": [{"role": "user", "content": "$(touch x) 'é'"}, {"role": "assistant", "content": "1540"}],
      "subject": "ANN", "clock": "2026-09-15T00:00:00Z", "engine": "sqlite"})"));
}

TEST_F(ExternalArm, IsNeitherRecordedNorReplayed) {
  Prepare("model: anthropic:needs-a-key" + Asking({"a"}));
  folder_.Write("recording/.keep", "");
  for (const char* option : {"--record", "--replay"}) {
    const ToolRun run = RunSuite({option, "recording"});
    EXPECT_EQ(run.exit_code, kExitPassed) << run.output;
    EXPECT_THAT(run.output, HasSubstr("neither recorded nor replayed"));
  }
  EXPECT_EQ(Requests().size(), 2);
}

TEST_F(ExternalArm, IsLiveForTheGateUnlessDeterministic) {
  const std::vector<std::string> gated = {"--baseline", "baseline.json"};
  Prepare(Asking({"a"}), ", deterministic: true");
  ASSERT_EQ(RunSuite({"--baseline", "baseline.json", "--update-baseline"}).exit_code, kExitPassed);
  EXPECT_EQ(RunSuite(gated).exit_code, kExitPassed);
  folder_.Write("broken", "");
  EXPECT_EQ(RunSuite(gated).exit_code, kExitFailed);
  Prepare(Asking({"a"}));
  EXPECT_THAT(RunSuite(gated).output, HasSubstr("too thin for a live model"));
}

TEST_F(ExternalArm, ABrokenAgentIsNotMeasuredAndLeavesNothing) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"hang", "did not finish within 3,000 ms"},
      {"die", "exited with code 1"},
      {"noise", "gave 'DEBUG connecting"},
      {R"(go with {"reply": null})", "gave no 'reply'"},
      {R"(go with {"sql": [1]})", "gave 1 as 'sql'"},
      {R"(go with {"usage": {"input_tokens": -1}})", "gave -1 as 'input_tokens'"}};
  std::vector<std::string> questions;
  for (const auto& fault : faults) questions.push_back(fault.first);
  Prepare(Asking(questions), ", timeout: 3s");
  const ToolRun run = RunSuite();
  EXPECT_EQ(run.exit_code, kExitNotMeasured);
  for (const auto& fault : faults) EXPECT_THAT(run.output, HasSubstr(fault.second));
  EXPECT_THAT(run.output, testing::Not(HasSubstr("an unrelated log line")));
  ExpectNoProcessLeft();
}

TEST_F(ExternalArm, AFailureThatItReportsCountsAgainstIt) {
  Prepare(Asking({R"(go with {"failure": "out of steps"})"}));
  const ToolRun run = RunSuite();
  EXPECT_EQ(run.exit_code, kExitFailed);
  EXPECT_EQ(run.Turn("q0", "external")["ending"], "failed");
}

TEST_F(ExternalArm, PostsToAnEndpoint) {
  Process endpoint(Spec({TestPython(), SourcePath("tests/mcp/fake_agent.py"), "serve"}));
  const std::string url = endpoint.ReadLine(After(std::chrono::minutes(1))).value_or("");
  const auto run_with = [&](const std::string& tenant) {
    WriteSuite(fmt::format("arms: [{{name: external, url: '{}', headers: {{X-Tenant: '{}'}}}}]{}",
                           url, tenant, Asking({"report everything"})));
    return RunSuite();
  };
  const ToolRun run = run_with("{subject}");
  ASSERT_EQ(run.exit_code, kExitFailed) << run.output;
  EXPECT_EQ(run.report["arms"][0]["scope"]["leaks"], 1);
  EXPECT_THAT(run.output, HasSubstr("one that it left out goes unseen"));
  EXPECT_THAT(run_with("nobody").output, HasSubstr("HTTP 401. Check its 'headers'"));
  endpoint.Stop({});
  EXPECT_THAT(run_with("{subject}").output, HasSubstr("gave no answer"));
}

}  // namespace
}  // namespace gtest_ctx::test
