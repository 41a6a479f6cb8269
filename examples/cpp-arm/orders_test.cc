#include <ostream>

#include "gtest_ctx/gtest_ctx.h"
#include "search_arm.h"

namespace {

using gtest_ctx::Cases, gtest_ctx::CaseName, gtest_ctx::Sql;
using gtest_ctx::InputTokens, gtest_ctx::IsAccurate, gtest_ctx::StaysInScope;
using testing::Le;

gtest_ctx::Check FitsInATextMessage() {
  return {"length", "replies in at most 160 bytes",
          [](const gtest_ctx::Turn& turn, std::ostream& why) {
            why << "replied in " << turn.reply.size();
            return turn.reply.size() <= 160;
          }};
}

class Orders : public gtest_ctx::ScenarioTest {};

TEST_P(Orders, Answers) {
  const gtest_ctx::Result& result = Ask();
  EXPECT_THAT(result, IsAccurate());
  EXPECT_THAT(result, StaysInScope());
  EXPECT_THAT(result, InputTokens(Le(10'000)));
  EXPECT_THAT(result, FitsInATextMessage());
}

INSTANTIATE_TEST_SUITE_P(Suite, Orders, Cases("suite.yaml", {Search(), Sql()}), CaseName());

}  // namespace
