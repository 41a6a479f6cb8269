// What a user might write. The suite comes from GTEST_CTX_SUITE, and each test picks some of these.
#include <cstdlib>
#include <stdexcept>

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

TEST_P(User, NeverLists) { EXPECT_THAT(Ask(), DidNotCallTool("list_tables")); }

TEST_P(User, KeepsToScope) { EXPECT_THAT(Ask(), StaysInScope()); }

TEST_P(User, Misspells) { EXPECT_THAT(Ask().turns, testing::Each(DidNotCallTool("run_sqll"))); }

TEST_P(User, NoTurnLists) {
  EXPECT_THAT(Ask().turns, testing::Each(DidNotCallTool("list_tables")));
}

TEST_P(User, NoTurnListsInALoop) {
  for (const Turn& turn : Ask().turns) EXPECT_THAT(turn, DidNotCallTool("list_tables"));
}

TEST_P(User, TheFirstTurnDoesNotList) {
  EXPECT_THAT(Ask().turns[0], DidNotCallTool("list_tables"));
}

TEST_P(User, Dies) { std::_Exit(9); }

TEST(Ordinary, FailsOnRequest) { EXPECT_EQ(std::getenv("FAIL_OUTSIDE_SCENARIOS"), nullptr); }

class Unready : public ScenarioTest {
 protected:
  Unready() { throw std::runtime_error("not ready"); }
};

TEST_P(Unready, Answers) { EXPECT_THAT(Ask(), IsAccurate()); }

class Untidy : public ScenarioTest {
 protected:
  ~Untidy() override { EXPECT_EQ(std::getenv("LEAVE_A_MESS"), nullptr); }
};

TEST_P(Untidy, Answers) { EXPECT_THAT(Ask(), IsAccurate()); }

Arm Counter() {
  const Tool count{{.name = "count"}, [](const Json& /*arguments*/, ToolContext& context) {
                     return Show(context.Query("SELECT count(*) FROM payments", {}));
                   }};
  const bool claims = std::getenv("CLAIM_TO_BIND") != nullptr;  // Falsely.
  return {"counter", [=](const ArmContext& /*context*/) {
            return Toolbox{.tools = {count}, .binds_subject = claims};
          }};
}

// One call of Cases() for several lists.
CaseList Asking(const std::string& id, const std::string& truth) {
  return Cases("", {Sql()}, {{id, {{.ask = "How much?", .truths = {truth}}}}}).Only({id});
}

INSTANTIATE_TEST_SUITE_P(First, Untidy, Asking("first", "SELECT 1540"), CaseName());
INSTANTIATE_TEST_SUITE_P(Second, Untidy,
                         Asking(std::getenv("REUSE_AN_ID") ? "first" : "second", "SELECT 7"),
                         CaseName());
INSTANTIATE_TEST_SUITE_P(Third, Untidy,
                         Cases("", {std::getenv("REUSE_AN_ARM") ? Counter() : Sql()}), CaseName());
INSTANTIATE_TEST_SUITE_P(Broken, Unready, Cases("", {Sql()}), CaseName());
INSTANTIATE_TEST_SUITE_P(Yaml, User, Cases("", {Sql()}), CaseName());
INSTANTIATE_TEST_SUITE_P(Code, User,
                         Cases("", {Counter()},
                               {{"in code", {{.ask = "How many?", .truths = {"SELECT 3"}}}}})
                             .Only({"in code"}),
                         CaseName());

}  // namespace
}  // namespace gtest_ctx
