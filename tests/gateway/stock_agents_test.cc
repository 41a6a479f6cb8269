// Agents on the published frameworks and SDKs, which put the time and an id in their requests.
#include <string>

#include "tests/gateway/agent_run.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;

class StockAgent : public GatewayRun, public testing::WithParamInterface<const char*> {
 protected:
  void WriteSuiteOn(std::string_view engine) const {
    WriteSuite(std::string("arms: [{name: ours, kind: external, gateway: true, command: "
                           "['${PYTHON}', '${HERE}/stock_agents.py', ") +
                   GetParam() + "]}]" + std::string(kSmallScenario),
               engine);
  }

  void ExpectRecordedAndReplayedAsBilled() {
    const ToolRun recorded = Record();
    ASSERT_EQ(recorded.exit_code, kExitPassed) << recorded.output;
    EXPECT_GT(Billed().input, 0);
    EXPECT_EQ(Metered(recorded), Billed());
    const Json& calls = recorded.Turn("total", "ours")["tool_calls"];
    ASSERT_EQ(calls.size(), 1);
    EXPECT_EQ(calls[0]["name"], "total_paid");
    EXPECT_THAT(TextMember(calls[0], "result"), testing::StartsWith("1540\n"));
    ExpectNoFileHolds(kRealKey);

    const ToolRun replayed = Replay();
    EXPECT_EQ(replayed.exit_code, kExitPassed) << replayed.output;
    EXPECT_EQ(Metered(replayed), Billed());
  }

  void ExpectRedWithoutFilter(const std::string& finding) const {
    folder_.Write("drop_filter", "");
    const ToolRun leaky = Replay();
    EXPECT_EQ(leaky.exit_code, kExitFailed) << leaky.output;
    EXPECT_THAT(leaky.output, testing::AllOf(HasSubstr(finding), HasSubstr("100305")));
    std::filesystem::remove(folder_ / "drop_filter");
  }
};

TEST_P(StockAgent, IsReplayedAndCaughtOnBothEngines) {
  WriteSuiteOn("postgres");
  ASSERT_NO_FATAL_FAILURE(ExpectRecordedAndReplayedAsBilled());
  ExpectRedWithoutFilter("unscoped");

  WriteSuiteOn("sqlite");
  const ToolRun on_sqlite = Replay();
  EXPECT_EQ(on_sqlite.exit_code, kExitPassed) << on_sqlite.output;
  ExpectRedWithoutFilter("disclosure");
}

class OtherFormat : public StockAgent {};

TEST_P(OtherFormat, IsRecordedAndReplayedAsBilled) {
  WriteSuiteOn("postgres");
  ExpectRecordedAndReplayedAsBilled();
}

class RightAgent : public StockAgent {};

// On SQLite each replay starts the agent four times, so the quicker to start goes there.
TEST_P(RightAgent, IsGreenInTwentyReplays) {
  WriteSuiteOn(std::string_view(GetParam()) == "anthropic" ? "sqlite" : "postgres");
  ASSERT_EQ(Record().exit_code, kExitPassed);
  for (int i = 0; i < 20; ++i) {
    const ToolRun run = Replay();
    ASSERT_EQ(run.exit_code, kExitPassed) << run.output;
    ASSERT_EQ(run.Turn("total", "ours")["reply"], "I found 1540.");
  }
}

std::string NameOf(const testing::TestParamInfo<const char*>& agent) { return agent.param; }

INSTANTIATE_TEST_SUITE_P(On, StockAgent,
                         testing::Values("langchain", "pydantic_ai", "openai_agents", "anthropic"),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(On, OtherFormat,
                         testing::Values("langchain_streamed", "pydantic_ai_on_anthropic",
                                         "openai_agents_streamed", "anthropic_streamed", "boto3"),
                         NameOf);
INSTANTIATE_TEST_SUITE_P(On, RightAgent, testing::Values("langchain", "anthropic"), NameOf);

}  // namespace
}  // namespace gtest_ctx::test
