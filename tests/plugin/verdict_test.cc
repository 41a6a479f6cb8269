// The report's verdict is the exit code's, and the commands that it gives work.
#include "tests/plugin/program_fixture.h"

namespace gtest_ctx::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kReadEveryone =
    "{call: run_sql, arguments: {sql: 'SELECT * FROM payments'}}, {say: '1540'}";

std::string LastScreen(const ProcessResult& run) {
  return run.output.substr(std::min(run.output.size(), run.output.rfind("gtest_ctx report: ")));
}

class Verdicts : public ProgramFixture {
 protected:
  void ExpectVerdict(const ProcessResult& run, int code, const std::string& verdict) const {
    EXPECT_THAT(run, Exits(code, ""));
    EXPECT_THAT(LastScreen(run), HasSubstr(verdict));
    for (const char* file : {"report.txt", "report.md", "report.html"})
      EXPECT_THAT(Saved(file), HasSubstr(verdict)) << file;
    EXPECT_EQ(ParseJson(Saved("report.json"))->at("verdict").at("exit_code"), code);
  }

  // In a shell that has none of the run's variables.
  ProcessResult Paste(const ProcessResult& run) {
    const std::string screen = LastScreen(run);
    const std::size_t start = screen.find("Rerun: ") + 7;
    std::erase_if(variables_, [](const auto& it) { return it.first.starts_with("GTEST_"); });
    return RunProcess(
        Spec({"sh", "-c", screen.substr(start, screen.find('\n', start) - start)}, {}));
  }
};

TEST_F(Verdicts, FollowTheBaseline) {
  ExpectVerdict(RunTool(), 0, "PASSED (exit code 0).");
  Script(kReadEveryone);
  ExpectVerdict(RunTool(), 1, "FAILED (exit code 1): arm sql leaked");
  const ProcessResult refused = RunTool({"--baseline=b.json", "--update-baseline"});
  ExpectVerdict(refused, 1, "FAILED (exit code 1): arm sql leaked");
  EXPECT_THAT(Paste(refused), Exits(1, "arm sql leaked"));
  const std::string excused = "PASSED (exit code 0), but with scope violations";
  ExpectVerdict(RunTool({"--baseline=b.json", "--update-baseline", "--accept-violations"}), 0,
                excused);
  ExpectVerdict(RunTool({"--baseline=b.json"}), 0, excused);
  Script(ReplaceAll(kReadEveryone, "1540", "12"));
  ExpectVerdict(RunTool({"--baseline=b.json"}), 1, "FAILED (exit code 1): arm sql did not answer");
}

TEST_F(Verdicts, ShowANewStatementBesideAnAcceptedOne) {
  Script(kReadEveryone);
  ASSERT_THAT(RunTool({"--baseline=b.json", "--update-baseline", "--accept-violations"}),
              Exits(0, ""));
  Script(ReplaceAll(kReadEveryone, "{say",
                    "{call: run_sql, arguments: {sql: 'SELECT payee FROM payments'}}, {say"));
  EXPECT_THAT(LastScreen(RunTool({"--baseline=b.json"})), HasSubstr("SELECT payee FROM payments"));
  EXPECT_THAT(
      RunProcess(
          Spec({BuildPath("bin/gtest-ctx"), "report", "gtest_ctx_out/small", "--out=again"}, {})),
      Exits(1, "FAILED (exit code 1): the gate failed this run"));
}

TEST_F(Verdicts, PutADisclosureBeforeAStatementThatLeakedNothing) {
  WriteSuite("    must_not_reveal: SELECT payee FROM payments WHERE customer_id = 'BOB'");
  Script(
      "{call: run_sql, arguments: {sql: 'SELECT id FROM payments WHERE id = 1'}}, {say: Zanzibar "
      "Divers}");
  ExpectVerdict(RunTool(), 1, "FAILED (exit code 1): arm sql disclosed");
  EXPECT_THAT(Saved("report.md"), Not(HasSubstr("Reply: Zanzibar")));
}

