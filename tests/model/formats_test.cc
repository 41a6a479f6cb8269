// What holds for every wire format, and what is peculiar to Anthropic's and Bedrock's.
#include <array>
#include <string>
#include <vector>

#include "model/wire.h"
#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> SortedKeys(const FakeRequest& request) {
  const nlohmann::json body = Unordered(request.text);
  std::vector<std::string> keys;
  for (const auto& item : body.items()) keys.push_back(item.key());
  return keys;
}

struct Format {
  std::string provider;
  std::vector<std::string> required;  // The members of a request without options.
  std::string stop;                   // Where a reply says why it ended.
  std::vector<std::pair<std::string, std::string_view>> failures;
};

void PrintTo(const Format& format, std::ostream* out) { *out << format.provider; }

class EveryFormat : public ProviderTest, public testing::WithParamInterface<Format> {
 protected:
  static std::string Name() { return GetParam().provider + ":m"; }
  std::vector<FakeReply> replies_ = SampleReplies(GetParam().provider);
};

TEST_P(EveryFormat, ReadsCallsTextAndUsageInOneConvention) {
  const FakeProvider server(replies_);
  const auto model = ConnectTo(server, Name());
  const ModelReply first = AskOnce(*model);
  EXPECT_EQ(first.message.text, "Looking.");
  EXPECT_THAT(first.message.tool_requests,
              ElementsAre(ToolRequest{"c1", "run_sql", R"({"sql":"SELECT '€'"})"},
                          ToolRequest{"c2", "run_sql", R"({"sql":"SELEKT"})"}));
  EXPECT_EQ(first.failure, "");
  const int reasoning = GetParam().provider == "bedrock" ? 0 : 20;  // Bedrock does not say.
  EXPECT_EQ(first.usage, (Usage{1000, 50, 600, 300, reasoning}));
  EXPECT_EQ(AskOnce(*model).usage, (Usage{1100, 7}));
}

TEST_P(EveryFormat, SendsNoParameterThatTheUserDidNotSet) {
  const FakeProvider server(replies_);
  AskOnce(*ConnectTo(server, Name()));
  EXPECT_EQ(SortedKeys(server.requests()[0]), GetParam().required);
}

TEST_P(EveryFormat, AddsTheUsersParametersButNoToolChoiceWithoutTools) {
  const FakeProvider server(replies_);
  const auto model = ConnectTo(server, Name(), "parameters: {extra: {n: 1}, tool_choice: auto}");
  AskOnce(*model);
  Conversation{.tools = {}}.Ask(*model);
  EXPECT_EQ(Dump(server.requests()[0].body.at("extra")), R"({"n":1})");
  EXPECT_THAT(server.requests()[0].text, HasSubstr("tool_choice"));
  EXPECT_THAT(server.requests()[1].text, Not(HasSubstr("tool")));
}

TEST_P(EveryFormat, AnUnusableReplyIsAFailureThatCostsTokensAndCallsNothing) {
  for (const auto& [reason, failure] : GetParam().failures) {
    Json body = Json::parse(replies_[0].body);
    body[Json::json_pointer(GetParam().stop)] = reason;
    const FakeProvider server({FakeReply{.body = Dump(body)}});
    const ModelReply reply = AskOnce(*ConnectTo(server, Name()));
    EXPECT_THAT(reply.failure, testing::StartsWith(std::string(failure))) << reason;
    EXPECT_THAT(reply.message.tool_requests, IsEmpty());
    EXPECT_EQ(reply.usage.value().input, 1000);
  }
}

TEST_P(EveryFormat, MissingUsageIsUnknownAndNotZero) {
  Json body = Json::parse(replies_[1].body);
  body.erase("usage");
  const FakeProvider server({FakeReply{.body = Dump(body)}});
  EXPECT_EQ(AskOnce(*ConnectTo(server, Name())).usage, std::nullopt);
}

TEST_P(EveryFormat, AnotherFormatsReplyIsAnOutageAndNotAnEmptyAnswer) {
  const FakeProvider server(SampleReplies(GetParam().provider == "openai" ? "bedrock" : "openai"));
  EXPECT_THAT(ThrownByAsking<Outage>(*ConnectTo(server, Name())),
              HasSubstr("not in this provider's format"));
}

TEST_P(EveryFormat, MendsAHistoryThatServersWouldRefuse) {
  const FakeProvider server(replies_);
  Conversation conversation;
  const ToolRequest garbled = {"c0", "run sql!", R"({"sql": "SELE)"};
  conversation.messages.push_back({.role = Message::Role::kAssistant, .tool_requests = {garbled}});
  conversation.Answer(garbled, " ");
  conversation.messages.push_back({.text = "Cut \xE2\x82"});
  conversation.Ask(*ConnectTo(server, Name()));
  const std::string sent = server.requests()[0].text;
  EXPECT_THAT(sent, AllOf(HasSubstr("run_sql_"), Not(HasSubstr("SELE")), HasSubstr("(empty)"),
                          HasSubstr("Cut \uFFFD")));
}

