// A model server on loopback that counts and keeps its requests. Link PkgConfig::httplib.
//
//   FakeProvider server([](const FakeRequest& request) {
//     return request.Replies() == 0 ? FakeReply::Call("run_sql", R"({"sql": "SELECT 1"})")
//                                   : FakeReply::Say(request.LastText());
//   });
//   ... --model openai-chat:any --base-url server.base_url() ...
#ifndef GTEST_CTX_TESTS_SUPPORT_FAKE_PROVIDER_H_
#define GTEST_CTX_TESTS_SUPPORT_FAKE_PROVIDER_H_

#include <httplib.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::test {

struct FakeRequest {
  std::size_t index = 0;                            // In order of arrival, from 0.
  std::string target = {};                          // The path and query, as sent.
  std::map<std::string, std::string> headers = {};  // Names are in lower case.
  std::string text = {};
  Json body = {};
  int client_port = 0;  // The same for requests on one connection.

  // How many replies the conversation already holds.
  int Replies() const {
    int replies = 0;
    for (const Json& message : Member(body, "messages")) {
      if (TextMember(message, "role") == "assistant") ++replies;
    }
    return replies;
  }
  // The question, or the last tool's result.
  std::string LastText() const { return TextMember(body.at("messages").back(), "content"); }
  bool Offers(const std::string& tool) const {
    const Json& tools = Member(body, "tools");
    return std::any_of(tools.begin(), tools.end(), [&](const Json& each) {
      return TextMember(Member(each, "function"), "name") == tool;
    });
  }
};

struct FakeReply {
  int status = 200;
  std::string body = {};
  std::map<std::string, std::string> headers = {};

  // These three are Chat Completions.
  static FakeReply Choice(const Json& message, const std::string& finish_reason, int input = 100,
                          int output = 10) {
    const Json choice = {{"index", 0}, {"message", message}, {"finish_reason", finish_reason}};
    return {.body = Dump({{"choices", Json::array({choice})},
                          {"usage", {{"prompt_tokens", input}, {"completion_tokens", output}}}})};
  }
  static FakeReply Say(const std::string& text, int input = 100, int output = 10) {
    return Choice({{"role", "assistant"}, {"content", text}}, "stop", input, output);
  }
  static FakeReply Call(const std::string& tool, const std::string& arguments = "{}",
                        int input = 100, int output = 10) {
    const Json call = {{"id", "call_1"},
                       {"type", "function"},
                       {"function", {{"name", tool}, {"arguments", arguments}}}};
    return Choice(
        {{"role", "assistant"}, {"content", nullptr}, {"tool_calls", Json::array({call})}},
        "tool_calls", input, output);
  }
  // Asks for no wait before a retry.
  static FakeReply Error(int code, const std::string& message, const std::string& type = "error") {
    return {.status = code,
            .body = Dump({{"error", {{"message", message}, {"type", type}}}}),
            .headers = {{"retry-after-ms", "1"}}};
  }
};

// Destroy its clients first: stopping waits a few seconds for a connection that is still open.
class FakeProvider {
 public:
  // Called from several threads.
  using Handler = std::function<FakeReply(const FakeRequest&)>;

  // `connections` is how many it serves at once. For HTTPS, pass an httplib::SSLServer.
  explicit FakeProvider(
      Handler handler, std::size_t connections = 16,
      std::unique_ptr<httplib::Server> server = std::make_unique<httplib::Server>())
      : handler_(std::move(handler)), server_(std::move(server)) {
    server_->new_task_queue = [connections] { return new httplib::ThreadPool(connections); };
    server_->set_keep_alive_max_count(1'000'000);
    server_->set_tcp_nodelay(true);
    server_->Post(".*", [this](const auto& in, auto& out) { Serve(in, out); });
    port_ = server_->bind_to_any_port("127.0.0.1");
    thread_ = std::thread([this] { server_->listen_after_bind(); });
    while (!server_->is_running()) std::this_thread::yield();
  }

  // Gives the replies in order, and then the last for ever.
  explicit FakeProvider(const std::vector<FakeReply>& replies)
      : FakeProvider([replies](const FakeRequest& request) {
          return replies[std::min(request.index, replies.size() - 1)];
        }) {}

  ~FakeProvider() {
    server_->stop();
    thread_.join();
  }
  FakeProvider(const FakeProvider&) = delete;
  FakeProvider& operator=(const FakeProvider&) = delete;

  int port() const { return port_; }
  std::string origin() const {
    const bool secure = dynamic_cast<const httplib::SSLServer*>(server_.get()) != nullptr;
    return (secure ? "https://127.0.0.1:" : "http://127.0.0.1:") + std::to_string(port_);
  }
  std::string base_url() const { return origin() + "/v1"; }

  std::size_t count() const {
    const std::lock_guard lock(mutex_);
    return requests_.size();
  }
  std::vector<FakeRequest> requests() const {
    const std::lock_guard lock(mutex_);
    return requests_;
  }

 private:
  void Serve(const httplib::Request& in, httplib::Response& out) {
    FakeRequest request{.target = in.target,
                        .text = in.body,
                        .body = ParseJson(in.body).value_or(Json()),
                        .client_port = in.remote_port};
    for (const auto& [name, value] : in.headers) request.headers[AsciiLower(name)] = value;
    {
      const std::lock_guard lock(mutex_);
      request.index = requests_.size();
      requests_.push_back(request);
    }
    const FakeReply reply = handler_(request);
    out.status = reply.status;
    for (const auto& [name, value] : reply.headers) out.set_header(name, value);
    // With a charset, the server does not spend time compressing the body.
    out.set_content(reply.body, "application/json; charset=utf-8");
  }

  const Handler handler_;
  mutable std::mutex mutex_;
  std::vector<FakeRequest> requests_;
  const std::unique_ptr<httplib::Server> server_;
  int port_ = 0;
  std::thread thread_;
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUPPORT_FAKE_PROVIDER_H_
