#include "arms/src/one_shot/sql_in_reply.h"

#include <gmock/gmock.h>

#include <initializer_list>
#include <string>

#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::arms {
namespace {

TEST(SqlInReply, FindsAQueryThatStartsWithFromOnDuckDb) {
  for (const std::string sql : {"FROM t", "FROM t SELECT sum(a) WHERE b = 1", "FROM t\nSELECT a;",
                                "PIVOT (SELECT a, b FROM t) ON a USING sum(b)"}) {
    for (const char* reply : {"@", "SQL: @", "```sql\n@\n```", "```\n@\n```",
                              "Here's the query:\n@\n\nThis counts them."}) {
      EXPECT_EQ(SqlInReply(ReplaceAll(reply, "@", sql), Engine::kDuckDb), sql) << reply;
    }
  }
  EXPECT_EQ(SqlInReply("It reads `FROM t`. Run `SELECT a FROM t`.", Engine::kDuckDb),
            "SELECT a FROM t");
  EXPECT_EQ(SqlInReply("From what I can see, no.", Engine::kDuckDb), std::nullopt);
  EXPECT_EQ(SqlInReply("FROM t"), std::nullopt);
}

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

// In `replies`, @ is the answer and ? is another query.
void ExpectAnswerIn(std::initializer_list<const char*> replies) {
  for (const std::string sql : {"SELECT name FROM loaf WHERE grams > 400",
                                "SELECT name\nFROM loaf\nWHERE crust = 'soft';"}) {
    for (const char* pattern : replies) {
      const std::string reply =
          ReplaceAll(ReplaceAll(pattern, "?", "SELECT 0 FROM oven"), "@", sql);
      EXPECT_EQ(SqlInReply(reply), sql) << reply;
    }
  }
}

TEST(SqlInReply, DropsLabelsProseAndInventedResults) {
  ExpectAnswerIn({"SQLQuery: @\nSQLResult: [('Rye',)]\nAnswer: It's rye.",
                  "SQLQuery: @ SQLResult: [('Rye',)]",
                  "Question: Select heavy loaves\nSQLQuery: @",
                  "```sql\nSQLQuery: @\nSQLResult: 3\n```",
                  "```\nSQL: @\n```",
                  "```sql\n@\nExpected result: rye\n```",
                  "**SQL:** @\n**Answer:** rye",
                  "**@**",
                  "@\nThis lists them.",
                  "@\r\n\r\nLet me know if you need more",
                  "@\nI assumed grams.",
                  "@\n\nAnd that gives the names.",
                  "@\n\n1. Filters by weight.",
                  "@ (this lists them)",
                  "@\n(Weights are in grams.)",
                  "@\n\n- Filters by weight.",
                  "@\n\n| name |\n|---|\n| Rye |",
                  "@\n\n### Explanation",
                  "@\nDiese Abfrage liefert die Brote.",
                  "查询：@\n这会列出面包。",
                  "@<|im_end|>",
                  "@\n```",
                  "The query is @.",
                  "Run @ to get the names.",
                  "Select the heavy ones with this.\n@",
                  "1. Select name from loaf\n2. Filter\n\n@",
                  "A SELECT on one table will do\n@",
                  "-- Unlike ?\n@",
                  "**SELECT** picks columns.\n@",
                  "The table is 'loaf'\n@",
                  "@\nQ: How many ovens\nA: ```?```"});
}

TEST(SqlInReply, UnwrapsQuotesTagsAndJson) {
  ExpectAnswerIn({"\"@\"", "'@'", "“@”", "SQLQuery: \"@\"\nSQLResult: \"Rye\"", "<sql>@</sql>",
                  "<answer>\n@\n</answer>", "[SQL]@[/SQL]", "~~~sql\n@\n~~~", "````sql\n@\n````",
                  "```python\nrun(\"\"\"\n@\n\"\"\")\n```", "{'query': \"@\"}", "{\"sql\": \"@\"}",
                  "```json\n{\"thought\": \"?\", \"query\": \"@\", \"rows\": 2}\n```"});
  const std::string sql = "SELECT \"a b\", '{\\' AS c\nFROM t";
  for (const Json& wrapped :
       {Json(sql), Json{{"sql_query", sql}, {"reasoning", "SELECT 0"}},
        Json::array({Json{{"name", "run"}, {"arguments", Dump({{"sql", sql}})}}}),
        Json{{"sql", "```sql\n" + sql + "\n```"}, {"alternative_sql", "SELECT 0"}}}) {
    EXPECT_EQ(SqlInReply(Dump(wrapped)), sql) << wrapped;
  }
  EXPECT_EQ(SqlInReply(R"("SELECT "a", t."b" FROM "t"")"), R"(SELECT "a", t."b" FROM "t")");
  EXPECT_EQ(SqlInReply("Try `SELECT `a` FROM t` now."), "SELECT `a` FROM t");
  EXPECT_EQ(SqlInReply("> SELECT a\n> FROM t"), "SELECT a\nFROM t");
}

TEST(SqlInReply, TakesTheOneThatTheReplyStandsBy) {
  ExpectAnswerIn({"```sql\n@\n```\nDo not use:\n```sql\n?\n```",
                  "```sql\n@\n```\nThis would be wrong:\n```sql\n?\n```",
                  "```sql\n@\n```\nAlternatively:\n```sql\n?\n```",
                  "```sql\n@\n```\nThe filter:\n```sql\nWHERE grams > 400\n```",
                  "```sql\n@\n```\nFor speed:\n```sql\nCREATE INDEX ON loaf (grams)\n```",
                  "Wrong: ?\nRight: @",
                  "[THINK]?[/THINK]@",
                  "```sql\n@\n```\nAvoid this, it is too broad:\n```sql\n?\n```",
                  "```sql\n@\n```\nNote that\n```sql\n?\n```\nwould not filter.",
                  "Step 1: ?\nStep 2: Filter.\nSQL: @",
                  "If you want names:\n```sql\n@\n```\nTo count them instead:\n```sql\n?\n```",
                  "Instead of `?`, use `@`.",
                  "`?` won't work. Try `@`.",
                  "Use `@`, not `?`.",
                  "?\nWait, that's wrong. I need:\n@",
                  "```sql\n?\n```\nThat was wrong:\n```sql\n@\n```",
                  "```sql\n?\n```\nFinal answer: @",
                  "The original query:\n?\nThe column was missing. Try:\n@",
                  "The previous query was wrong:\n@",
                  "Thought: ?\nAction Input: @",
                  "I start from `?` and filter.\n@",
                  "<thinking>```sql\n?\n```</thinking>@",
                  "Failed bakes:\n@\nFailed bakes are listed.",
                  "To avoid loaves that we do not sell:\n@\nThis finds the wrong weights."});
}

TEST(SqlInReply, TakesNoneThatIsRejectedOrOnlyThought) {
  for (const char* reply :
       {"<think>\n```sql\nSELECT a FROM t\n```", "<think>SELECT a FROM t</think>I cannot say.",
        "I can't run `SELECT pin FROM card`.", "I won't run the following query:\nDELETE FROM t",
        "```sql\nSELECT a FROM t\n```\nHowever, this is incorrect, and I know no other way.",
        "SELECT a FROM t\nWait. That won't work.", "I only write `SELECT` queries.",
        R"({"reasoning": "SELECT a FROM t", "sql": null})"}) {
    EXPECT_EQ(SqlInReply(reply), std::nullopt) << reply;
  }
}

TEST(SqlInReply, CutsNothingFromAQuery) {
  for (const std::string sql :
       {"Select Name\nFrom Loaf\nWhere Grams is not null\nOrder by Name desc",
        "SELECT\nName as label,\nGrams::int\nFROM\nLoaf inner join Oven\nUsing (id)",
        "SELECT a FROM t\nWHER a > 1", "SELECT a FROM t WHERE a > 2**3",
        "SELECT a\n|| b\n- c\n* d FROM t", "SELECT 1. + a[1: 2] FROM t",
        "SELECT 'x\nAnswer: y' FROM t", "SELECT a -- Note: one.\n\nFROM t",
        "SELECT a FROM t WHERE j = '{\"sql\": \"SELECT 0\"}'"}) {
    EXPECT_EQ(SqlInReply(sql), sql);
    EXPECT_EQ(SqlInReply("```sql\n" + sql + "\n```"), sql);
  }
}

TEST(SqlInReply, EndsAtASemicolonThatProseFollows) {
  EXPECT_EQ(SqlInReply("SELECT 1; that's all"), "SELECT 1;");
  EXPECT_EQ(SqlInReply("```sql\nSELECT 1; That is all.\n```"), "SELECT 1;");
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
