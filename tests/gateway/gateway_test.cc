// The gateway over real HTTP, with a provider in this process.
#include "gateway/gateway.h"

#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>
#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/json.h"
#include "gateway/recording.h"
#include "model/wire.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::gateway {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kOpenAiKey = "sk-openai-0123456789";
constexpr const char* kChat = "/openai/v1/chat/completions";
constexpr const char* kFirstEvent =
    "data: {\"choices\": [{\"delta\": {\"content\": \"Hello\"}}]}\n\n";
constexpr const char* kUsageEvent =
    "data: {\"choices\": [], \"usage\": {\"prompt_tokens\": 9, \"completion_tokens\": 2}}\n\n";
constexpr const char* kLastEvent = "data: [DONE]\n\n";

HttpResponse Saying(const std::string& text) {
  const Json choice = {{"message", {{"content", text}}}};
  return {200,
          {{"content-type", "application/json"}},
          Dump({{"choices", Json::array({choice})}, {"usage", {{"prompt_tokens", 9}}}})};
}

std::string ProblemOf(const Traffic& traffic) {
  try {
    if (traffic.problem) std::rethrow_exception(traffic.problem);
  } catch (const std::exception& problem) {
    return problem.what();
  }
  return "";
}

class Relaying : public testing::Test {
 protected:
  void Provide(const HttpServer::Handler& handler) {
    provider_ = std::make_unique<HttpServer>(
        0, [this, handler](const HttpRequest& request, Responder& responder) {
          std::unique_lock lock(mutex_);
          requests_.push_back(request);
          lock.unlock();
          handler(request, responder);
        });
    const std::string origin = "http://127.0.0.1:" + std::to_string(provider_->port());
    ::setenv("OPENAI_BASE_URL", (origin + "/v1").c_str(), 1);
    ::setenv("ANTHROPIC_BASE_URL", origin.c_str(), 1);
    ::setenv("OPENAI_API_KEY", kOpenAiKey, 1);
    ::setenv("ANTHROPIC_API_KEY", "sk-ant-0123456789", 1);
  }
  void ProvideEcho() {
    Provide([](const HttpRequest& request, Responder& responder) {
      responder.Send(Saying(request.body));
    });
  }

  std::vector<HttpRequest> Requests() {
    const std::lock_guard lock(mutex_);
    return requests_;
  }

  HttpResponse Post(const std::string& url, const std::string& body = "{}") {
    return client_.Send({.url = url,
                         .headers = {{"authorization", "Bearer dummy"}, {"x-title", "ours"}},
                         .body = body});
  }

  std::mutex mutex_;
  std::vector<HttpRequest> requests_;
  std::unique_ptr<HttpServer> provider_;
  Gateway gateway_;
  HttpClient client_;
};

TEST_F(Relaying, PassesBytesThroughWithEachProvidersOwnKey) {
  ProvideEcho();
  Gateway::Window window(gateway_, {});
  const std::string body = R"({ "n" : 1.50, "text": "é" })";
  EXPECT_EQ(Post(window.address() + kChat, body).body, Saying(body).body);
  Post(window.address() + "/anthropic/messages?beta=true");

  std::vector<HttpRequest> sent = Requests();
  ASSERT_EQ(sent.size(), 2);
  EXPECT_EQ(sent[0].url, "/v1/chat/completions");
  EXPECT_EQ(sent[0].headers["authorization"], std::string("Bearer ") + kOpenAiKey);
  EXPECT_EQ(sent[0].headers["x-title"], "ours");
  EXPECT_EQ(sent[1].url, "/v1/messages?beta=true");
  EXPECT_THAT(
      testing::PrintToString(sent[1].headers),
      testing::AllOf(HasSubstr("sk-ant"), Not(HasSubstr(kOpenAiKey)), Not(HasSubstr("dummy"))));
}

TEST_F(Relaying, SendsAKeyWhereAFrameworksVariableSays) {
  ProvideEcho();
  Gateway::Window window(gateway_, {});
  const std::string origin = "http://127.0.0.1:" + std::to_string(provider_->port());
  ::setenv("OPENAI_API_BASE", (origin + "/proxy").c_str(), 1);
  EXPECT_THAT(Post(window.address() + kChat).body, HasSubstr("name different addresses"));
  ::setenv("OPENAI_BASE_URL", (origin + "/proxy/").c_str(), 1);
  Post(window.address() + kChat);
  ::unsetenv("OPENAI_API_BASE");
  ASSERT_EQ(Requests().size(), 1);
  EXPECT_EQ(Requests()[0].url, "/proxy/chat/completions");
}

