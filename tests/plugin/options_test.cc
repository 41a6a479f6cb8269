#include "tests/plugin/program_fixture.h"

namespace gtest_ctx::test {
namespace {

using Options = ProgramFixture;

TEST_F(Options, AFlagBeatsAVariableWhichBeatsTheSuite) {
  const auto turns = [&](const Words& flags) {
    EXPECT_THAT(RunTool(flags), Exits(0, ""));
    return ArmFigures().at("turns");
  };
  WriteSuite("repeats: 2");
  EXPECT_EQ(turns({}), 2);
  variables_["GTEST_CTX_REPEATS"] = "3";
  EXPECT_EQ(turns({}), 3);
  EXPECT_EQ(turns({"--repeats", "4"}), 4);
}

TEST_F(Options, BadValuesAreNamed) {
  EXPECT_THAT(RunTool({"--repeats=0"}), Exits(2, "--repeats must be a whole number from 1"));
  EXPECT_THAT(RunTool({"--update-baseline"}), Exits(2, "needs --baseline"));
  EXPECT_THAT(RunTool({"--accept-violations"}), Exits(2, "needs --update-baseline"));
  EXPECT_THAT(RunTool({"--replay=r", "--model=script:script.yaml"}), Exits(2, "cannot go with"));
  EXPECT_THAT(RunTool({"--max-total-cost=1"}), Exits(2, "needs 'prices'"));
  EXPECT_THAT(RunProgram("with_our_main", {"--ctx_jobs"}), Exits(2, "--ctx_jobs=N"));
  variables_["GTEST_CTX_JOBS"] = "2x";
  EXPECT_THAT(RunTool(), Exits(2, "GTEST_CTX_JOBS must be"));
}

TEST_F(Options, RedactionKeepsValuesOutOfTheFolderAndVerdictsIn) {
  Script("{call: run_sql, arguments: {sql: SELECT * FROM payments}}, {say: '{{result}}'}");
  EXPECT_THAT(RunTool({"--redact"}), Exits(1, "unscoped"));
  for (const auto& file : std::filesystem::directory_iterator(folder_ / "gtest_ctx_out/small")) {
    for (const char* value : {"Zanzibar", "Bakery", "98765"}) {
      EXPECT_THAT(ReadFile(file), testing::Not(testing::HasSubstr(value))) << file;
    }
  }
  EXPECT_EQ(ArmFigures().at("scope").at("leaks"), 1);
}

TEST_F(Options, EveryCommandHasHelpWithAnExample) {
  const std::string tool = BuildPath("bin/gtest-ctx");
  const std::string help = RunProcess(Spec({tool, "--help"}, {})).output;
  int commands = 0;
  for (const std::string& line : Split(help.substr(help.find("Subcommands:")), '\n')) {
    if (!line.starts_with("  ") || line[2] == ' ') continue;
    const std::string name = line.substr(2, line.find(' ', 2) - 2);
    EXPECT_THAT(RunProcess(Spec({tool, name, "--help"}, {})), Exits(0, "gtest-ctx " + name + " "));
    ++commands;
  }
  EXPECT_GE(commands, 3);
}

}  // namespace
}  // namespace gtest_ctx::test