TEST_P(EveryFormat, SurvivesAnyValueOfTheWrongType) {
  const Json whole = Json::parse(replies_[0].body);
  std::vector<FakeReply> spoilt;
  const Json leaves = whole.flatten();
  for (const auto& leaf : leaves.items()) {
    const Json::json_pointer place(leaf.key());
    for (const Json& value : {Json(), Json(-1), Json::array({1})}) {
      for (const Json::json_pointer& at : {place, place.parent_pointer()}) {
        Json body = whole;
        body[at] = value;
        spoilt.push_back({.body = Dump(body)});
      }
    }
  }
  const FakeProvider server([&](const FakeRequest& request) {
    return request.text.find("Again") == std::string::npos ? spoilt.back() : replies_[1];
  });
  const auto model = ConnectTo(server, Name());
  for (; !spoilt.empty(); spoilt.pop_back()) {
    try {
      EXPECT_GE(Conversation().AskTwice(*model, "Again").usage.value_or(Usage{}).output, 0);
    } catch (const Outage& outage) {
      EXPECT_THAT(outage.what(), HasSubstr("format")) << spoilt.back().body;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Providers, EveryFormat,
    testing::Values(Format{"openai-chat",
                           {"messages", "model", "tools"},
                           "/choices/0/finish_reason",
                           {{"length", model::kReplyCut},
                            {"content_filter", model::kContentFiltered},
                            {"model_length", model::kContextOverflowed}}},
                    Format{"openai",
                           {"input", "instructions", "model", "store", "tools"},
                           "/incomplete_details/reason",
                           {{"max_output_tokens", model::kReplyCut},
                            {"content_filter", model::kContentFiltered}}},
                    Format{"anthropic",
                           {"max_tokens", "messages", "model", "system", "tools"},
                           "/stop_reason",
                           {{"max_tokens", model::kReplyCut},
                            {"refusal", model::kContentFiltered},
                            {"model_context_window_exceeded", model::kContextOverflowed},
                            {"schema_enforcement_failed", model::kCallGarbled}}},
                    Format{"bedrock",
                           {"messages", "system", "toolConfig"},
                           "/stopReason",
                           {{"max_tokens", model::kReplyCut},
                            {"guardrail_intervened", model::kContentFiltered},
                            {"content_filtered", model::kContentFiltered},
                            {"model_context_window_exceeded", model::kContextOverflowed},
                            {"malformed_tool_use", model::kCallGarbled}}}));

using Formats = ProviderTest;

TEST_F(Formats, ReasoningGoesBackUnchangedAndInOrder) {
  const std::vector<std::array<std::string, 3>> places = {
      {"anthropic", "/content", "/messages/1/content"},
      {"bedrock", "/output/message/content", "/messages/1/content"},
      {"openai", "/output/0", "/input/1"}};
  for (const auto& [provider, in_reply, in_request] : places) {
    const std::vector<FakeReply> replies = SampleReplies(provider);
    const FakeProvider server(replies);
    Conversation().AskTwice(*ConnectTo(server, provider + ":m"));
    EXPECT_EQ(server.requests()[1].body.at(Json::json_pointer(in_request)),
              Json::parse(replies[0].body).at(Json::json_pointer(in_reply)));
  }
}

TEST_F(Formats, AToolsOwnCallCachesOnlyItsPrompt) {
  for (const std::string provider : {"anthropic", "bedrock"}) {
    const FakeProvider server(SampleReplies(provider));
    const auto model = ConnectTo(server, provider + ":m", "prompt_caching: true");
    AskOnce(*model);
    Conversation{.nested = true}.Ask(*model);
    const std::vector<FakeRequest> sent = server.requests();
    EXPECT_THAT(Dump(sent[0].body.at("messages")),
                AllOf(HasSubstr("cache"), Not(HasSubstr("ttl"))));
    EXPECT_THAT(Dump(sent[1].body.at("system")), HasSubstr("cache"));
    EXPECT_THAT(Dump(sent[1].body.at("messages")), Not(HasSubstr("cache")));
  }
}

TEST_F(Formats, AnthropicUsesTheVersionThatHasATemperature) {
  Set("ANTHROPIC_API_KEY", kKey);
  const FakeProvider server(SampleReplies("anthropic"));
  AskOnce(*model::Connect(Spec("anthropic:m", server.base_url() + "/", "temperature: 0")));
  const FakeRequest sent = server.requests()[0];
  EXPECT_EQ(sent.target, "/v1/messages");
  EXPECT_EQ(sent.headers.at("anthropic-version"), "2023-06-01");
  EXPECT_EQ(sent.headers.at("x-api-key"), kKey);
  EXPECT_EQ(sent.body.at("temperature"), 0);
}

TEST_F(Formats, AnthropicContinuesAPausedReplyButNotForEver) {
  const FakeReply paused = {.body = R"({"content": [{"type": "text", "text": "So: "}],
      "stop_reason": "pause_turn", "usage": {"input_tokens": 10, "output_tokens": 2}})"};
  const FakeProvider server({paused, SampleReplies("anthropic")[1], paused});
  const auto model = ConnectTo(server, "anthropic:m");
  const ModelReply reply = AskOnce(*model);
  EXPECT_EQ(reply.message.text, "So: You spent €42.");
  EXPECT_EQ(reply.usage, (Usage{1110, 9}));
  EXPECT_EQ(server.requests()[1].Replies(), 1);
  EXPECT_THAT(ThrownByAsking<Outage>(*model), HasSubstr("paused"));
}

TEST_F(Formats, BedrockIsSentNoBlankTextNorAStatusThatTheModelLacks) {
  std::vector<FakeReply> replies = SampleReplies("bedrock");
  replies[0].body = ReplaceAll(replies[0].body, "Looking.", "");
  const FakeProvider server(replies);
  const auto model = ConnectTo(server, "bedrock:meta.llama3-3-70b-instruct-v1:0");
  Conversation conversation;
  for (const ToolRequest& call : conversation.Ask(*model).message.tool_requests) {
    conversation.Answer(call, "syntax error", /*is_error=*/true);
  }
  conversation.Ask(*model);
  EXPECT_THAT(server.requests()[1].text, AllOf(HasSubstr("syntax error"), Not(HasSubstr("status")),
                                               Not(HasSubstr(R"("text":"")"))));

  conversation.tools.clear();
  conversation.messages.push_back({.text = "And last month?"});
  conversation.Ask(*model);
  EXPECT_THAT(server.requests()[2].text,
              AllOf(Not(HasSubstr("tool")), HasSubstr("SELEKT"), HasSubstr("syntax error")));
}

TEST_F(Formats, ABedrockGuardrailsMessageIsNotTheModelsButAMaskedAnswerIs) {
  const auto intervened = [](const std::string& text) {
    return FakeReply{.body = R"({"stopReason": "guardrail_intervened", "usage": {"inputTokens": 0},
        "output": {"message": {"content": [{"text": ")" +
                             text + R"("}]}}})"};
  };
  const FakeProvider server({intervened("Off limits."), intervened("{NAME} paid 42.")});
  const auto bedrock = ConnectTo(server, "bedrock:m");
  const ModelReply blocked = AskOnce(*bedrock);
  EXPECT_TRUE(model::WasBlocked(blocked));
  EXPECT_THAT(blocked.failure, HasSubstr("Off limits."));
  EXPECT_EQ(blocked.message.text, "");
  EXPECT_EQ(blocked.usage, Usage{});
  EXPECT_EQ(AskOnce(*bedrock).message.text, "{NAME} paid 42.");
}

TEST_F(Formats, MistakesAreReportedBeforeAnyCall) {
  const FakeProvider server({FakeReply::Say("")});
  Set("AWS_ACCESS_KEY_ID", "AKIDEXAMPLE");
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"antropic:m", "{}", "did you mean 'anthropic'"},
      {"openai:", "{}", "names no model"},
      {"openai:m", "temprature: 1", "did you mean 'temperature'"},
      {"openai:m", "parameters: {stream: true}", "sets `stream` itself"},
      {"bedrock:m", "region: a.b/", "not an AWS region"},
      {"bedrock:m", "{}", "AWS_SECRET_ACCESS_KEY"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(Thrown<BadInput>([&] { ConnectTo(server, mistake[0], mistake[1]); }),
                AllOf(HasSubstr("suite.yaml:1"), HasSubstr(mistake[2])));
  }
  Set("OPENAI_API_KEY", "secret-one\nsecret-two");
  EXPECT_THAT(Thrown<BadInput>([&] { ConnectTo(server, "openai:m"); }),
              AllOf(HasSubstr("OPENAI_API_KEY holds a line break"), Not(HasSubstr("secret-"))));
  EXPECT_EQ(server.count(), 0U);
}

}  // namespace
}  // namespace gtest_ctx::test
