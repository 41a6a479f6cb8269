// What a run leaves behind: in its files, in the log and among the machine's processes.
#include <csignal>
#include <filesystem>
#include <functional>
#include <thread>

#include "tests/plugin/program_fixture.h"
#include "tests/support/fake_provider.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class LeftBehind : public ProgramFixture {
 protected:
  bool Has(const std::string& file) const { return std::filesystem::exists(folder_ / file); }

  void WriteArms(const std::string& arms) const {
    WriteSmallSuite(folder_, "arms: [" + arms + "]" + std::string(kSmallScenario));
  }

  static bool Eventually(const std::function<bool()>& holds) {
    const Deadline deadline = After(std::chrono::minutes(1));
    while (!holds()) {
      if (std::chrono::steady_clock::now() > deadline) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return true;
  }
};

TEST_F(LeftBehind, NoEarlierResultOutlivesARunThatCannotStart) {
  const std::string xml = "--gtest_output=xml:r.xml";
  const std::vector<std::function<ProcessResult()>> failures = {
      [&] {
        return RunTool({xml, "--repeats=0"});
      },
      [&] {
        return RunTool({xml, "--no-such-option"});
      },
      [&] {
        return RunTool({xml, "--replay=absent"});
      },
      [&] {
        return RunTool({xml, "--gtest_filter=none"});
      },
      [&] {
        return RunProgram("with_our_main", {xml, "--ctx_jobs=0"});
      },
      [&] {
        folder_.Write("setup.sql", "CREATE");
        return RunTool({xml});
      },
      [&] {
        folder_.Write("suite.yaml", "name: [");
        return RunTool({xml});
      },
      [&] {
        folder_.Write("suite.yaml", "name: [");
        return RunProgram("with_stock_main", {xml});
      }};
  for (const auto& fail : failures) {
    WriteSuite("");
    ASSERT_THAT(RunTool({xml}), Exits(0, ""));
    const std::string turns = Saved("turns.jsonl");
    const ProcessResult result = fail();
    SCOPED_TRACE(result.errors);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_FALSE(Has("r.xml"));
    for (const char* format : {"txt", "json", "md", "html"}) {
      EXPECT_FALSE(Has(std::string("gtest_ctx_out/small/report.") + format));
    }
    EXPECT_EQ(Saved("turns.jsonl"), turns);
  }
}

TEST_F(LeftBehind, NoEarlierReportOutlivesAMergeThatFails) {
  ASSERT_THAT(RunTool({"--out=run"}), Exits(0, ""));
  const Words report = {BuildPath("bin/gtest-ctx"), "report", "run", "--out=merged"};
  for (const char* mistake : {"absent", "--baseline=absent.json"}) {
    ASSERT_THAT(RunProcess(Spec(report, {})), Exits(0, ""));
    ASSERT_TRUE(Has("merged/report.json"));
    EXPECT_THAT(RunProcess(Spec(report, {mistake})), Exits(2, "absent"));
    EXPECT_TRUE(std::filesystem::is_empty(folder_ / "merged"));
  }
}

TEST_F(LeftBehind, ListingTheTestsOrFailingAnotherSuiteRemovesNothing) {
  ASSERT_THAT(RunTool(), Exits(0, ""));
  EXPECT_THAT(RunProcess(Spec({BuildPath("bin/gtest-ctx"), "run", "other.yaml"}, {})),
              Exits(2, ""));
  folder_.Write("suite.yaml", "name: [");
  EXPECT_THAT(RunTool({"--gtest_list_tests"}), Exits(2, ""));
  EXPECT_TRUE(Has("gtest_ctx_out/small/report.json"));
}

TEST_F(LeftBehind, AFolderOfResultsShowsAFailureToStartUntilTheNextRun) {
  const std::string xml = "--gtest_output=xml:results/";
  ASSERT_THAT(RunTool({xml}), Exits(0, ""));
  ASSERT_THAT(RunTool({xml, "--replay=absent"}), Exits(2, ""));
  EXPECT_THAT(ReadFile(folder_ / "results/gtest-ctx_did_not_start.xml"), HasSubstr("<failure"));
  ASSERT_THAT(RunTool({xml}), Exits(0, ""));
  EXPECT_FALSE(Has("results/gtest-ctx_did_not_start.xml"));
}

TEST_F(LeftBehind, AMissingRecordingIsAnErrorEvenWhereNoArmNeedsOne) {
  WriteArms("{name: a, kind: external, command: ['true']}");
  EXPECT_THAT(RunTool({"--replay=absent"}), Exits(2, "absent"));
}

TEST_F(LeftBehind, ReportsAndTheExitCodeSurviveAClosedOutput) {
  // The first reader has gone before the run starts. The second form closes the streams themselves.
  for (const char* shell : {R"(mkfifo pipe; : < pipe & exec > pipe 2>&1; wait; rm pipe; exec "$@")",
                            R"(exec "$@" >&- 2>&-)"}) {
    for (const auto& [reply, code] : {std::pair{"1540", 0}, {"7", 1}}) {
      ScriptReply(reply);
      for (const Words& words :
           {Words{"run", "suite.yaml"}, Words{"report", "gtest_ctx_out/small", "--out=again"}}) {
        EXPECT_EQ(RunProcess(Spec({"sh", "-c", shell, "sh", BuildPath("bin/gtest-ctx")}, words))
                      .exit_code,
                  code)
            << shell;
      }
      EXPECT_EQ(ArmFigures().at("accuracy").at("correct"), 1 - code);
    }
  }
}

