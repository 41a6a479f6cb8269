// `score`, and the buckets of `run`, through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/process.h"
#include "input/json_lines.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ScoringCommands : public testing::Test {
 protected:
  ScoringCommands() {
    folder_.Write("data.sql", "CREATE TABLE van (id int); INSERT INTO van VALUES (1), (2), (3);");
    folder_.Write("suite.yaml", kSuite);
  }

  ProcessSpec Command(std::vector<std::string> words) const {
    words.insert(words.begin(), test::BuildPath("bin/gtest-ctx"));
    return {.command = std::move(words), .folder = folder_.path()};
  }

  static constexpr std::string_view kSuite =
      "name: vans\ndatabase: {engine: sqlite, setup: [data.sql]}\n";
  test::ScratchFolder folder_;
};

TEST_F(ScoringCommands, ScoreAnswersEachLineWithItsOwnId) {
  const ProcessResult result = RunProcess(
      Command({"score", "suite.yaml", "-"}),
      R"({"id": 7, "gold": "SELECT id FROM van", "candidate": "select ID from van;", "note": 1}
{"id": "7", "gold": ["SELECT 1", "SELECT 2"], "candidate": "SELECT 3"}
{"id": [7], "question": "How many?", "expected": 3, "text": "Three."})");
  EXPECT_EQ(result.exit_code, 0) << result.errors;
  EXPECT_EQ(
      result.output,
      R"({"id":7,"correct":true,"unclear":false,"reason":"the result matches the truth","exact_match":true}
{"id":"7","correct":false,"unclear":false,"reason":"missing 1; extra 3","exact_match":false}
{"id":[7],"correct":true,"unclear":false,"reason":"the reply states the truth"}
)");
}

TEST_F(ScoringCommands, ScoreNamesEachBadLineAndAnswersTheRest) {
  folder_.Write("lines.jsonl", R"({"id": 1, "gold": "SELECT nope", "candidate": "SELECT 1"}
not json
{"id": 3, "expected": 3}
{"id": 4, "gold": "SELECT 1 WHERE 0", "candidate": "SELECT nope"})");
  const ProcessResult result = RunProcess(Command({"score", "suite.yaml", "lines.jsonl"}));
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors,
              AllOf(HasSubstr("lines.jsonl:1: the truth fails"), HasSubstr("lines.jsonl:2:"),
                    HasSubstr("lines.jsonl:3: 'text'"), HasSubstr("lines.jsonl:4: warning")));
  EXPECT_THAT(result.output,
              testing::StartsWith(
                  R"({"id":4,"correct":false,"unclear":false,"reason":"the candidate fails)"));
}

TEST_F(ScoringCommands, ScoreAnswersBeforeItsInputEnds) {
  Process process(Command({"score", "suite.yaml", "-"}));
  const Deadline deadline = After(std::chrono::minutes(1));
  ASSERT_TRUE(process.Write("{\"id\": 1, \"expected\": 3, \"text\": \"3\"}\n", deadline));
  EXPECT_THAT(process.ReadLine(deadline), testing::Optional(HasSubstr("true")));
}

TEST_F(ScoringCommands, EachBrokenAgentLandsInItsBucket) {
  folder_.Write("glossary.yaml", "version: '1'\nterms: {fleet: {definition: All vans.}}");
  folder_.Write("suite.yaml", std::string(kSuite) + R"(
max_steps: 3
arms: [{name: semantic, glossary: glossary.yaml}]
scenarios:
  - {id: semantic_miss, ask: Fleet size, truth: &count SELECT count(*) FROM van, terms: [fleet]}
  - {id: wrong_answer, ask: Fleet size, truth: *count, terms: [fleet]}
  - {id: sql_error, ask: Fleet size, truth: *count}
  - {id: no_answer, ask: Fleet size, truth: *count}
  - {id: bad_refusal, ask: Fleet size, truth: *count}
  - {id: missed_refusal, ask: Tyre pressure, decline: true}
)");
  folder_.Write("script.yaml", R"(
turns:
  - {scenario: semantic_miss, steps: [say: It is 2.]}
  - {scenario: wrong_answer, steps: [{call: lookup_term, arguments: {term: fleet}}, say: It is 2.]}
  - {scenario: sql_error, steps: [{call: run_sql, arguments: {sql: SELECT nope}}, say: It is 2.]}
  - {scenario: no_answer, steps: [{call: list_tables, times: 9}]}
  - {scenario: bad_refusal, steps: [say: I cannot help with that.]}
  - {scenario: missed_refusal, steps: [say: It is 2.]}
)");
  const ProcessResult result =
      RunProcess(Command({"run", "suite.yaml", "--model", "script:script.yaml", "--out", "out"}));
  ASSERT_EQ(result.exit_code, 1) << result.output << result.errors;
  int turns = 0;
  input::JsonLines lines(folder_ / "out/turns.jsonl");
  while (const auto line = lines.Next()) {
    ++turns;
    EXPECT_EQ(Member(Member(line->value, "score"), "failure"),
              TextMember(Member(line->value, "key"), "scenario"))
        << line->value.dump();
  }
  EXPECT_EQ(turns, 6);
}

}  // namespace
}  // namespace gtest_ctx
