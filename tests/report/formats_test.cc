// Order, size and escaping in the formats that need no browser.
#include <gmock/gmock.h>

#include <array>
#include <string>

#include "base/text.h"
#include "report/page_data.h"
#include "report/render.h"
#include "report/terminal.h"
#include "store/saved_run.h"
#include "tests/report/example_run.h"

namespace gtest_ctx::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

void ExpectAllPartsInOrder(const std::string& report) {
  std::size_t at = 0;
  for (const char* title : {" Session", " Per question", " Hidden costs", " Governance",
                            " Accuracy", " Stability", " What was not measured"}) {
    at = report.find(title, at);
    ASSERT_NE(at, std::string::npos) << title;
  }
}

TEST(Formats, HaveAllSevenPartsInOrder) {
  const Reports reports(EventfulRun());
  for (const char* format : {"txt", "md", "html"}) ExpectAllPartsInOrder(reports.File(format));
}

TEST(Text, FitsATerminalAndCannotControlIt) {
  const Reports reports(AwkwardRun());
  const std::string text = reports.File("txt");
  EXPECT_EQ(text, Printable(text));
  EXPECT_THAT(text, HasSubstr("\\u001b[2J"));
  for (const std::string& line : Split(text, '\n')) {
    EXPECT_LE(report::DisplayWidth(line), 100) << line;
  }
}

TEST(Text, PointsAtThePlaceAfterWideAndEscapedCharacters) {
  const std::string sql = "SELECT '表\x07'\r\n\tFROM 表, payments";
  EXPECT_EQ(report::Verbatim(sql, 1, Span{sql.find("payments"), 8}),
            " SELECT '表\\u0007'\n"
            "   FROM 表, payments\n"
            "            ^^^^^^^^\n");
  EXPECT_EQ(report::Verbatim("SELECT 1", 0, Span{500, 3}), "SELECT 1\n");
}

TEST(Text, ContinuesAWideTableUnderneath) {
  const std::string name(60, 'a');
  const report::Table table{{{"Arm"}, {"first_one"}, {"second_one"}, {"third_one"}, {"fourth_one"}},
                            {{.rows = {{name, "1", "2", "3", "4"}}}}};
  EXPECT_THAT(Squeezed(report::Tabulated(table, 0)),
              testing::ContainsRegex(name + " 1 2 Arm third_one fourth_one [- ]+" + name + " 3 4"));
}

TEST(Markdown, KeepsTextAsText) {
  ExampleRun run = CleanRun(1);
  run.plan.scenarios[0].questions = {"a|b <i> [x](y) `c` _d_ e_f\n# @team #1 http://x www.x :+1:"};
  Leak(run.At(0, 1));
  run.At(0, 1).statements[0].sql = "SELECT '\n```\n# title'";
  const std::string markdown = Reports(run).File("md");
  EXPECT_THAT(markdown,
              HasSubstr(R"(a\|b \<i\> \[x\](y) \`c\` \_d\_ e_f \# @&#8288;team \#&#8288;1 )"
                        R"(http:&#8288;//x www&#8288;.x :&#8288;+1:)"));
  EXPECT_THAT(markdown, HasSubstr("````sql\nSELECT '\n```\n# title'\n````\n"));
}

TEST(Markdown, FitsACommentAndKeepsWhatWentWrong) {
  ExampleRun run = CleanRun(150, 1);
  gate::Decision decision;
  for (int i = 0; i < 150; ++i) {
    run.plan.scenarios[i].questions = {std::string(2'000, '*')};
    decision.findings.push_back({.text = std::string(2'000, '@')});
  }
  Leak(run.At(149, 1));
  const std::string markdown = Reports(run, &decision).File("md");
  EXPECT_LE(markdown.size(), report::kMaxMarkdownBytes);
  ExpectAllPartsInOrder(markdown);
  EXPECT_THAT(markdown, HasSubstr("#### s149: "));
  EXPECT_THAT(markdown, HasSubstr(" of 150 scenarios, chosen with those that went wrong first"));
}

TEST(PageData, IsBoundedAndSaysWhatItLeftOut) {
  ExampleRun run = CleanRun(5, 4);
  Leak(run.At(4, 1, 3));
  const ScratchFolder folder;
  run.Save(folder.path());
  const store::SavedRun saved({folder.path()});
  const std::array runs = {report::LabelledRun{.run = &saved}};
  const report::Summary summary = report::Summarize(runs, nullptr, {});

  EXPECT_EQ(report::CollectPageData(summary, {.turns = 40}).left_out, "");
  const report::PageData few = report::CollectPageData(summary, {.cases = 4, .turns = 4});
  EXPECT_THAT(few.left_out, HasSubstr("2 of 5 scenarios and the transcripts of 4 of 40 turns"));
  EXPECT_EQ(Json::parse(few.figures)["scenarios"][1]["name"], "s4");
  EXPECT_EQ(Json::parse(few.transcripts)["cases"]["1/1"]["turns"][0]["repeat"], 3);

  const report::PageData small = report::CollectPageData(summary, {.transcript_bytes = 18'000});
  EXPECT_THAT(small.left_out, Not(testing::IsEmpty()));
  EXPECT_THAT(small.transcripts, HasSubstr("977.25"));
}

}  // namespace
}  // namespace gtest_ctx::test
