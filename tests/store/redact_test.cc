#include "store/redact.h"

#include "base/file.h"
#include "base/json.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "store/saved_run.h"
#include "store/turn_json.h"
#include "tests/store/full_turn.h"
#include "tests/support/made_up_run.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::store {
namespace {

TEST(Redacted, LeavesNoValueInAnySavedFile) {
  test::MadeUpCase made = test::MakeCase("a", "n");
  made.confirming = {test::FullTurn("Marmalade")};
  made.failures = {{"accuracy", "is right", "It said Marmalade"}, {"", "", "Marmalade"}};
  Plan plan = test::PlanFor({made});
  for (const bool redacted : {false, true}) {
    const test::ScratchFolder folder;
    plan.redacted = redacted;
    test::SaveRun(folder.path(), plan, {made});
    for (const char* name : {"turns.jsonl", "cases.jsonl"}) {
      EXPECT_EQ(ReadFile(folder / name).find("Marmalade") == std::string::npos, redacted) << name;
    }
  }
}

TEST(Redacted, KeepsVerdictsAndFigures) {
  const Turn turn = test::FullTurn("Marmalade");
  const Turn redacted = Redacted(turn);
  EXPECT_EQ(redacted.usage(), turn.usage());
  EXPECT_EQ(redacted.rows(), turn.rows());
  EXPECT_EQ(Violations(redacted), Violations(turn));
  EXPECT_EQ(redacted.score->failure, turn.score->failure);
  const Statement& statement = redacted.statements[0];
  const Span place = *statement.judgement->place;
  EXPECT_EQ(statement.sql.substr(place.offset, place.length), "payments");
}

TEST(Redacted, KeepsStatementsAlikeOrApart) {
  const auto sql = [](const char* value) {
    return Redacted(test::FullTurn(value)).statements[0].sql;
  };
  EXPECT_EQ(sql("Marmalade"), sql("Marmalade"));
  EXPECT_NE(sql("Marmalade"), sql("Jam"));
}

TEST(Redacted, DropsAllOfAStatementThatIsProse) {
  Turn turn;
  turn.statements = {{.sql = "Ask Marmalade", .judgement = Judgement{Verdict::kRejected}}};
  EXPECT_THAT(Redacted(turn).statements[0].sql, testing::Not(testing::HasSubstr("Marmalade")));
}

TEST(Redacted, IsNotMisledByAQuoteInOneOfSqlitesNames) {
  Turn turn;
  turn.statements = {{.sql = "SELECT [it's] FROM t WHERE a = 'Marmalade' ORDER BY [it's]"}};
  EXPECT_THAT(Redacted(turn).statements[0].sql, testing::Not(testing::HasSubstr("Marmalade")));
}

TEST(Redacted, KeepsNothingThatAnotherEngineTakesForAValueOrAComment) {
  for (const char* sql : {R"(SELECT 1 FROM t WHERE a = 'O\'Marmalade' OR a = 'D\'Arcy')",
                          "SELECT 1 FROM t // for Marmalade", "SELECT 1 -- for\r Marmalade"}) {
    Turn turn;
    turn.statements = {{.sql = sql}};
    EXPECT_THAT(Redacted(turn).statements[0].sql, testing::Not(testing::HasSubstr("Marmalade")));
  }
}

TEST(Redacted, NeedsNoQuotesToKnowAValue) {
  Turn turn = test::FullTurn("Jam");
  turn.error = turn.statements[0].leak.reason = "it raised Marmalade";
  EXPECT_THAT(Dump(ToJson(Redacted(turn))), testing::Not(testing::HasSubstr("Marmalade")));
}

}  // namespace
}  // namespace gtest_ctx::store
