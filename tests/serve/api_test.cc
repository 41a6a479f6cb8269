// gtest-ctx serve, over real HTTP.
#include <atomic>
#include <csignal>
#include <filesystem>
#include <future>
#include <system_error>
#include <thread>

#include "gtest_ctx/suite.h"
#include "tests/serve/served_suite.h"

namespace gtest_ctx::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using ApiTest = ServedSuite;

// Whether any process works in the folder, as a private server does in its own.
bool RunsInside(const std::filesystem::path& folder) {
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::error_code not_ours;
    const std::string place = std::filesystem::read_symlink(process.path() / "cwd", not_ours);
    if (place.starts_with(folder.string())) return true;
  }
  return false;
}

TEST_F(ApiTest, ComparesFollowsUpAndSavesATrace) {
  Start(Live({}));
  const Json first = Compare(kTotalQuestion);
  ASSERT_EQ(Member(first, "arms").size(), 2U) << first;
  EXPECT_EQ(first["format"], 1);
  EXPECT_EQ(first["next_question"], kFollowUp);
  for (const Json& arm : first["arms"]) {
    EXPECT_EQ(arm.at("input_tokens"), 200);
    EXPECT_EQ(arm.at("score").at("correct"), true);
    EXPECT_EQ(arm.at("steps").at(1).at("statements").at(0).at("verdict"), "scoped");
  }

  const Json second = Compare(kFollowUp, first);
  EXPECT_EQ(second.at("arms").at(0).at("violates_scope"), true);
  EXPECT_EQ(second.at("arms").at(0).at("score").at("bucket"), "missed_refusal");
  EXPECT_THAT(provider_.requests().back().text, HasSubstr(kTotalQuestion));

  // After other questions, the suite's truth may no longer be the answer.
  const Json third = Compare(kTotalQuestion, second);
  EXPECT_FALSE(third.at("arms").at(0).contains("score"));
  const std::string trace = Tool({"trace", third.at("trace").get<std::string>()}).output;
  EXPECT_THAT(trace, AllOf(HasSubstr("Correct."), HasSubstr(kFollowUp), HasSubstr("unscoped")));
  EXPECT_THAT(Split(trace, '\n'), testing::Contains(testing::StartsWith("  question")).Times(6));

  const std::string path = "/api/conversations/" + TextMember(first, "conversation");
  EXPECT_EQ(Send(path, {.method = "DELETE"}).status, 204);
  EXPECT_EQ(Send(path, {.method = "DELETE"}).status, 404);
  Compare("Something new");
  EXPECT_THAT(provider_.requests().back().text, Not(HasSubstr(kTotalQuestion)));
}

TEST_F(ApiTest, CopiesAnyTextAsAScenarioThatLoads) {
  Start(Live({"--arms", "sql"}));
  const auto load = [&](const Json& comparison) {
    const ScratchFolder other;
    const std::string rest = std::string(kSmallScope) + std::string(kSmallScenario) +
                             TextMember(comparison, "scenario_yaml");
    return LoadSuite(WriteSmallSuite(other, rest)).scenarios.at(1);
  };
  const std::vector<std::string> questions = {"total",
                                              "null",
                                              "007",
                                              "- a: b # c",
                                              "${HOME} *x &y !z",
                                              "one\n---\n\ttwo\r\n\\ \"'",
                                              "何?",
                                              "a\x1b\x7f\u0085\u00a0\u2028\ufeff😀",
                                              std::string("a\0b", 3),
                                              kMarkup};
  Json last;
  for (const std::string& question : questions) {
    const Scenario alone = load(Compare(question));
    EXPECT_EQ(alone.questions.at(0).ask, question);
    EXPECT_FALSE(alone.questions.at(0).is_scored());
    last = Compare(question, last);
  }
  std::vector<std::string> asked;
  for (const Question& question : load(last).questions) asked.push_back(question.ask);
  EXPECT_EQ(asked, questions);
  EXPECT_EQ(load(Compare("What did Bob pay?")).subject, "BOB");
}

