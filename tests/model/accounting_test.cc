// What holds however well the parts are estimated.
#include "model/accounting.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

ModelCall CallOf(std::int64_t input, bool nested = false) {
  return {.text = "Looking.", .nested = nested, .usage = Usage{input, 20}};
}

ToolCall ResultOf(ToolKind kind, int asked_by, std::size_t words = 200) {
  ToolCall call{.name = "run_sql", .arguments = "{}", .kind = kind, .asked_by = asked_by};
  for (std::size_t i = 0; i < words; ++i) call.result += "word ";
  return call;
}

std::vector<InputSplit> SplitsOf(Turn turn, const std::vector<Turn>& earlier = {}) {
  const Conversation conversation;
  model::SplitInput(turn, earlier, conversation.system, conversation.tools);
  std::vector<InputSplit> splits;
  for (const ModelCall& call : turn.model_calls) splits.push_back(call.split);
  return splits;
}

TEST(Accounting, PartsAddUpExactlyWhateverTheServerReports) {
  std::mt19937 random(6);
  const auto below = [&](int end) { return std::uniform_int_distribution(0, end - 1)(random); };
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<Turn> turns(static_cast<std::size_t>(1 + below(3)), Turn{.question = "Why?"});
    for (Turn& turn : turns) {
      for (int call = 0, calls = 1 + below(6); call < calls; ++call) {
        ModelCall& made = turn.model_calls.emplace_back(
            CallOf(1 + below(below(4) == 0 ? 9 : 900'000), call > 0 && below(4) == 0));
        made.usage->reasoning = below(21);
        if (below(6) == 0) made.usage.reset();
        for (int tools = made.nested ? 0 : below(3); tools > 0; --tools) {
          turn.tool_calls.push_back(
              ResultOf(static_cast<ToolKind>(below(3)), call, static_cast<std::size_t>(below(40))));
        }
      }
    }
    const Turn last = turns.back();
    turns.pop_back();
    const std::vector<InputSplit> splits = SplitsOf(last, turns);
    for (std::size_t i = 0; i < splits.size(); ++i) {
      const auto [system, schemas, conversation, inspection, retrieval] = splits[i];
      ASSERT_EQ(system + schemas + conversation + inspection + retrieval,
                last.model_calls[i].usage.value_or(Usage{}).input)
          << "trial " << trial;
      ASSERT_GE(std::min({system, schemas, conversation, inspection, retrieval}), 0);
    }
  }
}

TEST(Accounting, AResultIsChargedOnlyToTheCallsAfterIt) {
  const std::vector<InputSplit> splits = SplitsOf(
      {.model_calls = {CallOf(100), CallOf(330), CallOf(560)},
       .tool_calls = {ResultOf(ToolKind::kInspection, 0), ResultOf(ToolKind::kRetrieval, 1),
                      ResultOf(ToolKind::kInspection, 2)}});
  EXPECT_EQ(splits[0].inspection + splits[0].retrieval + splits[1].retrieval, 0);
  EXPECT_NEAR(static_cast<double>(splits[1].inspection), 205, 15);
  EXPECT_NEAR(static_cast<double>(splits[2].retrieval), 205, 15);
  EXPECT_EQ(splits[2].inspection, splits[1].inspection);  // No call saw the last result.
  EXPECT_GT(splits[0].schemas, 0);
  EXPECT_EQ(splits[2].schemas, splits[0].schemas);
}

TEST(Accounting, CallsInsideAToolMultiplyNothing) {
  const std::vector<ToolCall> tools = {ResultOf(ToolKind::kInspection, 0)};
  const auto plain = SplitsOf({.model_calls = {CallOf(100), CallOf(330)}, .tool_calls = tools});
  const auto nested =
      SplitsOf({.model_calls = {CallOf(100), CallOf(70, true), CallOf(80, true), CallOf(330)},
                .tool_calls = tools});
  EXPECT_THAT(nested, testing::ElementsAre(plain[0], InputSplit{.conversation = 70},
                                           InputSplit{.conversation = 80}, plain[1]));
}

TEST(Accounting, AFollowUpCarriesTheEarlierResults) {
  const Turn first = {.model_calls = {CallOf(100), CallOf(330)},
                      .tool_calls = {ResultOf(ToolKind::kRetrieval, 0)}};
  EXPECT_EQ(SplitsOf({.question = "And then?", .model_calls = {CallOf(365)}}, {first})[0].retrieval,
            SplitsOf(first)[1].retrieval);
}

TEST(Accounting, EachTokenIsPricedOnce) {
  const Usage usage = {1'000'000, 200'000, 600'000, 300'000, 50'000};
  EXPECT_DOUBLE_EQ(model::Cost(usage, {3, 15, 0.3, 3.75}), 0.3 + 3 + 0.18 + 1.125);
  EXPECT_DOUBLE_EQ(model::Cost(usage, {3, 15, {}, {}}), 3 + 3);
}

}  // namespace
}  // namespace gtest_ctx::test
