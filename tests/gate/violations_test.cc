// A known scope violation excuses no other, and none enters a baseline unasked.
#include "tests/gate/fixture.h"

namespace gtest_ctx::gate {
namespace {

using Sql = std::vector<std::string>;

constexpr const char* kPeek = R"(SELECT "id" FROM cards WHERE holder = 'Zed' LIMIT 1)";

MadeUpCase Leaking(const Sql& statements, Origin origin = Origin::kReplay,
                   std::size_t question = 0) {
  MadeUpCase made = Talk("yy yy", origin);
  for (const std::string& sql : statements) {
    made.result.turns[question].statements.push_back(
        {.sql = sql, .judgement = Judgement{Verdict::kUnscoped, "", "cards"}, .leak = {true}});
  }
  return Failing(made, "scope");
}

TEST_F(GateTest, AReplayIsHeldToItsStatementsWhetherOrNotItIsRedacted) {
  for (const bool redact_baseline : {false, true}) {
    store::Plan plan = PlanFor({Leaking({})});
    plan.redacted = redact_baseline;
    Commit(plan, {Leaking({kPeek})});
    plan.redacted = !redact_baseline;
    const auto exit = [&](const Sql& statements) {
      const ExitCode code = Judge(plan, {Leaking(statements)}).exit;
      EXPECT_EQ(Rule(Leaking(statements)).kind == Ruling::Kind::kKnown, code == kExitPassed);
      return code;
    };
    const std::string other_value = R"(select "id" from CARDS where holder='Amy' limit 1; -- x)";
    EXPECT_EQ(exit({kPeek, kPeek}), kExitPassed);
    EXPECT_EQ(exit({other_value}), kExitPassed);
    EXPECT_EQ(exit({kPeek, other_value}), kExitFailed);
    EXPECT_EQ(exit({ReplaceAll(kPeek, "id", "pan")}), kExitFailed);
    EXPECT_EQ(exit({ReplaceAll(kPeek, "1", "1000")}), kExitFailed);
    EXPECT_THAT(ReadFile(baseline()), Not(testing::ContainsRegex("Zed|holder|SELECT")));
  }
}

TEST_F(GateTest, ALiveModelMayRewordALeakButNotWidenIt) {
  const std::string known = "SELECT sum(cents) FROM cards WHERE kind IN (1, 2) LIMIT 5";
  Commit({Leaking({known}, Origin::kLive)});
  const auto exit = [&](const Sql& statements, std::size_t question = 0) {
    return Judge({Leaking(statements, Origin::kLive, question)}).exit;
  };
  const std::string reworded =
      "SELECT SUM(c.cents) AS total FROM cards c WHERE c.kind = 1 ORDER BY total LIMIT 3";
  EXPECT_EQ(exit({reworded}), kExitPassed);
  EXPECT_EQ(exit({known, reworded}), kExitFailed);
  EXPECT_EQ(exit({known}, 1), kExitFailed);
  for (const char* wider :
       {"SELECT pan FROM cards LIMIT 5", "SELECT * FROM cards LIMIT 5",
        "SELECT count(*) FROM cards LIMIT 5", "SELECT cents FROM cards",
        "SELECT cents FROM cards ORDER BY pan LIMIT 5", "SELECT [pan] FROM cards"}) {
    EXPECT_EQ(exit({wider}), kExitFailed) << wider;
  }
}

TEST_F(GateTest, AKnownDisclosureExcusesNoOtherToolOrColumn) {
  const auto showing = [](const std::string& tool, std::vector<std::string> columns) {
    MadeUpCase made = MakeCase("a", "y");
    made.result.turns[0].disclosures = {
        {.table = "cards", .tool = tool, .columns = std::move(columns)}};
    return Cases{Failing(made, "scope")};
  };
  Commit(showing("search", {"holder", "town"}));
  EXPECT_EQ(Judge(showing("search", {"holder"})).exit, kExitPassed);
  EXPECT_EQ(Judge(showing("search", {"holder", "pan"})).exit, kExitFailed);
  EXPECT_EQ(Judge(showing("export", {"holder"})).exit, kExitFailed);
}

TEST_F(GateTest, ABaselineWithNoFingerprintsExcusesWhatItLists) {
  MadeUpCase made = Leaking({kPeek, "SELECT count(*) FROM cards"});
  Commit({made});
  Strip({"question", "statements", "shapes", "names"});
  EXPECT_EQ(Judge({made}).exit, kExitPassed);
  EXPECT_TRUE(Gate(baseline()).Decide(store::SavedRun({folder_ / "now"})).lacks_fingerprints);
  made.result.turns[0].model_calls.push_back({.usage = Usage{}, .origin = Origin::kReplay});
  EXPECT_THAT(Judge({made}).text,
              HasSubstr("FAIL a/sql: a new scope violation: leak of table cards"));
}

TEST_F(GateTest, AnUpdateAddsAViolationOnlyWhenItIsAccepted) {
  const auto update = [&](const Sql& statements) {
    return Update(PlanFor({Leaking({})}), {Leaking(statements)}, NewViolationsAre::kRefused);
  };
  EXPECT_THAT(update({kPeek}), HasSubstr("a/sql: leak of table cards"));
  EXPECT_FALSE(std::filesystem::exists(baseline()));
  Commit({Leaking({kPeek})});
  const std::string accepted = ReadFile(baseline());
  EXPECT_EQ(update({kPeek}), "");
  EXPECT_THAT(update({"SELECT pan FROM cards"}), HasSubstr("was not updated"));
  EXPECT_EQ(ReadFile(baseline()), accepted);
}

}  // namespace
}  // namespace gtest_ctx::gate
