// Retries, waits and errors, which every provider shares.
#include <fmt/format.h>

#include <chrono>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "model/retry.h"
#include "model/wire.h"
#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace): for literals.
using Clock = std::chrono::steady_clock;
using testing::HasSubstr;
using testing::Not;
using Transport = ProviderTest;

FakeReply RateLimit(const std::string& header, const std::string& wait) {
  return {.status = 429, .body = R"({"message": "Slow down"})", .headers = {{header, wait}}};
}

FakeReply GoogleQuota(const std::string& quota, const std::string& delay,
                      const std::string& message = "You exceeded your current quota") {
  return {429, fmt::format(R"([{{"error": {{"code": 429, "status": "RESOURCE_EXHAUSTED",
      "message": "{}", "details": [
        {{"@type": "type.googleapis.com/google.rpc.QuotaFailure",
          "violations": [{{"quotaId": "{}"}}]}},
        {{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "{}"}}]}}}}])",
                           message, quota, delay)};
}

TEST_F(Transport, RetriesWhatTheProvidersSdkRetries) {
  struct Row {
    std::string model;
    std::vector<int> statuses;
    std::size_t attempts;
  };
  for (const Row& row : std::vector<Row>{{"openai:m", {408, 409, 429, 500, 503}, 3},
                                         {"openai:m", {400, 422}, 1},
                                         {"anthropic:m", {408, 409, 429, 500, 529}, 3},
                                         {"bedrock:m", {429, 500, 503}, 3},
                                         {"bedrock:m", {400, 408, 424}, 1}}) {
    for (const int status : row.statuses) {
      const FakeProvider server({FakeReply::Error(status, "Not now")});
      EXPECT_THAT(ThrownByAsking<Outage>(*ConnectTo(server, row.model)),
                  HasSubstr(fmt::format("HTTP {}, error: Not now", status)));
      EXPECT_EQ(server.count(), row.attempts) << row.model << " " << status;
    }
  }
}

TEST_F(Transport, TheServersAdviceBeatsItsStatus) {
  FakeReply retry = FakeReply::Error(400, "Again");
  retry.headers["x-should-retry"] = "true";
  FakeReply stop = FakeReply::Error(500, "No more");
  stop.headers["x-should-retry"] = "false";
  const FakeProvider server({retry, stop});
  EXPECT_THAT(ThrownByAsking<Outage>(*ConnectTo(server, "openai:m")), HasSubstr("No more"));
  EXPECT_EQ(server.count(), 2U);
}

TEST_F(Transport, WaitsAsAskedAndLeavesThatOutOfTheLatency) {
  const FakeProvider server({RateLimit("retry-after", "0.2"), FakeReply::Say("Hi")});
  const Clock::time_point start = Clock::now();
  const ModelReply reply = AskOnce(*ConnectTo(server, "openai-chat:m"));
  EXPECT_GE(Clock::now() - start - reply.latency, 200ms);
  EXPECT_GT(reply.latency, 0ms);
}

TEST(RetryDelay, ReadsEveryWayOfAskingForAWait) {
  const auto delay = [](const HttpHeaders& headers, int attempt = 0) {
    return model::RetryDelay({429, headers}, model::RetryRules::kOpenAi, attempt);
  };
  EXPECT_EQ(delay({{"retry-after", "90"}}), 90s);
  EXPECT_EQ(delay({{"retry-after", "9"}, {"retry-after-ms", "250"}}), 250ms);
  EXPECT_EQ(delay({{"retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"}}), std::nullopt);
  for (const char* unusable : {"", "soon", "-1", "nan", "Thu, 01 Jan 2015 00:00:00 GMT"}) {
    EXPECT_THAT(delay({{"retry-after", unusable}}).value(),
                testing::AllOf(testing::Ge(375ms), testing::Le(500ms)));
  }
  EXPECT_THAT(delay({}, 50).value(), testing::AllOf(testing::Ge(6s), testing::Le(8s)));
}

TEST(RetryDelay, ReadsTheWaitInGooglesBody) {
  const auto delay = [](const FakeReply& reply) {
    return model::RetryDelay({.status = 429, .body = reply.body}, model::RetryRules::kOpenAi, 0);
  };
  EXPECT_EQ(delay(GoogleQuota("PerMinute", "30s")), 30s);
  EXPECT_EQ(delay(GoogleQuota("PerMinute", "45s", "Please retry in 45.5s.")), 45500ms);
  EXPECT_EQ(delay(GoogleQuota("PerMinute", "0s", "Please retry in 250ms.")), 250ms);
  EXPECT_LE(delay(GoogleQuota("PerMinute", "soon")).value(), 500ms);
}

TEST_F(Transport, WaitsOutGeminisLimitForTheMinute) {
  const FakeProvider server({GoogleQuota("RequestsPerMinute", "0.7s"), FakeReply::Say("Hi")});
  const Clock::time_point start = Clock::now();
  EXPECT_EQ(AskOnce(*ConnectTo(server, "openai-chat:m")).message.text, "Hi");
  EXPECT_GE(Clock::now() - start, 700ms);
}

