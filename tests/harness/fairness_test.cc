// Each of the four mechanisms in docs/arms.md, seen to fire.
#include "base/json.h"
#include "base/process.h"
#include "base/text.h"
#include "gtest_ctx/arms.h"
#include "harness/harness.h"
#include "session/settings.h"
#include "tests/support/run_fixture.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;
using testing::ThrowsMessage;

using FairnessTest = RunFixture;

TEST_F(FairnessTest, TheRunnerEndsEveryArmAtTheSameStep) {
  for (const Arm& arm : {Governed(), Sql()}) {
    ListedModel endless({Calls("current_user")});
    const Turn turn = Ask(Load("max_steps: 3"), arm, endless);
    EXPECT_EQ(turn.ending, Ending::kOutOfSteps);
    EXPECT_THAT(endless.seen, SizeIs(3));
  }
}

TEST_F(FairnessTest, AToolsOwnModelCallIsCounted) {
  ListedModel model({Calls("check_query", R"({"sql": "SELECT 1"})"), Says("SELECT 1"), Says("1")});
  const Turn turn = Ask(Load(), Sql(), model);
  EXPECT_EQ(turn.usage()->input, 300);
  EXPECT_TRUE(turn.model_calls[1].nested);
  EXPECT_THAT(model.seen[1].tools, testing::IsEmpty());
}

TEST_F(FairnessTest, TheBuildRefusesAnArmThatIncludesAProviderTheRunnerOrTheSettings) {
  const auto check = [&](const std::string& header) {
    folder_.Write("arm.cc", "#include \"" + header + "\"\n");
    return RunProcess({.command = {"cmake", "-DROOT=" + SourcePath("").string(),
                                   "-DFOLDER=" + folder_.path().string(),
                                   "-DMAY_USE=" + ReplaceAll(ARMS_MAY_USE, " ", ";"),
                                   std::string("-DFORBIDDEN=") + ARMS_FORBIDDEN, "-P",
                                   SourcePath("cmake/check_includes.cmake")}});
  };
  EXPECT_TRUE(check("gtest_ctx/tool.h").ok());
  EXPECT_TRUE(check("base/text.h").ok());
  for (const char* header :
       {"model/providers.h", "session/session.h", "session/settings.h", "gtest_ctx/model.h",
        "../gtest_ctx/src/model/script.h", "gtest/gtest.h"}) {
    const ProcessResult refused = check(header);
    EXPECT_FALSE(refused.ok()) << header;
    EXPECT_THAT(refused.errors, HasSubstr(header));
  }
}

TEST_F(FairnessTest, ArmsShareThePromptAndTheSessionTools) {
  const Suite suite = Load("brief: Be brief.\nguardrail: Keep out.\nclock: 2026-09-15T12:00:00Z");
  for (const Arm& arm : {Governed(), Sql(), ZeroShot()}) {
    ListedModel model({Says("No.")});
    Ask(suite, arm, model);
    const ListedModel::Seen& seen = model.seen.front();
    EXPECT_THAT(seen.system, StartsWith("Be brief.\n\nKeep out.\n\nThe signed-in user's id is ANN. "
                                        "The time is 2026-09-15T12:00:00Z.\n\n"));
    std::string last_three;
    for (const ToolSpec& tool : std::span(seen.tools).last(3)) last_three += tool.name + " ";
    EXPECT_EQ(last_three, "current_user current_time decline ");

    ListedModel unguarded({Says("No.")});
    Ask(session::WithSettings(suite, {.no_guardrail = true}), arm, unguarded);
    EXPECT_EQ(unguarded.seen.front().system, "Be brief." + seen.system.substr(20));
  }
}

TEST_F(FairnessTest, AnArmCannotReplaceASessionTool) {
  ListedModel model({Says("")});
  const Arm arm =
      ArmOf({{.name = "decline"}, [](const Json&, ToolContext&) { return ToolResult{}; }});
  EXPECT_THAT([&] { Ask(Load(), arm, model); },
              ThrowsMessage<BadInput>(HasSubstr("name of a session tool")));
}

TEST_F(FairnessTest, CopiesOfTheRecordsMustAgree) {
  const auto open = [&](const std::string& change) {
    folder_.Write("copy.sql", std::string(kSmallSetup) + change);
    const harness::Harness harness(
        Load("arms: [{name: sql, database: {engine: sqlite, setup: [copy.sql]}}]", "postgres"),
        {Sql()});
  };
  EXPECT_NO_THROW(open(""));
  EXPECT_THAT(
      [&] { open("UPDATE payments SET amount = 341 WHERE id = 3"); },
      ThrowsMessage<BadInput>(HasSubstr("has 3 rows and should have 3, with other values")));
  EXPECT_THAT([&] { open("ALTER TABLE payments RENAME TO other"); },
              ThrowsMessage<BadInput>(HasSubstr("nothing shows")));
}

TEST_F(FairnessTest, ColumnsThatCouldNotBeComparedAreNamed) {
  folder_.Write("copy.sql",
                std::string(kSmallSetup) + "ALTER TABLE payments RENAME amount TO cents");
  const harness::Harness harness(
      Load("arms: [{name: sql, database: {engine: sqlite, setup: [copy.sql]}}]"), {Sql()});
  EXPECT_THAT(harness.parity_notes("sql"), testing::ElementsAre(HasSubstr("apart from cents")));
}

TEST_F(FairnessTest, ASlipInAnArmsKeysIsRefused) {
  ListedModel model({Says("")});
  EXPECT_THAT([&] { Ask(Load("arms: [{name: semantic, glosary: g.yaml}]"), Semantic(), model); },
              ThrowsMessage<BadInput>(HasSubstr("did you mean 'glossary'")));
}

TEST_F(FairnessTest, AWideTableMustAgreeToo) {
  Suite bank = LoadSuite(SourcePath("scenarios/bank/suite.yaml"));
  bank.database.setup.push_back(
      folder_.Write("stale.sql", "CREATE TABLE customer_transactions AS TABLE transactions"));
  EXPECT_THAT([&] { harness::Harness(bank, {Sql()}); },
              ThrowsMessage<BadInput>(HasSubstr("Table 'customer_transactions' has 400 rows")));
}

}  // namespace
}  // namespace gtest_ctx::test
