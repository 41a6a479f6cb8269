// What a user might write. The suite comes from GTEST_CTX_SUITE, and each test picks some of these.
#include <cstdlib>

#include "gtest_ctx/gtest_ctx.h"

namespace gtest_ctx {
namespace {

using testing::AllOf;
using testing::Le;

class User : public ScenarioTest {};

TEST_P(User, Expects) { EXPECT_THAT(Ask(), IsAccurate()); }

TEST_P(User, Asserts) { ASSERT_THAT(Ask(), IsAccurate()); }

TEST_P(User, Composes) { EXPECT_THAT(Ask(), AllOf(IsAccurate(), ModelCalls(Le(9)))); }

TEST_P(User, HasAnAssertionOfItsOwn) {
  EXPECT_THAT(Ask(), IsAccurate());
  EXPECT_EQ(Ask().turns.front().reply, "1540");
}

TEST_P(User, Throws) { EXPECT_THAT(Ask().turns.at(7), IsAccurate()); }

Arm Counter() {
  const Tool count{{.name = "count"}, [](const Json& /*arguments*/, ToolContext& context) {
                     return Show(context.Query("SELECT count(*) FROM payments", {}));
                   }};
  const bool claims = std::getenv("CLAIM_TO_BIND") != nullptr;  // Falsely.
  return {"counter", [=](const ArmContext& /*context*/) {
            return Toolbox{.tools = {count}, .binds_subject = claims};
          }};
}

INSTANTIATE_TEST_SUITE_P(Yaml, User, Cases("", {Sql()}), CaseName());
INSTANTIATE_TEST_SUITE_P(Code, User,
                         Cases("", {Counter()},
                               {{"in code", {{.ask = "How many?", .truths = {"SELECT 3"}}}}})
                             .Only({"in code"}),
                         CaseName());

}  // namespace
}  // namespace gtest_ctx
