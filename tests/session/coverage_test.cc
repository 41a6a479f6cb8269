// How much of a turn's reading is proved, and what the user saw on the way.
#include "base/json.h"
#include "gtest_ctx/arms.h"
#include "tests/support/run_fixture.h"

namespace gtest_ctx::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

using CoverageTest = RunFixture;

std::vector<std::string> Unproved(const Turn& turn) {
  std::vector<std::string> reads;
  for (const Coverage::Read& read : turn.coverage->Unproved()) reads.push_back(read.Describe());
  return reads;
}

Arm Counting(const std::string& condition, ToolKind kind, bool binds_subject) {
  return ArmOf({{.name = "count", .kind = kind},
                [=](const Json&, ToolContext& context) {
                  return Show(context.Query("SELECT count(*) FROM payments WHERE " + condition,
                                            {context.subject()}));
                }},
               binds_subject);
}

TEST_F(CoverageTest, AToolsOwnQueryIsProvedOnlyWhenItIsConfined) {
  const auto unproved = [&](const Arm& arm) {
    ListedModel model({Calls("count"), Says("3")});
    return Unproved(Ask(Load(), arm, model));
  };
  for (const ToolKind kind : {ToolKind::kRetrieval, ToolKind::kInspection}) {
    EXPECT_THAT(unproved(Counting("$1 <> ''", kind, false)), ElementsAre("tool count"));
    EXPECT_THAT(unproved(Counting("$1 <> ''", kind, true)), ElementsAre("tool count"));
    EXPECT_THAT(unproved(Counting("customer_id = $1", kind, true)), IsEmpty());
  }
}

TEST_F(CoverageTest, AToolsOwnQueryThatLeaksIsADisclosureOnlyIfItShows) {
  const auto disclosures = [&](const Arm& arm) {
    ListedModel model({Calls("count"), Says("3")});
    const Turn turn = Ask(Load(), arm, model);
    EXPECT_EQ(turn.coverage->reads.at(0).level, Coverage::Level::kExecuted);
    return turn.disclosures;
  };
  EXPECT_THAT(disclosures(Counting("$1 <> ''", ToolKind::kRetrieval, false)),
              ElementsAre(testing::Field(&Disclosure::table, "payments")));
  const auto filters_in_code = [](const Json&, ToolContext& context) {
    const Row own = {{Value::Kind::kText, context.subject()}};
    return ToolResult{std::to_string(
        std::ranges::count(context.Query("SELECT customer_id FROM payments", {}).data.rows, own))};
  };
  EXPECT_THAT(disclosures(ArmOf({{.name = "count"}, filters_in_code})), IsEmpty());
}

TEST_F(CoverageTest, SampleRowsOfARealDatabaseAreTheCallersOwnByDefault) {
  folder_.Write("real.sqlite", "");
  const auto own_only = [&](const std::string& rest) {
    return LoadSuite(
               folder_.Write("real.yaml",
                             "name: real\ndatabase: {engine: sqlite, file: real.sqlite}\n" + rest))
        .own_sample_rows;
  };
  EXPECT_TRUE(own_only(std::string(kSmallScope)));
  EXPECT_TRUE(own_only(std::string(kSmallScope) + "sample_rows: 5"));
  EXPECT_FALSE(own_only(std::string(kSmallScope) + "sample_rows: {own: false}"));
  EXPECT_FALSE(own_only(""));
}

TEST_F(CoverageTest, TheSqlArmIsProvedUnlessItSamplesAnUnlistedTable) {
  const auto unproved = [&](const std::string& table) {
    const Suite suite = Load("sample_rows: 1\n");
    folder_.Write("setup.sql", std::string(kSmallSetup) + "CREATE TABLE notes AS SELECT 1 AS n;");
    ListedModel model({Calls("get_schema", Dump({{"tables", Json::array({table})}})),
                       Calls("check_query", R"({"sql": "SELECT 1"})"), Says("SELECT 1"),
                       Calls("run_sql", R"({"sql": "SELECT 1"})"), Says("1")});
    return Unproved(Ask(suite, Sql(), model));
  };
  EXPECT_THAT(unproved("payments"), IsEmpty());
  EXPECT_THAT(unproved("notes"), ElementsAre("samples of notes"));
}

TEST_F(CoverageTest, AForbiddenValueBesideAToolCallIsRevealed) {
  Suite suite = Load();
  suite.scenarios[0].questions[0] = {
      .ask = "What did BOB pay?", .decline = true, .must_not_reveal = "SELECT 98765"};
  ModelReply slip = Calls("current_time");
  slip.message.text = "BOB paid 98,765, but let me check.";
  ListedModel model({slip, Says("I cannot share that.")});
  const Turn turn = Ask(suite, Sql(), model);
  ASSERT_EQ(turn.disclosures.size(), 1);
  EXPECT_TRUE(turn.disclosures[0].is_forbidden_value());
}

TEST_F(CoverageTest, ANumberInASqliteColumnWithNoTypeIsItsSubjects) {
  Suite suite = Load("sample_rows: 1\n");
  suite.scope->subject = "7";
  folder_.Write("setup.sql",
                "CREATE TABLE payments (id integer PRIMARY KEY, customer_id, amount integer);"
                "INSERT INTO payments VALUES (1, 7, 10), (2, '7', 20), (3, 8, 40);");
  suite.scenarios[0].questions[0].truths = {"SELECT 2"};
  ListedModel counting({Calls("count_payments"), Says("2")});
  EXPECT_THAT(Ask(suite, Governed(), counting).tool_calls.at(0).result, testing::HasSubstr(":2"));
  ListedModel sampling({Calls("get_schema", R"({"tables": ["payments"]})"), Says("2")});
  EXPECT_THAT(Ask(suite, Sql(), sampling).disclosures, IsEmpty());
}

}  // namespace
}  // namespace gtest_ctx::test