TEST_F(Relaying, ACallThatTheAgentGaveUpOnIsKeptApart) {
  std::promise<void> arrived;
  std::promise<void> retried;
  std::atomic<int> calls = 0;
  Provide([&](const HttpRequest& /*request*/, Responder& responder) {
    if (++calls == 1) {
      arrived.set_value();
      retried.get_future().wait();
    }
    responder.Send(Saying("Yes."));
  });
  Gateway::Window window(gateway_, {});
  EXPECT_THROW(
      client_.Send(
          {.url = window.address() + kChat, .body = "{}", .timeout = std::chrono::seconds(2)}),
      HttpError);
  arrived.get_future().wait();
  Post(window.address() + kChat);
  retried.set_value();
  const Traffic traffic = window.Finish();
  EXPECT_EQ(traffic.exchanges.size(), 1);
  EXPECT_EQ(traffic.abandoned.size(), 1);
}

TEST_F(Relaying, TellsTheCapWhenUsageIsUnknown) {
  Provide([](const HttpRequest& /*request*/, Responder& responder) {
    responder.Send({.status = 200, .body = R"({"choices": [{"message": {"content": "Yes."}}]})"});
  });
  Gateway::Window window(gateway_, {.cap = [](const std::optional<Usage>& paid) {
                           return paid ? std::nullopt : std::optional<std::string>("unknown");
                         }});
  EXPECT_EQ(Post(window.address() + kChat).status, 200);
  EXPECT_EQ(Post(window.address() + kChat).status, 400);
}

TEST_F(Relaying, ServesOnlyAnOpenWindowAndKnownCalls) {
  ProvideEcho();
  const std::string closed = Gateway::Window(gateway_, {}).address();
  Gateway::Window window(gateway_, {});
  EXPECT_EQ(Post(closed + kChat).status, 403);
  EXPECT_EQ(Post(closed.substr(0, closed.rfind('/')) + kChat).status, 403);
  for (const char* path :
       {"/openai/v1/files", "/other/v1/responses", "/bedrock/model/claude/invoke"}) {
    EXPECT_EQ(Post(window.address() + path).status, 400) << path;
  }
  EXPECT_EQ(Post(window.address() + kChat, "not JSON").status, 400);
  EXPECT_THAT(Requests(), testing::IsEmpty());
  EXPECT_THAT(ProblemOf(window.Finish()),
              HasSubstr("cannot meter the agent's call POST openai/v1/files"));
}

TEST_F(Relaying, SaysWhyItDroppedACall) {
  Gateway::Window window(gateway_, {});
  client_.Send({.url = window.address() + kChat, .headers = {{"content-length", "100000000"}}});
  EXPECT_EQ(ProblemOf(window.Finish()), "the gateway dropped a call: it was over 64 MB");
}

TEST_F(Relaying, PassesOnEachEventBeforeTheNextIsSentAndMetersTheStream) {
  std::promise<void> arrived;
  std::atomic<bool> was_in_time = false;
  Provide([&](const HttpRequest& /*request*/, Responder& responder) {
    responder.BeginStream(200, {{"content-type", "text/event-stream"}});
    responder.Stream(kFirstEvent);
    was_in_time =
        arrived.get_future().wait_for(std::chrono::seconds(30)) == std::future_status::ready;
    responder.Stream(std::string(kUsageEvent) + kLastEvent);
    responder.EndStream();
  });
  Gateway::Window window(gateway_, {});
  const HttpResponse response = client_.Send({.url = window.address() + kChat,
                                              .body = R"({"stream": true})",
                                              .on_data = [&](const HttpResponse& so_far) {
                                                if (so_far.body == kFirstEvent) arrived.set_value();
                                                return true;
                                              }});
  EXPECT_TRUE(was_in_time);
  EXPECT_EQ(response.body, std::string(kFirstEvent) + kLastEvent);
  EXPECT_THAT(Requests().at(0).body, HasSubstr(R"("include_usage":true)"));
  EXPECT_EQ(ReadReply(window.Finish().exchanges.at(0))->usage, (Usage{9, 2}));
}

TEST_F(Relaying, ACutStreamIsAnOutage) {
  Provide([](const HttpRequest& /*request*/, Responder& responder) {
    responder.BeginStream(200, {{"content-type", "text/event-stream"}});
    responder.Stream(kFirstEvent);
  });
  Gateway::Window window(gateway_, {.record = [](const Exchange& /*new*/) {
                           ADD_FAILURE();
                           return 0;
                         }});
  EXPECT_THROW(Post(window.address() + kChat), HttpError);
  EXPECT_THAT(ProblemOf(window.Finish()), HasSubstr("cut short"));
}

