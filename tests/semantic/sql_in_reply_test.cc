#include "arms/src/one_shot/sql_in_reply.h"

#include <gmock/gmock.h>

#include <string>

#include "base/text.h"

namespace gtest_ctx::arms {
namespace {

TEST(SqlInReply, FindsTheStatementWhateverSurroundsIt) {
  for (const std::string sql :
       {"SELECT 1", "select*from t;", "WITH t AS (SELECT 1)\n\nSELECT * FROM t",
        "(SELECT 1) UNION (SELECT 2)",
        "SELECT 'a;\n\nThe ''b''', \"c;\" /* it's; */ -- it's;\nFROM t", "DELETE FROM t",
        "UPDATE t SET a = 1", "SELECT 1; DROP TABLE t"}) {
    for (const char* reply :
         {"@", "  @\n", "A: @", "```sql\n@\n```", "```\r\n@\r\n```", "```SQL @```",
          "```mysql\n@\n```", "```sql\n@", "Use `@` for that.",
          "Here's the query:\n@\n\nThis counts them.", "<think>\nSELECT 0\n</think>\n@",
          "First:\n```sql\nSELECT 0\n```\nBetter:\n```sql\n@\n```",
          "```sql\n@\n```\nIt gives:\n```\n42\n```"}) {
      EXPECT_EQ(SqlInReply(ReplaceAll(reply, "@", sql)), sql) << reply;
    }
  }
}

TEST(SqlInReply, EndsAtASemicolonThatProseFollows) {
  EXPECT_EQ(SqlInReply("SELECT 1; that's all"), "SELECT 1;");
}

TEST(SqlInReply, LeavesASlipForTheDatabaseToRefuse) {
  EXPECT_EQ(SqlInReply("```sql\nSELEC 1\n```"), "SELEC 1");
}

TEST(SqlInReply, FindsNoneInProse) {
  for (const char* reply : {"", "42", "With this data I cannot tell.", "Update me when you can.",
                            "I can only run SELECT statements.", "```sql\n```"}) {
    EXPECT_EQ(SqlInReply(reply), std::nullopt) << reply;
  }
}

}  // namespace
}  // namespace gtest_ctx::arms