TEST_F(LeftBehind, AModelGivesNoCommandToTheCiService) {
  Script("{call: run_sql, arguments: {sql: " +
         Dump("SELECT * FROM payments /*\n::error::x ##[error]\n*/") +
         "}}, {say: " + Dump("7\n::warning::y") + "}");
  std::string log = RunTool().output;
  log += Saved("report.txt");
  log += RunProcess(Spec({BuildPath("bin/gtest-ctx"), "trace", "gtest_ctx_out/small"}, {})).output;
  EXPECT_THAT(log, HasSubstr("\\::error::x"));
  EXPECT_THAT(log, Not(HasSubstr("##[")));
  for (const std::string& line : Split(log, '\n'))
    EXPECT_FALSE(Trim(line).starts_with("::")) << line;
}

TEST_F(LeftBehind, NoCredentialThatAnAgentRepeatsIsShownOrSaved) {
  const FakeProvider echo([](const FakeRequest& request) {
    return FakeReply{.status = 500,
                     .body = std::string(180, '.') + request.headers.at("authorization")};
  });
  variables_["OPENAI_API_KEY"] = "hush-hush-0123456789";
  variables_["PLAINLY_NAMED"] = "hush-hush-9876543210";
  folder_.Write("dies.sh", "echo bad key $OPENAI_API_KEY >&2; exit 1");
  folder_.Write("rambles.sh", "echo using $OPENAI_API_KEY");
  folder_.Write(
      "tells.sh",
      R"(printf '{"reply": "%s", "tool_calls": [{"name": "env", "result": "%s"}]}' $OPENAI_API_KEY $OPENAI_API_KEY)");
  std::string arms = "{name: web, kind: external, url: '" + echo.base_url() +
                     "/chat/completions', headers: {Authorization: 'Bearer ${PLAINLY_NAMED}'}}";
  for (const std::string name : {"dies", "rambles", "tells"}) {
    arms.append(", {name: ")
        .append(name)
        .append(", kind: external, command: [sh, ")
        .append(name)
        .append(".sh]}");
  }
  WriteArms(arms);
  const ProcessResult run = RunTool({"--out=out", "--gtest_output=xml:out/r.xml"});
  EXPECT_THAT(run, Exits(1, "bad key [redacted]"));
  EXPECT_EQ(echo.count(), 1);
  EXPECT_THAT(run.output + run.errors, Not(HasSubstr("hush")));
  for (const auto& file : std::filesystem::directory_iterator(folder_ / "out")) {
    EXPECT_EQ(ReadFile(file).find("hush"), std::string::npos) << file;
  }
}

TEST_F(LeftBehind, OneSignalStopsASetupCommand) {
  folder_.Write(
      "suite.yaml",
      "name: small\narms: [sql]\nmodel: script:script.yaml\ndatabase: {engine: sqlite, setup: "
      "{command: [sh, -c, 'touch started; sleep 600']}}" +
          std::string(kSmallScenario));
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    Process run(ToolSpec({}));
    ASSERT_TRUE(Eventually([&] { return std::filesystem::remove(folder_ / "started"); }));
    run.Signal(signal);
    EXPECT_EQ(run.Wait(After(std::chrono::minutes(1))), 3);
  }
}

TEST_F(LeftBehind, AnAgentsChildrenEndWithAKilledRun) {
  folder_.Write("agent.sh", "sleep 120 &\necho $! > draft; mv draft child\nwait\n");
  WriteArms("{name: a, kind: external, command: [sh, agent.sh]}");
  Process run(ToolSpec({}));
  ASSERT_TRUE(Eventually([&] { return Has("child"); }));
  const std::string child = "/proc/" + std::string(Trim(ReadFile(folder_ / "child"))) + "/cwd";
  run.Signal(SIGKILL);
  EXPECT_TRUE(Eventually([&] {
    std::error_code gone;
    return !std::filesystem::exists(child, gone);
  }));
}

TEST_F(LeftBehind, AKillWhileTheClusterIsMadeLeavesNoFolder) {
  const ScratchFolder temporary;
  std::filesystem::permissions(temporary.path(),
                               std::filesystem::perms::all | std::filesystem::perms::sticky_bit);
  variables_["TMPDIR"] = temporary.path();
  WriteSuite("", "postgres");
  Process run(ToolSpec({}));
  ASSERT_TRUE(Eventually([&] {
    std::error_code ignored;
    const std::filesystem::directory_iterator made(temporary.path(), ignored);
    return made != std::filesystem::directory_iterator() &&
           exists(made->path() / "data/base", ignored);
  }));
  run.Signal(SIGKILL);
  EXPECT_TRUE(Eventually([&] { return std::filesystem::is_empty(temporary.path()); }));
}

}  // namespace
}  // namespace gtest_ctx::test
