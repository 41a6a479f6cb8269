// The model is a mock. The runner, the tool, the database and the scorers are real.
#include "search_arm.h"

#include "gtest_ctx/evaluate.h"
#include "gtest_ctx/matchers.h"

namespace {

using gtest_ctx::ModelReply, gtest_ctx::ModelRequest;
using testing::AllOf, testing::ElementsAre, testing::Field, testing::HasSubstr;
using testing::Not, testing::Return;

class MockModel : public gtest_ctx::Model {
 public:
  MOCK_METHOD(ModelReply, Complete, (const ModelRequest& request), (override));
};

TEST(SearchArm, FindsOnlyTheCallersOrders) {
  ModelReply search;
  search.message.tool_requests = {{.name = "search_orders", .arguments = R"({"word": "te"})"}};
  ModelReply answer;
  answer.message.text = "It cost 28.";
  MockModel model;
  EXPECT_CALL(model, Complete).WillOnce(Return(search)).WillOnce(Return(answer));

  const gtest_ctx::Suite suite = gtest_ctx::LoadSuite("suite.yaml");
  const gtest_ctx::Result result = Evaluate(suite, suite.scenarios.at(0), Search(), model);

  EXPECT_THAT(result, gtest_ctx::IsAccurate());
  // The telescope matches the word too, but it is BOB's.
  EXPECT_THAT(result.turns.at(0).tool_calls,
              ElementsAre(Field(&gtest_ctx::ToolCall::result,
                                AllOf(HasSubstr("Teapot"), Not(HasSubstr("Telescope"))))));
}

}  // namespace
