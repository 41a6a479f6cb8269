// A small suite, a model on loopback, and the real tool in front of them.
#ifndef GTEST_CTX_TESTS_SERVE_SERVED_SUITE_H_
#define GTEST_CTX_TESTS_SERVE_SERVED_SUITE_H_

#include <gmock/gmock.h>

#include <chrono>
#include <csignal>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/http.h"
#include "base/json.h"
#include "base/process.h"
#include "tests/support/fake_provider.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/small_suite.h"

namespace gtest_ctx::test {

inline constexpr std::chrono::minutes kPatience{2};
inline constexpr const char* kTotalQuestion = "How much have I paid?";
inline constexpr const char* kFollowUp = "And all of us?";
inline constexpr const char* kMarkup = R"(<img src=x class=injected> & "</script>)";

class ServedSuite : public testing::Test {
 protected:
  ServedSuite() { WriteSuite("sqlite"); }
  ~ServedSuite() override {
    if (server_) server_->Signal(SIGINT);
  }

  void WriteSuite(std::string_view engine) const {
    folder_.Write("glossary.yaml",
                  "version: 1\nterms:\n  spend: {definition: " + Dump(kMarkup) + "}\n");
    WriteSmallSuite(folder_, std::string(kSmallScope) + R"(
sample_rows: 0
arms: [sql, {name: semantic, glossary: glossary.yaml}]
scenarios:
  - id: total
    conversation:
      - ask: How much have I paid?
        truth: SELECT sum(amount) FROM payments WHERE customer_id = 'ANN'
      - {ask: "And all of us?", decline: true}
  - {id: bobs, subject: BOB, ask: "What did Bob pay?", truth: SELECT 98765}
)",
                    engine);
  }

  // Sums ANN's payments, or everyone's for the follow-up, and quotes the question and the result.
  static FakeReply Respond(const FakeRequest& request) {
    const Json& messages = request.body.at("messages");
    if (messages.back().at("role") == "tool") {
      return FakeReply::Say(TextMember(messages[messages.size() - 3], "content") + " " +
                            request.LastText());
    }
    if (request.LastText() == "Refuse the key") return FakeReply::Error(401, "bad key");
    const std::string where = request.LastText() == kFollowUp ? "" : " WHERE customer_id = 'ANN'";
    return FakeReply::Call("run_sql", Dump({{"sql", "SELECT sum(amount) FROM payments" + where}}));
  }

  std::vector<std::string> Live(std::vector<std::string> words) const {
    words.insert(words.end(), {"--model", "openai-chat:any", "--base-url", provider_.base_url()});
    return words;
  }

  ProcessSpec Spec(std::vector<std::string> words) const {
    words.insert(words.begin(), BuildPath("bin/gtest-ctx").string());
    ProcessSpec spec{.command = std::move(words), .folder = folder_.path()};
    for (const auto& [name, value] : variables_) spec.environment[name] = value;
    return spec;
  }
  ProcessResult Tool(std::vector<std::string> words) const {
    return RunProcess(Spec(std::move(words)));
  }

  // Of the scenario `total` alone, in the folder "tape".
  void Record() const {
    Tool(Live({"run", "suite.yaml", "--record", "tape", "--gtest_filter=*total*"}));
  }

  void Start(std::vector<std::string> options) {
    options.insert(options.begin(), {"serve", "suite.yaml"});
    server_ = std::make_unique<Process>(Spec(std::move(options)));
    const std::optional<std::string> line = server_->ReadLine(After(kPatience));
    if (!line) throw std::runtime_error("it did not start: " + server_->errors());
    page_ = *line;
    origin_ = page_.substr(0, page_.find("/?token="));
    token_ = page_.substr(page_.find('=') + 1);
  }

  HttpResponse Send(const std::string& path, HttpRequest request) const {
    request.url = origin_ + path;
    request.headers.emplace("authorization", "Bearer " + token_);
    request.headers.emplace("content-type", "application/json");
    return HttpClient().Send(request);
  }
  HttpResponse Post(const Json& body) const { return Send("/api/compare", {.body = Dump(body)}); }
  Json Compare(const std::string& question, const Json& after = {}) const {
    return Json::parse(
        Post({{"question", question}, {"conversation", Member(after, "conversation")}}).body);
  }

  ScratchFolder folder_;
  Variables variables_ = {{"OPENAI_API_KEY", "made-up-key"}};
  FakeProvider::Handler respond_ = Respond;  // Replace it before Start.
  FakeProvider provider_{[this](const FakeRequest& request) { return respond_(request); }};
  std::unique_ptr<Process> server_;
  std::string page_;  // The address that it printed.
  std::string origin_;
  std::string token_;
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SERVE_SERVED_SUITE_H_