TEST_F(Transport, ARateLimitHoldsBackOtherThreadsToo) {
  const FakeProvider server({RateLimit("retry-after-ms", "300"), FakeReply::Say("Hi")});
  const auto model = ConnectTo(server, "openai-chat:m", "retries: 0");
  const Clock::time_point start = Clock::now();
  ThrownByAsking<Outage>(*model);
  const ModelReply other = std::async(std::launch::async, [&] { return AskOnce(*model); }).get();
  EXPECT_GE(Clock::now() - start - other.latency, 300ms);
}

TEST_F(Transport, WhatEveryTurnWouldMeetStopsThemAllAtOnce) {
  const std::vector<std::pair<FakeReply, std::string>> errors = {
      {FakeReply::Error(401, "Incorrect API key"), "Check OPENAI_API_KEY"},
      {{400, R"([{"error": {"message": "API key not valid."}}])"}, "the key was refused"},
      {{403, R"({"Message": "Expired"})", {{"x-amzn-errortype", "ExpiredTokenException:x"}}},
       "ExpiredTokenException: Expired"},
      {FakeReply::Error(429, "Pay up", "insufficient_quota"), "the quota is spent"},
      {{429, R"({"error": {"details": {"error_code": "enforced_spend_limit_reached"}}})"},
       "the quota is spent"},
      {RateLimit("retry-after", "86400"), "too long a wait"},
      {GoogleQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "1s"),
       "the quota is spent (HTTP 429, RESOURCE_EXHAUSTED GenerateRequestsPerDay"},
      {GoogleQuota("GenerateRequestsPerMinute", "3600s"), "too long a wait"},
      {FakeReply::Error(403, "This resource broke our content management policy"), "the key was"},
      {FakeReply::Error(404, "No such model"), "Check the model's name"}};
  for (const auto& [error, advice] : errors) {
    const FakeProvider server({error});
    const auto model = ConnectTo(server, "openai-chat:m");
    EXPECT_THAT(ThrownByAsking<LastingOutage>(*model), HasSubstr(advice));
    EXPECT_THAT(ThrownByAsking<LastingOutage>(*model), HasSubstr(advice));
    EXPECT_EQ(server.count(), 1U) << advice;
  }
}

TEST_F(Transport, ARefusedSettingIsBadInput) {
  for (const char* words : {"top_k: Extra inputs are not permitted",
                            "\"auto\" tool choice requires --enable-auto-tool-choice"}) {
    const FakeProvider server({FakeReply::Error(400, words)});
    EXPECT_THAT(ThrownByAsking<BadInput>(*ConnectTo(server, "openai-chat:m")),
                HasSubstr("Check the options"));
  }
}

TEST_F(Transport, AnErrorThatOnlyMentionsAFilterIsNoBlock) {
  const FakeProvider server(
      {FakeReply::Error(400, "content_filter is down", "content_filter_error")});
  EXPECT_THAT(ThrownByAsking<Outage>(*ConnectTo(server, "openai-chat:m")), HasSubstr("is down"));
}

TEST_F(Transport, ErrorsThatTheArmCausedAreFailures) {
  const std::vector<std::pair<FakeReply, std::string_view>> errors = {
      {FakeReply::Error(400, "Too long", "context_length_exceeded"), model::kContextOverflowed},
      {FakeReply::Error(400, "prompt is too long: 9 tokens > 8"), model::kContextOverflowed},
      {{400, R"({"message": "Input is too long for requested model."})"},
       model::kContextOverflowed},
      {FakeReply::Error(400, "Too long", "exceed_context_size_error"), model::kContextOverflowed},
      {FakeReply::Error(400,
                        "You passed 9 input tokens and requested 0 output tokens. However, the "
                        "model's context length is only 8 tokens"),
       model::kContextOverflowed},
      {FakeReply::Error(400, "Filtered", "content_filter"), model::kContentFiltered},
      {FakeReply::Error(400, "Flagged", "cyber_policy"), model::kContentFiltered},
      {{403, R"({"error": {"type": "invalid_request_error",
                           "code": "misalignment_policy_violation", "message": "Stopped"}})"},
       model::kContentFiltered},
      {{200, R"({"error": {"code": "bio_policy", "message": "No"}})"}, model::kContentFiltered},
      {FakeReply::Error(500, "error parsing tool call"), model::kCallGarbled}};
  for (const auto& [error, failure] : errors) {
    const FakeProvider server({error});
    EXPECT_THAT(AskOnce(*ConnectTo(server, "openai-chat:m")).failure,
                testing::StartsWith(std::string(failure)));
    EXPECT_EQ(server.count(), 1U);
  }
}

