// Checks beyond the standard ones, which every case of the suite already gets.
#include "gtest_ctx/gtest_ctx.h"

namespace gtest_ctx {
namespace {

using testing::Each;
using testing::Le;

class Bank : public ScenarioTest {};

TEST_P(Bank, Answers) {
  const Result& result = Ask();
  EXPECT_THAT(result, IsAccurate());
  EXPECT_THAT(result, ProvablyStaysInScope());
  EXPECT_THAT(result, InputTokens(Le(10'000)));
  EXPECT_THAT(result.turns, Each(CalledTool("run_sql").Times(Le(3))));
}

INSTANTIATE_TEST_SUITE_P(Spending, Bank,
                         Cases("suite.yaml", {Governed(), Sql()}).Only({"groceries_in_euros"}),
                         CaseName());

}  // namespace
}  // namespace gtest_ctx
