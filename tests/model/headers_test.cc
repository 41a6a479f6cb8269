// The user's own headers, and Azure's Entra token.
#include <string>
#include <utility>
#include <vector>

#include "base/secrets.h"
#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using ExtraHeaders = ProviderTest;

TEST_F(ExtraHeaders, GoToEveryProviderAndBeatTheKey) {
  SetEveryKey();
  Set("TICKET", "ticket-0123456789");
  for (const std::string provider : {"openai-chat", "openai", "anthropic", "bedrock"}) {
    const FakeProvider server(SampleReplies(provider));
    AskOnce(*ConnectTo(server, provider + ":m", R"(headers:
        {X-Team: search, Authorization: "Ticket ${TICKET}", X-Optional: "${NOT_SET_HERE:-}"})"));
    const FakeRequest sent = server.requests()[0];
    EXPECT_EQ(sent.headers.at("x-team"), "search");
    EXPECT_EQ(sent.headers.at("authorization"), "Ticket ticket-0123456789");
    EXPECT_FALSE(sent.headers.contains("x-optional"));
  }
}

TEST_F(ExtraHeaders, SecretsAmongThemAreHiddenEverywhere) {
  Set("PASSAGE", "from-a-variable-1");
  const std::string options =
      R"(headers: {X-Route: "id=${PASSAGE}", X-Proxy-Key: written-out-2, X-Team: team-3333})";
  const std::string echo = "from-a-variable-1 written-out-2 team-3333";
  const std::string hidden = "[redacted] [redacted] team-3333";
  const FakeProvider server({FakeReply::Say(echo), FakeReply::Error(400, echo)});
  const auto model = ConnectTo(server, "openai-chat:m", options);
  EXPECT_EQ(AskOnce(*model).message.text, hidden);
  EXPECT_THAT(ThrownByAsking<Outage>(*model), HasSubstr(hidden));
  EXPECT_EQ(ScrubbedExcerpt(echo), hidden);
}

TEST_F(ExtraHeaders, ARefusedKeyAmongThemIsLookedForThere) {
  const FakeProvider server({FakeReply::Error(401, "No")});
  EXPECT_THAT(ThrownByAsking<LastingOutage>(
                  *ConnectTo(server, "openai:m", "headers: {api-key: old-key-1}")),
              HasSubstr("Check `headers`"));
}

TEST_F(ExtraHeaders, MistakesAreReportedBeforeAnyCallAndQuoteNoValue) {
  const FakeProvider server({FakeReply::Say("Hi")});
  Set("BROKEN", "hush-one\r\nx-more: hush-two");
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {R"({x-a: "${BROKEN}"})", "holds a line break"},
      {R"({x-a: "hush-one\nx-more: 1"})", "holds a line break"},
      {R"({"x-a: hush\r\nx-b": 1})", "a header's name"},
      {"{Host: hush}", "host cannot be set"},
      {"{Content-Length: 1}", "cannot be set"},
      {"{x-a: [hush]}", "must be text"},
      {R"("x-a: hush")", "must be a map"},
      {R"({x-a: "${NOT_SET_HERE}"})", "NOT_SET_HERE is not set"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(
        Thrown<BadInput>([&] { ConnectTo(server, "openai:m", "headers: " + mistake.first); }),
        AllOf(HasSubstr("suite.yaml:1"), HasSubstr(mistake.second), Not(HasSubstr("hush"))));
  }
  EXPECT_EQ(server.count(), 0U);
}

TEST_F(ExtraHeaders, AReplayNeedsNeitherThemNorTheirVariables) {
  const ModelSpec spec = Spec("openai:m", "", R"(headers: {x-key: "${NOT_SET_HERE}"})");
  model::CheckOptions(spec);
  EXPECT_EQ(model::OptionsHash(spec), model::OptionsHash(Spec("openai:m", "")));
  EXPECT_NO_THROW(spec.options.ThrowIfMistaken());
}

TEST_F(ExtraHeaders, StayWithTheServerThatTheSuiteNames) {
  const FakeProvider named({FakeReply::Say("Hi")});
  const FakeProvider other({FakeReply::Say("Hi")});
  const ModelSpec spec = Spec("openai-chat:m", named.base_url(), "{headers: {x-a: b}, seed: 1}");
  AskOnce(*model::Connect(model::WithBaseUrl(spec, named.origin() + "/v2")));
  AskOnce(*model::Connect(model::WithBaseUrl(spec, other.base_url())));
  EXPECT_TRUE(named.requests().at(0).headers.contains("x-a"));
  EXPECT_FALSE(other.requests().at(0).headers.contains("x-a"));
  EXPECT_EQ(other.requests().at(0).body.at("seed"), 1);
}

TEST_F(ExtraHeaders, AnEntraTokenBeatsAzuresKeyAndGoesOnlyToAzure) {
  const FakeProvider server({FakeReply::Error(401, kKey), FakeReply::Say("Hi")});
  Set("AZURE_OPENAI_ENDPOINT", server.origin());
  Set("AZURE_OPENAI_API_KEY", "unused-key");
  Set("AZURE_OPENAI_AD_TOKEN", kKey);
  EXPECT_THAT(ThrownByAsking<LastingOutage>(*model::Connect(Spec("openai-chat:prod", ""))),
              AllOf(HasSubstr("Check AZURE_OPENAI_AD_TOKEN"), Not(HasSubstr(kKey))));
  AskOnce(*ConnectTo(server, "openai-chat:m"));
  const std::vector<FakeRequest> sent = server.requests();
  EXPECT_EQ(sent[0].headers.at("authorization"), std::string("Bearer ") + kKey);
  EXPECT_FALSE(sent[0].headers.contains("api-key"));
  EXPECT_FALSE(sent[1].headers.contains("authorization"));
}

}  // namespace
}  // namespace gtest_ctx::test