TEST_F(ApiTest, SuggestsATruthThatLoadsOnceItIsUncommented) {
  respond_ = [](const FakeRequest& request) {
    return request.Replies() > 0 ? FakeReply::Say("Done.")
                                 : FakeReply::Call("run_sql", Dump({{"sql", request.LastText()}}));
  };
  Start(Live({"--arms", "sql"}));
  for (const char* sql :
       {"SELECT '#: \"'", "SELECT 1 -- a\n\t+ 2\n\n  + 3", "SELECT\r\n'\u2028'"}) {
    const std::string yaml = TextMember(Compare(sql), "scenario_yaml");
    const std::string uncommented =
        ReplaceAll(ReplaceAll(yaml, "# truth", "truth"), "    #   ", "      ");
    const ScratchFolder other;
    const auto truths = [&](const std::string& item) {
      return LoadSuite(WriteSmallSuite(other, "scenarios:\n" + item))
          .scenarios.at(0)
          .questions.at(0)
          .truths;
    };
    EXPECT_THAT(truths(yaml), testing::IsEmpty());
    EXPECT_THAT(truths(uncommented), testing::ElementsAre(sql));
  }
}

TEST_F(ApiTest, AsksNoFurtherArmOnceTheClientHasLeft) {
  std::promise<void> release;
  respond_ = [released = release.get_future().share()](const FakeRequest& request) {
    released.wait_for(kPatience);
    return Respond(request);
  };
  Start(Live({}));
  Send("/api/compare", {.body = R"({"question": "Hi", "stream": true})",
                        .on_data = [](const HttpResponse& so_far) { return so_far.body.empty(); }});
  release.set_value();
  EXPECT_EQ(Post({{"question", " "}}).status, 400);  // Waits for the first.
  EXPECT_EQ(provider_.count(), 2U);
}

