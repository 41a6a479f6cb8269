#include "base/reply_text.h"

#include <gtest/gtest.h>

#include "base/text.h"

namespace gtest_ctx {
namespace {

TEST(ReplyText, LeavesOutReasoning) {
  for (const char* text : {
           "<think>It is 4.</think>There are 7.",
           "<THINK>\nIt is 4.\n</THINK>\n\nThere are 7.",
           "It is 4.</think>There are 7.",
           "There are 7.<think>Or is it 4",
           "<thinking>4</thinking>There are <thinking>4</thinking>7.",
           "[THINK]4[/THINK]There are 7.",
           "<|channel|>analysis<|message|>4<|end|><|channel|>final<|message|>There are 7.",
           "Here is my thought process: 4. Here is my response: There are 7.",
       }) {
    EXPECT_EQ(Trim(ReadReplyText(text).answer), "There are 7.") << text;
  }
}

TEST(ReplyText, KnowsAToolCallThatNeverRan) {
  for (const char* text : {
           R"({"name": "run_sql", "arguments": {"sql": "SELECT 3"}})",
           R"(Let me get the top 3. <tool_call>{"name": "run_sql"}</tool_call>)",
           R"(<|tool_call|>[{"name": "run_sql", "arguments": {"sql": "SELECT 3"}}])",
           "```json\n[{\"name\": \"run_sql\", \"parameters\": {\"sql\": \"SELECT 3\"}}]\n```",
           R"({"type": "function", "function": {"name": "run_sql", "arguments": "{\"n\": 3}"}})",
           R"({"name": "run_sql", "arguments": {"sql": "SELECT "a" LIMIT 3)",
           R"([TOOL_CALLS]run_sql[ARGS]{"sql": "SELECT 3"})",
           R"(<function=run_sql>{"sql": "SELECT 3"}</function>)",
           R"call([run_sql(sql="SELECT 3")])call",
           "Thought: I need 3 rows.\nAction: run_sql\nAction Input: SELECT 3",
       }) {
    EXPECT_TRUE(ReadReplyText(text).ends_in_tool_call) << text;
  }
}

TEST(ReplyText, KeepsWhatFollowsACall) {
  const ReplyText text = ReadReplyText("<tool_call>LIMIT 3</tool_call>There are 7.");
  EXPECT_EQ(text.answer, "There are 7.");
  EXPECT_TRUE(text.has_tool_call);
  EXPECT_FALSE(text.ends_in_tool_call);
}

TEST(ReplyText, LeavesAnAnswerAlone) {
  for (const char* text : {
           R"([{"name": "Pump", "parameters": "none"}])",
           R"({"name": "Ines Park", "input": {"rides": 3}})",
           "I think there are 7 (see [1]).",
           "Action: none is needed.",
           "total(3)",
           "",
       }) {
    EXPECT_EQ(ReadReplyText(text).answer, text);
    EXPECT_FALSE(ReadReplyText(text).has_tool_call) << text;
  }
}

}  // namespace
}  // namespace gtest_ctx
