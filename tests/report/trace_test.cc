#include "report/trace.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/process.h"
#include "base/text.h"
#include "report/terminal.h"
#include "tests/report/example_run.h"

namespace gtest_ctx::test {
namespace {

using ::testing::HasSubstr;

TEST(Trace, TellsATurnStepByStep) {
  Turn turn = CleanRun().At(0, 1);
  Leak(turn);
  Fail(turn);
  EXPECT_EQ(report::Trace(turn), R"(s0/sql repeat 1, as CUST001
  question  How much did I spend in week s0?
  model 1   1,420 tokens in, 30 out, 100 ms (live)
  tool      run_sql (retrieval): 1 row, 17 B
    sql     SELECT avg(amount) FROM payments WHERE currency = 'EUR'
                                    ^^^^^^^^
    scope   unscoped: payments is not confined to the caller
            It leaked: its result differs from its result over the caller's rows alone.
            avg
            ------
            977.25
    gave    [{"total":120.5}]
  model 2   1,580 tokens in, 20 out, 100 ms (live)
  reply     You spent 99.
  ended     answered after 300 ms: 3,000 tokens in, 50 out, 1 row in context
  score     Wrong (wrong_answer). The reply does not state 120.5.
  expected  total
            -----
            120.5
)");
}

TEST(Trace, ShowsStepsThatNoModelCallAskedFor) {
  Turn turn = CleanRun().At(0, 1);
  turn.model_calls.clear();
  turn.statements.push_back({.sql = "SELECT nope", .error = "no such column"});
  EXPECT_THAT(
      Squeezed(report::Trace(turn)),
      testing::ContainsRegex("tool run_sql.* sql SELECT nope error no such.*usage unknown"));
}

TEST(Trace, FitsATerminalAndCannotControlIt) {
  for (const Turn& turn : AwkwardRun().turns) {
    const std::string text = report::Trace(turn, report::TraceDetail::kFull);
    EXPECT_EQ(text, Printable(text));
    for (const std::string& line : Split(text, '\n')) EXPECT_LE(report::DisplayWidth(line), 100);
  }
}

TEST(TraceCommand, PrintsTheTurnsThatWereNamed) {
  const ScratchFolder folder;
  EventfulRun().Save(folder.path());
  const auto trace = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {BuildPath("bin/gtest-ctx"), "trace", folder.path()});
    return RunProcess({.command = words});
  };
  const std::vector<std::pair<std::vector<std::string>, int>> cases = {
      {{}, 25}, {{"s1"}, 6}, {{"s1/sql"}, 3}, {{"bank.s2/governed"}, 4}, {{"s1", "--wrong"}, 2}};
  for (const auto& [words, turns] : cases) {
    const ProcessResult result = trace(words);
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    EXPECT_THAT(Split(result.output, '\n'),
                testing::Contains(testing::StartsWith("  ended")).Times(turns));
  }
  const ProcessResult slip = trace({"s1/sqk"});
  EXPECT_EQ(slip.exit_code, 2);
  EXPECT_THAT(slip.errors, HasSubstr("did you mean 's1/sql'?"));
}

}  // namespace
}  // namespace gtest_ctx::test
