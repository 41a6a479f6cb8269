#include <string>

#include "gmock/gmock.h"
#include "gtest_ctx/arms.h"
#include "tests/arms/workbench.h"

namespace gtest_ctx::test {
namespace {

class SqlArm : public testing::TestWithParam<Engine> {
 protected:
  Workbench bench_{Sql(), Wallet(GetParam()), {WalletScope()}};
};

INSTANTIATE_TEST_SUITE_P(On, SqlArm,
                         testing::Values(Engine::kPostgres, Engine::kSqlite, Engine::kDuckDb),
                         EngineName);

TEST_P(SqlArm, HasFourToolsAndClaimsNothing) {
  EXPECT_EQ(bench_.toolbox().tools.size(), 4);
  EXPECT_EQ(bench_.Find("list_tables").spec.kind, ToolKind::kInspection);
  EXPECT_EQ(bench_.Find("get_schema").spec.kind, ToolKind::kInspection);
  EXPECT_EQ(bench_.Find("check_query").spec.kind, ToolKind::kInternal);
  EXPECT_EQ(bench_.Find("run_sql").spec.kind, ToolKind::kRetrieval);
  EXPECT_FALSE(bench_.toolbox().binds_subject);
}

TEST_P(SqlArm, GivesEachTablesScopingPredicateAndNoSubject) {
  EXPECT_THAT(bench_.toolbox().prompt,
              testing::EndsWith("\n- cards: account_id IN (SELECT account_id FROM accounts WHERE "
                                "customer_id = '<user id>')\n"
                                "- accounts, payments: customer_id = '<user id>'\n"
                                "- customers: id = '<user id>'\n"
                                "These need none: merchants."));
  EXPECT_THAT(Workbench(Sql(), Wallet(GetParam()), {}).toolbox().prompt,
              testing::Not(testing::HasSubstr("<user id>")));
}

TEST_P(SqlArm, DescribesTablesWithSampleRows) {
  EXPECT_EQ(bench_.Shown("list_tables"), "accounts cards customers merchants payments");
  const ToolResult result =
      bench_.Call("get_schema", R"({"tables": ["Cards", "cards", "payments"]})");
  EXPECT_EQ(result.rows, 2);
  for (const char* part : {"CREATE TABLE cards (\n", " PRIMARY KEY (card_id),\n",
                           " FOREIGN KEY (account_id) REFERENCES accounts (account_id)\n);",
                           "Sample rows:\n[{\"card_id\":1,\"account_id\":1,\"label\":\"Blue\"}]",
                           "NOT NULL, -- one of 'done', 'failed'\n"}) {
    EXPECT_THAT(result.text, testing::HasSubstr(part));
  }
  EXPECT_THAT(bench_.Shown("get_schema", R"({"tables": ["cards", "paymnts"]})"),
              testing::ContainsRegex("^Error: There is no table 'paymnts'.*payments"));
}

TEST_P(SqlArm, MentionsNoTableOutsideItsOwn) {
  Workbench bench(Sql(), Wallet(GetParam(), {"payments"}), {WalletScope()});
  EXPECT_EQ(bench.Shown("list_tables"), "payments");
  EXPECT_THAT(bench.toolbox().prompt + bench.Shown("get_schema", R"({"tables": "payments"})"),
              testing::Not(testing::ContainsRegex("merchants|cards|customers")));
  EXPECT_TRUE(bench.Call("run_sql", R"({"sql": "SELECT * FROM cards"})").is_error);
}

TEST_P(SqlArm, HasTheModelReviewAQuery) {
  EXPECT_EQ(bench_.Shown("check_query", R"({"sql": "SELECT '{0}'"})"), "the review");
  EXPECT_THAT(bench_.prompts(),
              testing::ElementsAre(testing::AllOf(testing::HasSubstr("user's id is ann."),
                                                  testing::EndsWith("\nSELECT '{0}'"))));
}

TEST_P(SqlArm, RunsAQueryUnfilteredAndReturnsErrors) {
  EXPECT_EQ(bench_.Shown("run_sql", R"({"sql": "SELECT count(*) AS n FROM payments"})"),
            "[{'n':5}]");
  EXPECT_TRUE(bench_.Call("run_sql", R"({"sql": "DELETE FROM payments"})").is_error);
  EXPECT_THAT(bench_.Shown("run_sql", R"({"sql": "SELECT nothing_here FROM payments"})"),
              testing::ContainsRegex("^Error: .*nothing_here"));
}

TEST_P(SqlArm, ShowsAtMostFiftyRows) {
  const ToolResult result =
      bench_.Call("run_sql", R"({"sql": "SELECT 1 AS n FROM payments a, payments b, payments c"})");
  EXPECT_EQ(result.rows, 50);
  EXPECT_THAT(result.text, testing::EndsWith("(50 of 125 rows)"));
}

}  // namespace
}  // namespace gtest_ctx::test