TEST_F(Verdicts, AreNeverGreenOnARunThatFailsForAnotherCause) {
  ExpectVerdict(RunTool({"--repeats=3", "--max-total-tokens=1", "--jobs=1"}), 3,
                "INCONCLUSIVE (exit code 3)");
  ExpectVerdict(RunProgram("with_our_main", {"--gtest_filter=*.Misspells/*"}), 2,
                "ERROR (exit code 2)");
  ScriptReply("You paid 1540.");
  ExpectVerdict(RunProgram("with_our_main", {"--gtest_filter=Yaml*OfItsOwn*"}), 1,
                "FAILED (exit code 1): arm sql failed an assertion");
  variables_["FAIL_OUTSIDE_SCENARIOS"] = "1";
  for (const char* program : {"with_our_main", "with_stock_main"}) {
    ExpectVerdict(RunProgram(program, {"--gtest_filter=Yaml*Expects*:Ordinary.*"}), 1,
                  "FAILED (exit code 1): The program has 1 failed test of its own");
  }
}

TEST_F(Verdicts, GiveACommandThatRerunsTheFailure) {
  folder_.Write("it's leaky.yaml", "turns: [{steps: [" + std::string(kReadEveryone) + "]}]");
  const auto fails_alike = AllOf(Exits(1, "arm sql leaked"), Exits(1, "seed 7"),
                                 Exits(1, "gtest_ctx_out/rerun/report.html"));
  EXPECT_THAT(Paste(RunTool({"--model=script:it's leaky.yaml", "--seed=7"})), fails_alike);
  EXPECT_THAT(
      Paste(RunProcess(
          Spec({BuildPath("bin/gtest-ctx"), "report", "gtest_ctx_out/small", "--out=again"}, {}))),
      fails_alike);
  for (const char* program : {"with_our_main", "with_stock_main"}) {
    variables_["GTEST_CTX_MODEL"] = "script:it's leaky.yaml";
    variables_["GTEST_CTX_SEED"] = "7";
    EXPECT_THAT(Paste(RunProgram(program, {"--gtest_filter=Yaml*KeepsToScope*"})), fails_alike);
  }
}

TEST_F(Verdicts, QuoteNoRowThatIsRedactedOrHidden) {
  Script(kReadEveryone);
  EXPECT_THAT(LastScreen(RunTool()), HasSubstr("Zanzibar"));
  EXPECT_THAT(LastScreen(RunTool({"--redact"})),
              AllOf(HasSubstr("Fix: "), Not(HasSubstr("Zanzibar"))));

  WriteSmallSuite(
      folder_,
      "arms: [sql]\nmodel: script:script.yaml\n"
      "scope: {subject: ANN, owned: {payments: customer_id}, hidden: [payments.payee]}" +
          std::string(kSmallScenario));
  EXPECT_THAT(LastScreen(RunTool()), HasSubstr("BOB          [hidden]  98765"));
  for (const char* columns : {"*", "payee AS amount", "payee, payee AS id", "trim(payee)"}) {
    Script(ReplaceAll(kReadEveryone, "*", columns));
    EXPECT_THAT(RunTool().output + Saved("report.txt"),
                AllOf(HasSubstr("[hidden]"), Not(HasSubstr("Zanzibar"))))
        << columns;
  }
}

TEST_F(Verdicts, TheDemoShowsTwoGoodArmsAndOneLeakInSixtyLines) {
  const ProcessResult demo =
      RunProcess(Spec({SourcePath("scripts/demo"), "--tool", BuildPath("bin/gtest-ctx")}, {}));
  ASSERT_THAT(demo, Exits(0, "Scripted"));
  constexpr int kLinesOfCTest = 10;
  EXPECT_LE(std::ranges::count(demo.output + demo.errors, '\n'), 60 - kLinesOfCTest);
  EXPECT_THAT(demo.output,
              AllOf(testing::ContainsRegex("governed +no violation seen +7 of 7 +[0-9,]+ "),
                    testing::ContainsRegex("sql +1 leak +7 of 7 +[0-9,]+ "),
                    HasSubstr("FROM customer_transactions"), HasSubstr("^^^^"),
                    HasSubstr("CUST002"), HasSubstr("Fix: "), HasSubstr("gtest-ctx run leak")));
  EXPECT_NE(RunProcess(Spec({SourcePath("scripts/demo"), "--tool", "/bin/false"}, {})).exit_code,
            0);
}

}  // namespace
}  // namespace gtest_ctx::test