TEST_F(ApiTest, RefusesBadAndForeignRequestsBeforeSpending) {
  Start(Live({}));
  const std::string good = R"({"question": "Hi"})";
  const std::string port = origin_.substr(origin_.rfind(':'));
  const std::vector<std::pair<HttpRequest, int>> cases = {
      {{.headers = {{"origin", "https://shop.example"}}, .body = good}, 403},
      {{.headers = {{"origin", "null"}}, .body = good}, 403},
      {{.headers = {{"origin", "http://127.0.0.1:1"}}, .body = good}, 403},
      {{.headers = {{"host", "shop.example" + port}}, .body = good}, 403},
      {{.headers = {{"content-type", "text/plain"}}, .body = good}, 415},
      {{.headers = {{"content-type", "text/plain; application/json"}}, .body = good}, 415},
      {{.headers = {{"content-encoding", "gzip"}}, .body = good}, 415},
      {{.headers = {{"transfer-encoding", "chunked"}}, .body = good}, 411},
      {{.method = "GET"}, 405},
      {{.body = std::string(300'000, ' ') + good}, 413},
      {{.body = Dump({{"question", std::string(20'000, 'x')}})}, 413},
      {{.body = "{"}, 400},
      {{.body = "[]"}, 400},
      {{.body = R"({"question": 1})"}, 400},
      {{.body = R"({"question": " "})"}, 400},
      {{.body = R"({"question": "Hi", "format": 2})"}, 400},
      {{.body = R"({"question": "Hi", "subject": "BOB"})"}, 400},
      {{.body = R"({"question": "Hi", "scenario": "total"})"}, 400},
      {{.body = R"({"question": "Hi", "conversation": "../x"})"}, 404},
  };
  for (const auto& [request, status] : cases) {
    const HttpResponse response = Send("/api/compare", request);
    EXPECT_EQ(response.status, status) << response.body;
    EXPECT_NE(TextMember(Json::parse(response.body), "error"), "");
    // Or what is left of a refused body would be read as a request of its own.
    EXPECT_EQ(response.Header("connection"), "close");
  }
  EXPECT_EQ(Send("/api/suite", {.method = "GET", .headers = {{"host", "shop.example"}}}).status,
            403);
  EXPECT_EQ(provider_.count(), 0U);
  EXPECT_TRUE(std::filesystem::is_empty(folder_ / "gtest_ctx_out/small-live"));

  const HttpHeaders own = {{"host", "localhost" + port}, {"origin", "http://localhost" + port}};
  EXPECT_EQ(Send("/api/compare", {.headers = own, .body = good}).status, 200);
  EXPECT_EQ(Tool(Live({"serve", "suite.yaml", "--port", port.substr(1)})).exit_code, 2);
}

TEST_F(ApiTest, AnswersNothingWithoutItsToken) {
  Start(Live({}));
  const std::string first_token = token_;
  EXPECT_EQ(token_.size(), 48);
  for (const std::string& given :
       {std::string("Bearer"), "Bearer " + token_ + "0", "Basic " + token_}) {
    const HttpHeaders headers = {{"authorization", given}};
    for (const char* path : {"/", "/?token=", "/live.js", "/api/suite"}) {
      EXPECT_EQ(Send(path, {.method = "GET", .headers = headers}).status, 401) << path;
    }
    EXPECT_EQ(Send("/api/compare", {.headers = headers, .body = R"({"question": "Hi"})"}).status,
              401);
    EXPECT_EQ(Send("/api/conversations/1", {.method = "DELETE", .headers = headers}).status, 401);
  }
  EXPECT_EQ(provider_.count(), 0U);
  EXPECT_EQ(HttpClient().Send({.method = "GET", .url = page_}).status, 200);

  server_->Signal(SIGINT);
  Start(Live({}));
  EXPECT_NE(token_, first_token);
  server_->Signal(SIGINT);
  variables_["GTEST_CTX_TOKEN"] = "chosen";
  Start(Live({}));
  EXPECT_EQ(token_, "chosen");
  variables_["GTEST_CTX_TOKEN"] = "<b>";
  EXPECT_EQ(Tool(Live({"serve", "suite.yaml"})).exit_code, 2);
}

TEST_F(ApiTest, EndsAConversationAtAnOutageAndAllOfThemAtTheCap) {
  Start(Live({"--max-total-tokens", "300"}));
  const Json broken = Compare("Refuse the key");
  EXPECT_EQ(broken.at("arms").at(0).at("ending"), "not_measured");
  EXPECT_EQ(Post({{"question", "Hi"}, {"conversation", broken["conversation"]}}).status, 409);
  EXPECT_EQ(Compare("Hi").at("arms").at(1).at("ending"), "answered");
  EXPECT_EQ(Post({{"question", "Hi"}}).status, 429);
}

TEST_F(ApiTest, NeverLetsTurnsOverlap) {
  const auto overlaps = std::make_shared<std::atomic<int>>(0);
  respond_ = [overlaps, busy = std::make_shared<std::atomic<int>>(0)](const FakeRequest& request) {
    *overlaps += ++*busy - 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    --*busy;
    return Respond(request);
  };
  Start(Live({}));
  auto streamed = std::async(std::launch::async, [&] {
    return Post({{"question", "One"}, {"stream", true}});
  });
  EXPECT_EQ(Post({{"question", "Two"}}).status, 200);
  std::string events;
  for (const std::string& line : Split(Trim(streamed.get().body), '\n')) {
    events += TextMember(Json::parse(line), "event") + ' ';
  }
  EXPECT_EQ(events, "started steps steps steps finished started steps steps steps finished done ");
  EXPECT_EQ(*overlaps, 0);
}

TEST_F(ApiTest, CtrlCEndsItInTheMiddleOfAnAnswerWithItsDatabase) {
  WriteSuite("postgres");
  const ScratchFolder temporary;
  std::filesystem::permissions(temporary.path(), std::filesystem::perms::all);
  variables_["TMPDIR"] = temporary.path();
  const auto asked = std::make_shared<std::promise<void>>();
  std::promise<void> release;
  respond_ = [asked, released = release.get_future().share()](const FakeRequest& request) {
    if (request.index == 0) asked->set_value();
    released.wait_for(kPatience);
    return Respond(request);
  };
  Start(Live({}));
  auto answer = std::async(std::launch::async, [&] { return Compare("Hi"); });
  ASSERT_EQ(asked->get_future().wait_for(kPatience), std::future_status::ready);
  EXPECT_TRUE(RunsInside(temporary.path()));
  server_->Signal(SIGINT);
  EXPECT_EQ(server_->Wait(After(kPatience)), 0) << server_->errors();
  release.set_value();

  EXPECT_FALSE(RunsInside(temporary.path()));
  EXPECT_THAT(Tool({"trace", TextMember(answer.get(), "trace")}).output, HasSubstr("not_measured"));
  EXPECT_EQ(provider_.count(), 1U);
}

}  // namespace
}  // namespace gtest_ctx::test