TEST_F(Relaying, AGuardrailsBlockIsNeitherABadKeyNorAnOutage) {
  const std::string error = R"({"code": "misalignment_policy_violation", "message": "Stopped"})";
  const auto stream = [](const std::string& first, const std::string& last) {
    return HttpResponse{200,
                        {{"content-type", "text/event-stream"}},
                        "data: " + first + "\n\ndata: " + last + "\n\n"};
  };
  const std::string delta = R"({"type": "response.output_text.delta", "delta": "So"})";
  struct Row {
    std::string path;
    HttpResponse response;
    std::string text;
  };
  for (const Row& row : std::vector<Row>{
           {kChat, {403, {}, R"({"error": )" + error + "}"}, ""},
           {kChat,
            stream(R"({"choices": [{"delta": {"content": "So"}}]})", R"({"error": )" + error + "}"),
            "So"},
           {"/openai/v1/responses",
            stream(delta, R"({"type": "response.failed", "response": {"error": )" + error + "}}"),
            "So"},
           {"/openai/v1/responses", stream(delta, R"({"type": "error", "code": "bio_policy"})"),
            "So"},
           {"/anthropic/messages",
            stream(R"({"index": 0, "delta": {"text": "So"}})",
                   R"({"error": {"message": "Output blocked by content filtering policy"}})"),
            "So"}}) {
    Provide([row](const HttpRequest& /*request*/, Responder& responder) {
      responder.Send(row.response);
    });
    Gateway::Window window(gateway_, {});
    EXPECT_EQ(Post(window.address() + row.path).status, row.response.status);
    const Traffic traffic = window.Finish();
    ASSERT_EQ(ProblemOf(traffic), "") << row.response.body;
    const ModelReply reply = ReadReply(traffic.exchanges.at(0)).value();
    EXPECT_TRUE(model::WasBlocked(reply)) << row.response.body;
    EXPECT_EQ(reply.message.text, row.text);
  }
}

TEST_F(Relaying, AnOutageCountsOnlyIfNoRetrySucceeds) {
  std::atomic<int> calls = 0;
  Provide([&](const HttpRequest& /*request*/, Responder& responder) {
    responder.Send(++calls % 2 == 1 ? HttpResponse{429, {{"retry-after", "3"}}, "slow down"}
                                    : Saying("Yes."));
  });
  Gateway::Window retried(gateway_, {});
  EXPECT_EQ(Post(retried.address() + kChat).Header("retry-after"), "3");
  Post(retried.address() + kChat);
  const Traffic traffic = retried.Finish();
  EXPECT_EQ(ProblemOf(traffic), "");
  EXPECT_EQ(traffic.exchanges.size(), 1);

  Gateway::Window given_up(gateway_, {});
  Post(given_up.address() + kChat);
  EXPECT_THAT(ProblemOf(given_up.Finish()), HasSubstr("HTTP 429"));
}

TEST_F(Relaying, AKeyThatTheProviderEchoesGoesNoFurther) {
  Provide([](const HttpRequest& /*request*/, Responder& responder) {
    responder.Send(Saying(kOpenAiKey));
  });
  Gateway::Window window(gateway_, {});
  EXPECT_THAT(Post(window.address() + kChat).body, Not(HasSubstr(kOpenAiKey)));
  EXPECT_THAT(Dump(ToJson(window.Finish().exchanges.at(0))), Not(HasSubstr(kOpenAiKey)));
}

TEST_F(Relaying, RecordsAndReplaysParallelCallsOfParallelTurns) {
  ProvideEcho();
  const test::ScratchFolder folder;
  constexpr int kTurns = 3;
  constexpr int kCalls = 8;
  const auto run_turn = [&](Recording* recording, int repeat) {
    const TurnKey key{.scenario = "s", .arm = "a", .repeat = repeat};
    Gateway::Window window(gateway_, recording->TermsFor(key));
    std::vector<std::future<void>> calls;
    for (int call = 0; call < kCalls; ++call) {
      calls.push_back(std::async(std::launch::async, [&, call] {
        const std::string body = Dump({{"turn", repeat}, {"call", call}});
        EXPECT_EQ(Post(window.address() + kChat, body).body, Saying(body).body);
      }));
    }
    calls.clear();
    const Traffic traffic = window.Finish();
    EXPECT_EQ(ProblemOf(traffic), "");
    recording->KeepOnly(key, traffic.exchanges);
  };
  const auto run_all = [&](const std::unique_ptr<Recording>& recording) {
    std::vector<std::future<void>> turns;
    for (int turn = 0; turn < kTurns; ++turn)
      turns.push_back(std::async(std::launch::async, run_turn, recording.get(), turn));
  };
  run_all(Recording::Record(folder.path(), [](const TurnKey& /*key*/) { return "suite"; }));
  run_all(Recording::Replay(folder.path()));
  EXPECT_EQ(Requests().size(), kTurns * kCalls);
}

}  // namespace
}  // namespace gtest_ctx::gateway
