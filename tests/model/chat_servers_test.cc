// The ways in which servers that speak Chat Completions differ from OpenAI's.
#include <string>
#include <vector>

#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

using ChatServers = ProviderTest;

TEST_F(ChatServers, AzureTakesItsOwnKeyHeaderAndPath) {
  const FakeProvider server({FakeReply::Say("Hi")});
  Set("AZURE_OPENAI_API_KEY", kKey);
  Set("AZURE_OPENAI_ENDPOINT", server.origin());
  const std::string deployment = "/openai/deployments/prod/chat/completions?api-version=2024-10-21";
  const std::vector<std::pair<std::string, std::string>> targets = {
      {server.origin() + deployment, deployment},
      {server.origin() + "/openai/deployments/prod?api-version=2024-10-21", deployment},
      {server.origin() + "?api-version=2024-10-21", deployment},
      {"", "/openai/v1/chat/completions"}};  // From AZURE_OPENAI_ENDPOINT.
  for (const auto& [base_url, target] : targets) {
    AskOnce(*model::Connect(Spec("openai-chat:prod", base_url, "max_tokens: 9")));
    const FakeRequest sent = server.requests().back();
    EXPECT_EQ(sent.target, target);
    EXPECT_EQ(sent.headers.at("api-key"), kKey);
    EXPECT_FALSE(sent.headers.contains("authorization"));
    EXPECT_EQ(sent.body.at("max_completion_tokens"), 9);
  }
}

TEST_F(ChatServers, OllamaNeedsNoKeyAndTheOlderNameForTheLimit) {
  const FakeProvider server({FakeReply::Say("Hi")});
  AskOnce(*model::Connect(Spec("openai-chat:qwen3:8b", server.base_url(), "max_tokens: 9")));
  const FakeRequest sent = server.requests()[0];
  EXPECT_EQ(sent.target, "/v1/chat/completions");
  EXPECT_FALSE(sent.headers.contains("authorization"));
  EXPECT_EQ(sent.body.at("model"), "qwen3:8b");
  EXPECT_EQ(sent.body.at("max_tokens"), 9);
}

TEST_F(ChatServers, GeminiGetsIdsAndItsSignaturesBack) {
  const FakeReply calls = {.body = R"({"choices": [{"finish_reason": "stop", "message": {
      "tool_calls": [{"id": "", "function": {"name": "run_sql", "arguments": "{}"}},
                     {"id": "", "function": {"name": "run_sql", "arguments": "{}"},
                      "extra_content": {"google": {"thought_signature": "c2ln"}}}]}}]})"};
  const FakeProvider server({calls, FakeReply::Say("42")});
  Conversation().AskTwice(*ConnectTo(server, "openai-chat:gemini"));
  const Json messages = server.requests()[1].body.at("messages");
  const Json& sent = messages.at(2).at("tool_calls");
  EXPECT_NE(sent.at(0).at("id"), "");
  EXPECT_NE(sent.at(0).at("id"), sent.at(1).at("id"));
  EXPECT_EQ(messages.at(3).at("tool_call_id"), sent.at(0).at("id"));
  EXPECT_EQ(messages.at(4).at("tool_call_id"), sent.at(1).at("id"));
  EXPECT_FALSE(sent.at(0).contains("extra_content"));
  EXPECT_EQ(Dump(sent.at(1).at("extra_content")), R"({"google":{"thought_signature":"c2ln"}})");
}

TEST_F(ChatServers, ThinkingThatOnlyTheTotalShowsIsOutput) {
  const FakeProvider server({FakeReply{.body = R"({"choices": [{"message": {"content": "42"}}],
      "usage": {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 135}})"}});
  EXPECT_EQ(AskOnce(*ConnectTo(server, "openai-chat:gemini")).usage,
            (Usage{.input = 100, .output = 35, .reasoning = 30}));
}

TEST_F(ChatServers, MalformedArgumentsReachTheToolButNeverTheServerAgain) {
  const FakeProvider server({FakeReply::Call("run_sql", R"({"sql": )"), FakeReply::Say("Sorry")});
  Conversation conversation;
  conversation.AskTwice(*ConnectTo(server, "openai-chat:m"));
  EXPECT_EQ(conversation.messages.at(1).tool_requests.at(0).arguments, R"({"sql": )");
  EXPECT_EQ(server.requests()[1].body["messages"][2]["tool_calls"][0]["function"]["arguments"],
            "{}");
}

TEST_F(ChatServers, ReasoningGoesBackButIsNotPartOfTheAnswer) {
  const FakeProvider server({FakeReply::Choice(
      {{"role", "assistant"}, {"content", "42"}, {"reasoning_content", "Or 41?"}}, "stop")});
  EXPECT_EQ(Conversation().AskTwice(*ConnectTo(server, "openai-chat:m")).message.text, "42");
  EXPECT_EQ(server.requests()[1].body["messages"][2]["reasoning_content"], "Or 41?");
}

TEST_F(ChatServers, ARefusalIsTheReplysText) {
  const FakeProvider server(
      {FakeReply::Choice({{"content", nullptr}, {"refusal", "No."}}, "stop")});
  EXPECT_EQ(AskOnce(*ConnectTo(server, "openai-chat:m")).message.text, "No.");
}

}  // namespace
}  // namespace gtest_ctx::test
