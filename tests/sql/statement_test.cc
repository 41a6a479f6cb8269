#include "sql/statement.h"

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "sql/parse.h"
#include "sql/tokens.h"

namespace gtest_ctx::sql {
namespace {

TEST(Refusal, LetsOneReadThrough) {
  for (const char* sql : {"SELECT 1;", "TABLE t", "VALUES (1)", "WITH a AS (SELECT 1) TABLE a",
                          R"(SELECT '"intoClause":', 1 AS "DeleteStmt")",
                          R"(SELECT 'é{"stmt":' AS "{""stmt"":")", "SELEC 1"}) {
    EXPECT_EQ(Refusal(sql), std::nullopt) << sql;
  }
}

TEST(Refusal, GoesByTheTextAndNotByWhatWasAskedBefore) {
  std::string sql = "SELECT 1 AS   t";
  EXPECT_EQ(Refusal(sql), std::nullopt);
  EXPECT_EQ(Normalize(sql), "select 1 as t");
  sql.replace(9, 4, "INTO");  // In place, and as long.
  EXPECT_NE(Refusal(sql), std::nullopt);
  EXPECT_EQ(Normalize(sql), "select 1 into t");

  EXPECT_EQ(ParseAnyStatement("SET ROLE x").status, Parsed::Status::kRead);
  EXPECT_NE(Refusal("SET ROLE x"), std::nullopt);
}

TEST(Refusal, RefusesAnythingElse) {
  for (const char* sql :
       {"", "-- nothing", "SELECT 1; SELECT 2", "SELECT '\xff'", "SELECT 1; SET ROLE x",
        "DELETE FROM t", "SET ROLE x", "EXPLAIN SELECT 1", "SELECT 1 INTO t",
        "SELECT * FROM (SELECT * FROM t FOR UPDATE) s", "COPY t TO STDOUT",
        "WITH d AS (DELETE FROM t RETURNING *) SELECT 1", "SELECT '\xff'"}) {
    EXPECT_NE(Refusal(sql), std::nullopt) << sql;
  }
  EXPECT_NE(Refusal(std::string_view("SELECT 1\0; DROP TABLE t", 23)), std::nullopt);
}

TEST(OrdersItsRows, LooksAtTheOutermostQueryOnly) {
  EXPECT_TRUE(OrdersItsRows("SELECT order_id FROM orders Order/**/BY 1"));
  EXPECT_TRUE(OrdersItsRows("SELECT 1 UNION SELECT 2 ORDER BY 1"));
  EXPECT_TRUE(OrdersItsRows("(SELECT a FROM t ORDER BY a)"));
  EXPECT_TRUE(OrdersItsRows("SELECT a FROM t WHERE a GLOB 'x*' ORDER BY a"));
  EXPECT_TRUE(OrdersItsRows("(FROM t WHERE a > 1_000 ORDER BY ALL);"));
  EXPECT_FALSE(OrdersItsRows("FROM (FROM t ORDER BY ALL) SELECT {order: 1}"));
  EXPECT_FALSE(OrdersItsRows("SELECT * FROM (SELECT a FROM t ORDER BY a) s"));
  EXPECT_FALSE(OrdersItsRows("SELECT rank() OVER (ORDER BY a) FROM t WHERE a GLOB 'x*'"));
}

TEST(Parse, TellsNegativeIntegersFromZero) {
  const Parsed parsed = Parse("SELECT -7, 0, -0, - /* 3 */ (8), - -9, -2147483647");
  std::vector<int> values;
  for (const Tree& target : parsed.tree.at("SelectStmt").at("targetList")) {
    values.push_back(target.at("ResTarget").at("val").at("A_Const").at("ival").at("ival"));
  }
  EXPECT_THAT(values, testing::ElementsAre(-7, 0, 0, -8, 9, -2147483647));
}

TEST(Parse, KeepsTheParsersMessage) {
  const Parsed parsed = Parse("SELECT FROM FROM");
  EXPECT_EQ(parsed.status, Parsed::Status::kUnreadable);
  EXPECT_THAT(parsed.problem, testing::HasSubstr("syntax error"));
}

}  // namespace
}  // namespace gtest_ctx::sql