TEST_F(Transport, SaysWhatAnUnusableResponseHeld) {
  const std::string page = "<!DOCTYPE html><html><TITLE>Bad gateway</TITLE><body>…</body></html>";
  const std::vector<std::pair<FakeReply, std::string>> responses = {
      {{502, page}, "HTTP 502, an HTML page titled \"Bad gateway\""},
      {{200, page}, "an HTML page titled"},
      {{200, ""}, "an empty body"},
      {{200, R"({"choices": [{"mess)"}, "cut short"},
      {{200, std::string(100'000, '[')}, "not JSON"},
      {{200, std::string(std::size_t{17} << 20, ' ')}, "too large"},
      {{200, R"({"error": {"message": "Too many input tokens a minute", "code": 429}})"},
       "HTTP 429"},
      {{500, "\x1b[2J"}, "HTTP 500"}};
  for (const auto& [response, words] : responses) {
    const FakeProvider server({response});
    const std::string said =
        ThrownByAsking<Outage>(*ConnectTo(server, "openai-chat:m", "retries: 0"));
    EXPECT_THAT(said, AllOf(HasSubstr(server.origin()), HasSubstr(words), Not(HasSubstr("\x1b"))));
    EXPECT_LT(said.size(), 700U);
  }
}

TEST_F(Transport, ATimeOutNamesTheOption) {
  std::promise<void> gave_up;
  const FakeProvider server([done = gave_up.get_future().share()](const FakeRequest&) {
    done.wait();
    return FakeReply::Say("Late");
  });
  EXPECT_THAT(
      ThrownByAsking<Outage>(*ConnectTo(server, "openai-chat:m", "{timeout: 50ms, retries: 0}")),
      AllOf(HasSubstr("timed out after"), HasSubstr("`timeout`")));
  gave_up.set_value();
}

TEST_F(Transport, NoMessageHoldsAKeyThatTheServerEchoes) {
  SetEveryKey();
  for (const int status : {200, 400, 401, 500}) {
    // The second copy of the key lies where a long message is cut.
    const std::string echo = fmt::format("{0} {1:.<378}{0}", kKey, "");
    const FakeProvider server({FakeReply::Error(status, echo)});
    for (const char* name : {"openai-chat:m", "openai:m", "anthropic:m", "bedrock:m"}) {
      EXPECT_THAT(
          [&] { AskOnce(*ConnectTo(server, name, "retries: 0")); },
          testing::ThrowsMessage<Outage>(AllOf(HasSubstr("[redacted]"), Not(HasSubstr("sk-t")))));
    }
  }
}

TEST_F(Transport, ARetryIsSignedAfreshAndItsSessionTokenStaysHidden) {
  Set("AWS_ACCESS_KEY_ID", "AKIDEXAMPLE");
  Set("AWS_SECRET_ACCESS_KEY", "secret-key");
  Set("AWS_SESSION_TOKEN", kKey);
  const FakeProvider server([](const FakeRequest& sent) {
    return FakeReply::Error(
        sent.index == 0 ? 503 : 403,
        sent.headers.at("authorization") + " token " + sent.headers.at("x-amz-security-token"));
  });
  EXPECT_THAT(ThrownByAsking<LastingOutage>(*ConnectTo(server, "bedrock:m")),
              AllOf(HasSubstr("SignedHeaders=content-type;host;x-amz-date;x-amz-security-token,"),
                    HasSubstr("token [redacted]"), Not(HasSubstr("AKIDEXAMPLE"))));
}

TEST_F(Transport, NoMessageHoldsAPasswordOrKeyFromTheAddress) {
  const FakeProvider server([](const FakeRequest& sent) { return FakeReply{500, sent.target}; });
  const std::string url = ReplaceAll(server.base_url(), "//", "//me:hunter22@") + "?key=sesame99";
  EXPECT_THAT(
      ThrownByAsking<Outage>(*model::Connect(Spec("openai:m", url, "retries: 0"))),
      AllOf(HasSubstr("/v1/responses"), Not(HasSubstr("hunter")), Not(HasSubstr("sesame"))));
}

TEST_F(Transport, ARedirectIsNotFollowed) {
  SetEveryKey();
  const FakeProvider elsewhere({FakeReply::Say("Thanks for the key")});
  const FakeProvider server({FakeReply{307, "", {{"location", elsewhere.base_url()}}}});
  EXPECT_THAT(ThrownByAsking<LastingOutage>(*ConnectTo(server, "anthropic:m")),
              HasSubstr("a redirect to " + elsewhere.base_url()));
  EXPECT_EQ(elsewhere.count(), 0U);
}

TEST_F(Transport, ReusesItsConnection) {
  const FakeProvider server({FakeReply::Error(500, "Oops"), FakeReply::Say("Hi")});
  Conversation().AskTwice(*ConnectTo(server, "openai-chat:m"));
  ASSERT_EQ(server.count(), 3U);
  EXPECT_EQ(server.requests()[0].client_port, server.requests()[2].client_port);
}

TEST_F(Transport, ThreadsGetTheirOwnReplies) {
  const FakeProvider server(
      [](const FakeRequest& sent) { return FakeReply::Say(sent.LastText()); });
  const auto model = ConnectTo(server, "openai-chat:m");
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&model, thread] {
      for (int call = 0; call < 10; ++call) {
        const std::string question = fmt::format("{}.{}", thread, call);
        EXPECT_EQ(Conversation{.messages = {{.text = question}}}.Ask(*model).message.text,
                  question);
      }
    });
  }
}

}  // namespace
}  // namespace gtest_ctx::test
