// Each wire format against its provider's own Python SDK. Both hold one conversation with one
// loopback server, and must send the same requests and read the same answer.
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/http.h"
#include "base/instant.h"
#include "model/sigv4.h"
#include "tests/model/certificate.h"
#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

std::string HeaderOf(const FakeRequest& request, const std::string& name) {
  return request.headers.contains(name) ? request.headers.at(name) : "(none)";
}

class Sdk : public ProviderTest {
 protected:
  // Our two requests, and then the SDK's two.
  static std::vector<FakeRequest> Converse(const std::string& provider, const std::string& model,
                                           const std::string& options) {
    const std::vector<FakeReply> replies = SampleReplies(provider);
    const Certificate certificate;  // botocore sends an API key only over HTTPS.
    for (const char* name : {"SSL_CERT_FILE", "AWS_CA_BUNDLE"}) Set(name, certificate.file());
    const FakeProvider server(
        [&](const FakeRequest& request) { return replies[request.index % 2]; }, 4,
        certificate.NewServer());
    const std::unique_ptr<Model> ours = ConnectTo(server, provider + ":" + model, options);
    Conversation conversation;
    const std::vector<ToolRequest> calls = conversation.Ask(*ours).message.tool_requests;
    conversation.Answer(calls.at(0), "42");
    conversation.Answer(calls.at(1), "syntax error", /*is_error=*/true);
    const std::string answer = conversation.Ask(*ours).message.text;
    EXPECT_EQ(answer, AnswerBySdk(provider, model, server.origin()));
    return server.requests();
  }

  static void ExpectAlike(const std::vector<FakeRequest>& requests,
                          const std::vector<std::string>& headers) {
    ASSERT_EQ(requests.size(), 4U);
    for (const std::size_t i : {0U, 1U}) {
      const FakeRequest& ours = requests[i];
      const FakeRequest& theirs = requests[i + 2];
      EXPECT_EQ(ours.target, theirs.target);
      EXPECT_EQ(Unordered(ours.text).dump(1), Unordered(theirs.text).dump(1));
      EXPECT_EQ(HeaderOf(ours, "content-type"), HeaderOf(theirs, "content-type"));
      for (const std::string& name : headers) {
        EXPECT_EQ(HeaderOf(ours, name), HeaderOf(theirs, name)) << name;
      }
    }
  }

 private:
  static std::string AnswerBySdk(const std::string& provider, const std::string& model,
                                 const std::string& url) {
    const std::string python = Environment("GTEST_CTX_TEST_PYTHON");
    if (python.empty()) {
      throw BadInput("this test needs Python: export GTEST_CTX_TEST_PYTHON=$(scripts/python-env)");
    }
    const ScratchFolder home;  // Holds no profile for an SDK to find.
    Set("HOME", home.path());
    Set("XDG_CONFIG_HOME", home.path());
    Set("AWS_EC2_METADATA_DISABLED", "true");
    const ProcessResult result = RunProcess(
        {.command = {python, SourcePath("tests/model/sdk_client.py"), provider, model, url}});
    EXPECT_TRUE(result.ok()) << result.errors;
    return result.output;
  }
};

constexpr const char* kSampling =
    "max_tokens: 500\nreasoning_effort: low\ntemperature: 0.5\ntop_p: 0.9\n";

TEST_F(Sdk, ChatCompletions) {
  Set("OPENAI_API_KEY", kKey);
  Set("OPENAI_ORG_ID", "org-1");
  Set("OPENAI_PROJECT_ID", "proj-1");
  const std::string options = "seed: 7\nmax_tokens_field: max_completion_tokens";
  ExpectAlike(Converse("openai-chat", "m", kSampling + options),
              {"authorization", "openai-organization", "openai-project"});
}

TEST_F(Sdk, Responses) {
  Set("OPENAI_API_KEY", kKey);
  ExpectAlike(Converse("openai", "m", kSampling), {"authorization"});
}

TEST_F(Sdk, Anthropic) {
  Set("ANTHROPIC_API_KEY", kKey);
  ExpectAlike(
      Converse("anthropic", "m", "{max_tokens: 500, reasoning_effort: low, prompt_caching: 1h}"),
      {"authorization", "x-api-key", "anthropic-version"});
}

class BedrockSdk : public Sdk {
 protected:
  static std::vector<FakeRequest> ConverseWith(const std::string& model) {
    Set("AWS_DEFAULT_REGION", "eu-west-1");
    return Converse("bedrock", model, kSampling + std::string("prompt_caching: 1h"));
  }

  // Bodies differ in their spaces, so each request is signed again here, at its own time. That
  // must give botocore's signature for its requests, and the one that we sent for ours.
  static void ExpectSignedAlike(const std::string& id, const std::string& session_token) {
    const model::AwsCredentials credentials = {"AKIDEXAMPLE", kKey, session_token, "eu-west-1"};
    Set("AWS_ACCESS_KEY_ID", credentials.key_id);
    Set("AWS_SECRET_ACCESS_KEY", credentials.secret);
    if (!session_token.empty()) Set("AWS_SESSION_TOKEN", session_token);
    const std::vector<FakeRequest> requests = ConverseWith(id);
    ExpectAlike(requests, {"host", "x-amz-security-token"});
    for (const FakeRequest& sent : requests) {
      std::string time = HeaderOf(sent, "x-amz-date");  // 20250101T000000Z
      time.insert(13, ":").insert(11, ":").insert(6, "-").insert(4, "-");
      HttpRequest again{.headers = {{"content-type", "application/json"}}, .body = sent.text};
      model::SignForBedrock(again,
                            ParseUrl("https://" + HeaderOf(sent, "host") + sent.target).value(),
                            credentials, ParseInstant(time).value());
      EXPECT_EQ(again.headers["authorization"], HeaderOf(sent, "authorization")) << sent.index;
    }
  }
};

TEST_F(BedrockSdk, SignsAnIdWithAColon) { ExpectSignedAlike("amazon.nova-lite-v1:0", ""); }

TEST_F(BedrockSdk, SignsAnArnWithASessionToken) {
  ExpectSignedAlike(
      "arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-haiku-4-5-v1:0",
      "session/token+1==");
}

TEST_F(BedrockSdk, PrefersAnApiKey) {
  Set("AWS_BEARER_TOKEN_BEDROCK", kKey);
  Set("AWS_ACCESS_KEY_ID", "AKIDEXAMPLE");
  Set("AWS_SECRET_ACCESS_KEY", "unused-secret");
  ExpectAlike(ConverseWith("amazon.nova-lite-v1:0"), {"authorization", "x-amz-date"});
}

}  // namespace
}  // namespace gtest_ctx::test
