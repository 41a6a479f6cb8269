// What is peculiar to the Responses API.
#include <string>
#include <utility>
#include <vector>

#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;
using Responses = ProviderTest;

// Each message is a phase and its text.
FakeReply Phased(const std::vector<std::pair<std::string, std::string>>& messages) {
  Json body = {{"status", "completed"}, {"usage", {{"input_tokens", 10}, {"output_tokens", 2}}}};
  for (const auto& [phase, text] : messages) {
    const Json part = {{"type", "output_text"}, {"text", text}};
    body["output"].push_back(
        {{"type", "message"}, {"phase", phase}, {"content", Json::array({part})}});
  }
  return {.body = Dump(body)};
}

TEST_F(Responses, CommentaryIsNoPartOfTheAnswer) {
  const FakeProvider server({Phased({{"commentary", "It may be 41."}, {"final_answer", "42"}})});
  EXPECT_EQ(AskOnce(*ConnectTo(server, "openai:m")).message.text, "42");
  EXPECT_EQ(server.count(), 1U);
}

TEST_F(Responses, AfterLoneCommentaryTheModelGoesOn) {
  const FakeReply comment = Phased({{"commentary", "I will look."}});
  const FakeProvider server(
      {comment, SampleReplies("openai")[0], comment, Phased({{"final_answer", "42"}})});
  const ModelReply answer = Conversation().AskTwice(*ConnectTo(server, "openai:m"));
  EXPECT_EQ(answer.message.text, "42");
  EXPECT_EQ(answer.usage, (Usage{20, 4}));
  const std::vector<FakeRequest> sent = server.requests();
  ASSERT_EQ(sent.size(), 4U);
  EXPECT_EQ(sent[1].body.at("input").back().at("phase"), "commentary");
  EXPECT_THAT(sent[2].text, AllOf(HasSubstr("I will look."), HasSubstr("function_call_output")));
}

TEST_F(Responses, EndlessCommentaryCountsAgainstTheArm) {
  const FakeProvider server({Phased({{"commentary", "I will look."}})});
  EXPECT_THAT(AskOnce(*ConnectTo(server, "openai:m")).failure, HasSubstr("never answered"));
  EXPECT_EQ(server.count(), 5U);
}

TEST_F(Responses, AzureIsAskedForEncryptedReasoning) {
  const FakeProvider server(SampleReplies("openai"));
  Set("AZURE_OPENAI_ENDPOINT", server.origin());
  Conversation().AskTwice(*model::Connect(Spec("openai:prod", "")));
  for (const FakeRequest& sent : server.requests()) {
    EXPECT_EQ(Dump(sent.body.at("include")), R"(["reasoning.encrypted_content"])");
  }
}

TEST_F(Responses, AModelThatHasNoReasoningIsAskedForItOnlyOnce) {
  const FakeProvider server([](const FakeRequest& sent) {
    return sent.body.contains("include")
               ? FakeReply::Error(400, "Encrypted content is not supported with this model.")
               : Phased({{"final_answer", "42"}});
  });
  Set("AZURE_OPENAI_ENDPOINT", server.origin());
  EXPECT_EQ(Conversation().AskTwice(*model::Connect(Spec("openai:prod", ""))).message.text, "42");
  EXPECT_EQ(server.count(), 3U);
}

}  // namespace
}  // namespace gtest_ctx::test
