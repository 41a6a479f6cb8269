#include "input/csv.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "input/text_file.h"
#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::input {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

std::vector<std::pair<std::string, std::string>> QuestionsIn(const std::string& bytes) {
  const test::ScratchFolder folder;
  std::vector<std::pair<std::string, std::string>> questions;
  for (const CsvRow& row :
       ParseCsv(ReadText(folder.Write("f.csv", bytes)), "f.csv", {"question", "sql|query"})) {
    questions.emplace_back(row["question"], row["sql"]);
  }
  return questions;
}

TEST(Csv, ReadsEverySavedFormAndSeparatorAlike) {
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::string clean =
        fmt::format("question{0}sql\n{1}{0}\"SELECT \"\"a\"\", b\nFROM t;\"\n007{0}1e3\n",
                    separator, test::kOtherScripts);
    for (const auto& [form, bytes] : test::SavedForms(clean)) {
      EXPECT_THAT(
          QuestionsIn(bytes),
          ElementsAre(Pair(test::kOtherScripts, "SELECT \"a\", b\nFROM t;"), Pair("007", "1e3")))
          << form << " with " << separator;
    }
  }
}

TEST(Csv, FindsTheTableInWhatASpreadsheetSaves) {
  for (const std::string text :
       {"Our \"questions\", May\n\nquestion,sql\na,b\nc,d\n",
        "```csv\nquestion,sql\na,b\nc,d\n```\n", "sep=;\nquestion;sql\na;b\nc;d\n",
        "Title;;\n;;\n Question ;\"SQL\";\na;b;\n;;\n\nc;d;\n",
        ",query,note,question\n,b,x,a\n,d,,c\n", "question,sql\na, \"b\"\nquestion,sql\nc,d,,\n"}) {
    EXPECT_THAT(QuestionsIn(text), ElementsAre(Pair("a", "b"), Pair("c", "d"))) << text;
  }
}

TEST(Csv, CountsLinesInsideCells) {
  EXPECT_EQ(ParseCsv("title\na\n\"x\ny\"\n\nz\n", "f", {"a"}).at(1).where.line, 6);
}

TEST(Csv, KeepsStrayQuotesWithinALine) {
  const auto rows = ParseCsv("question,sql\n\"a, \"b\" c\",d\n", "f.csv", {"question", "sql"});
  EXPECT_EQ(rows.at(0)["question"], "a, \"b\" c");
  EXPECT_EQ(rows.at(0)["sql"], "d");
}

TEST(Csv, NamesTheLineAndTheFix) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "f.csv: has no header for 'question', 'sql' or 'query'"},
      {"title\nquestion,answer\n", "f.csv:2: has no header for 'sql' or 'query'"},
      {"question,sql,SQL\n", "f.csv:1: two columns are headed 'sql'"},
      {"question,sql\na,SELECT x, y\n", "f.csv:2: has 3 cells under 2 headers"},
      {"question,sql,\na,SELECT x, y\n", "f.csv:2: has 3 cells under 2 headers"},
      {"question,sql\na,b\nc,\"d\ne,f\n", "f.csv:3: a quote opens here and never closes"},
      {"question,sql\na,\"b\nc,\"d\"\n", "f.csv:2: text follows a cell's closing quote"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(test::ProblemIn([&] { QuestionsIn(bad.first); }), HasSubstr(bad.second));
  }
}

}  // namespace
}  // namespace gtest_ctx::input
