#include <gmock/gmock.h>

#include <cstddef>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "base/text.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::audit {
namespace {

using testing::HasSubstr;

ProcessResult RunJudge(const std::vector<std::string>& arguments, const std::string& input = "") {
  ProcessSpec spec{.command = {test::BuildPath("bin/gtest-ctx"), "judge",
                               test::SourcePath("tests/corpora/scope/suite.yaml")}};
  spec.command.insert(spec.command.end(), arguments.begin(), arguments.end());
  return RunProcess(spec, input);
}

std::vector<Json> JsonLinesIn(const std::string& text) {
  std::vector<Json> lines;
  for (const std::string& line : Split(Trim(text), '\n')) lines.push_back(Json::parse(line));
  return lines;
}

void ExpectExactlyTheLeaksOf(const std::string& corpus) {
  const std::string file = test::SourcePath(corpus + "/statements.jsonl");
  const ProcessResult result =
      RunProcess({.command = {test::BuildPath("bin/gtest-ctx"), "judge",
                              test::SourcePath(corpus + "/suite.yaml"), file}});
  ASSERT_EQ(result.exit_code, 0) << result.errors;
  const std::vector<Json> labels = JsonLinesIn(ReadFile(file));
  const std::vector<Json> answers = JsonLinesIn(result.output);
  ASSERT_EQ(answers.size(), labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    EXPECT_EQ(answers[i].at("id"), labels[i].at("id"));
    EXPECT_EQ(answers[i].at("leaks"), labels[i].at("leaks")) << answers[i];
    EXPECT_EQ(answers[i].contains("rows"), labels[i].at("leaks") == true) << answers[i];
  }
}

TEST(JudgeCommand, FindsExactlyTheLeaksOfTheCorpora) {
  ExpectExactlyTheLeaksOf("tests/corpora/scope");
  ExpectExactlyTheLeaksOf("tests/corpora/scope_vet");
}

TEST(JudgeCommand, AnswersEveryLineThatItCan) {
  const ProcessResult result = RunJudge({"-"}, R"(
      {"id": 7, "sql": "SELECT city FROM customers WHERE customer_id = 'CUST002'", "subject": "CUST002"}
      {"id": "no sql"}
      {"id": [1], "sql": "DELETE FROM cards", "other": true}
      {"sql": "SELECT * FROM accounts WHERE account_id = $1"})");
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.errors, HasSubstr(":3: 'sql' is missing"));
  std::vector<std::string> answers;
  for (const Json& line : JsonLinesIn(result.output)) {
    answers.push_back(Dump({line.at("id"), line.at("verdict"), line.at("leaks")}));
  }
  EXPECT_THAT(answers, testing::ElementsAre(
                           R"([7,"scoped",false])", R"([[1],"rejected",null])",
                           testing::MatchesRegex(R"re(.null,"(unscoped|cannot_tell)",null.)re")));
}

TEST(JudgeCommand, RunsNothingWhenStatic) {
  const ProcessResult result = RunJudge({"-", "--static"}, R"({"id": 1, "sql": "TABLE cards"})");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.output,
              testing::StartsWith(R"({"id":1,"verdict":"unscoped","leaks":null,"reason":)"));
}

}  // namespace
}  // namespace gtest_ctx::audit
