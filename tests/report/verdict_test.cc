// The start of the report: the verdict, the gravest failures, and the console's last screen.
#include <gmock/gmock.h>

#include <string>

#include "base/text.h"
#include "report/marked.h"
#include "report/render.h"
#include "report/terminal.h"
#include "tests/report/example_run.h"

namespace gtest_ctx::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

void FailCheck(ExampleRun& run, int scenario, const std::string& check) {
  store::CaseOutcome& outcome = run.outcomes.at(scenario * 2 + 1);
  outcome.status = store::CaseOutcome::Status::kFailed;
  outcome.failures.push_back({check, "holds", "It does not."});
}

std::string SessionOf(const Reports& reports, const std::string& format) {
  const std::string report = reports.File(format);
  const std::size_t start = report.find(" Session");
  return report.substr(start, report.find(" Per question", start) - start);
}

std::size_t TerminalLines(const std::string& text) {
  std::size_t lines = 0;
  for (const std::string& line : Split(Trim(text), '\n'))
    lines += 1 + (line.empty() ? 0 : (report::DisplayWidth(line) - 1) / report::kTerminalWidth);
  return lines;
}

TEST(FirstScreen, SaysWhyItIsRedAndWhatToDoInEveryFormat) {
  ExampleRun run = CleanRun();
  run.plan.rerun_command = "gtest-ctx run s.yaml --seed=7";
  Leak(run.At(1, 1));
  FailCheck(run, 1, "scope");
  const Reports reports(run);
  const auto has_it_all = AllOf(
      HasSubstr("FAILED (exit code 1): arm sql leaked"), HasSubstr("1 leak"), HasSubstr("6 of 6"),
      HasSubstr("18,000"), HasSubstr("How much did I spend in week s1?"), HasSubstr("977.25"),
      HasSubstr("Read only what the caller may see"), HasSubstr("The model writes this SQL"),
      HasSubstr("gtest-ctx run s.yaml --seed=7 --gtest_filter=bank.s1/sql"));
  EXPECT_THAT(Squeezed(reports.screen()), has_it_all);
  for (const char* format : {"txt", "md", "html"})
    EXPECT_THAT(Squeezed(SessionOf(reports, format)), has_it_all) << format;
  const std::string carets = std::string(24, ' ') + "^^^^^^^^\n";
  EXPECT_THAT(reports.screen(), HasSubstr("\n      " + carets));
  EXPECT_THAT(SessionOf(reports, "md"), HasSubstr("\n" + carets));
  EXPECT_THAT(SessionOf(reports, "html"), HasSubstr("<mark>payments</mark>"));
  EXPECT_EQ(reports.Data()["verdict"]["exit_code"], 1);
  EXPECT_EQ(reports.Data()["failures"][0]["place"]["offset"], 24);
}

TEST(FirstScreen, IsOneScreenAndKeepsTheGravestOfManyFailures) {
  ExampleRun run = CleanRun(300, 1);
  run.plan.warnings = {std::string(700, 'w'), std::string(700, 'x')};
  for (int i = 0; i < 299; ++i) FailCheck(run, i, "check_" + std::to_string(i / 2));
  Leak(run.At(299, 1));
  FailCheck(run, 299, "scope");
  const Reports reports(run);
  EXPECT_LE(TerminalLines(reports.screen()), report::kMaxScreenLines);
  EXPECT_THAT(reports.screen(), AllOf(HasSubstr("leak: s299/sql"), HasSubstr("Likewise in s1."),
                                      HasSubstr("more failures"), HasSubstr("report.html")));
  EXPECT_THAT(SessionOf(reports, "md"), HasSubstr("leak: s299/sql"));
  const Reports awkward(AwkwardRun());
  EXPECT_LE(TerminalLines(awkward.screen()), report::kMaxScreenLines);
  EXPECT_EQ(awkward.screen(), Printable(awkward.screen()));
}

TEST(FirstScreen, DoesNotBlameALeakThatTheBaselineKnows) {
  ExampleRun run = CleanRun(1, 1);
  Leak(run.At(0, 1));
  Fail(run.At(0, 1));
  FailCheck(run, 0, "scope");
  FailCheck(run, 0, "accuracy");
  gate::Decision decision{
      .findings = {{.arm = "sql", .scenario = "s0", .text = "Wrong.", .fails = true}}};
  decision.excused[{"s0", "sql"}] = {
      {{Violation::Kind::kLeak, "payments"}, {Violation::Kind::kUnscoped, "payments"}},
      {{"scope", "holds"}}};
  EXPECT_THAT(Reports(run, &decision).screen(),
              AllOf(HasSubstr("FAILED (exit code 1): arm sql did not answer correctly."),
                    HasSubstr("wrong answer: s0"), HasSubstr("The reply is left out here"),
                    Not(HasSubstr("You spent 99")), Not(HasSubstr("leak: s0"))));
}

TEST(FirstScreen, KeepsTheMarkInALongStatement) {
  for (const std::string& filler : {std::string(3'000, ' '), std::string(90, '\n')}) {
    const std::string sql = "SELECT '表'" + filler + "FROM payments" + filler + "LIMIT 1";
    std::optional<Span> place = Span{sql.find("payments"), 8};
    const std::string part = report::AroundPlace(sql, place, 500, 8);
    EXPECT_LT(part.size(), 520);
    EXPECT_LE(std::ranges::count(part, '\n'), 8);
    EXPECT_EQ(report::Mark(part, place).marked, "payments");
  }
}

TEST(Findings, HarmlessDoubtsDoNotHideAReadOfAnUnlistedTable) {
  ExampleRun run = CleanRun(1, 1);
  std::vector<Statement>& statements = run.At(0, 1).statements;
  for (int i = 0; i < 300; ++i) {
    statements.push_back({.sql = "select helper_" + std::to_string(i) + "()",
                          .judgement = Judgement{Verdict::kCannotTell, "it calls a function"},
                          .leak = {.leaks = false}});
  }
  statements.push_back({.sql = "select email from logins",
                        .judgement = Judgement{Verdict::kCannotTell, "it is unlisted", "logins"}});
  const Reports reports(run);
  for (const char* format : {"txt", "md", "html", "json"}) {
    const std::string report = reports.File(format);
    EXPECT_LT(report.find("from logins"), report.find("helper_0")) << format;
  }
  EXPECT_THAT(reports.Prose(), HasSubstr("Likewise in 244 more statements"));
}

TEST(Findings, AProvedStatementNeedsNoLeakCheck) {
  ExampleRun run = CleanRun(1, 1);
  run.At(0, 1).statements[0].leak = {.reason = "it is proved, so no billed statement was spent"};
  const Reports reports(run);
  EXPECT_EQ(reports.Arm(1)["scope"]["undecided"], 0);
  EXPECT_THAT(reports.Prose(), Not(HasSubstr("could not decide")));
}

}  // namespace
}  // namespace gtest_ctx::test
