#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <utility>
#include <vector>

#include "base/access_token.h"
#include "base/loopback_listener.h"
#include "base/secrets.h"
#include "base/text.h"
#include "mcp/protocol.h"
#include "mcp/transport.h"

namespace gtest_ctx::mcp {
namespace {

// Reads server-sent events out of a body as it grows.
class EventReader {
 public:
  // The data of each event that has ended since the last call.
  std::vector<std::string> Read(std::string_view body) {
    std::vector<std::string> events;
    for (; read_ < body.size(); ++read_) {
      const char next = body[read_];
      if (next == '\n' && read_ > 0 && body[read_ - 1] == '\r') continue;
      if (next != '\r' && next != '\n') {
        line_ += next;
        continue;
      }
      if (line_.starts_with("data:")) data_ += line_.substr(5) + '\n';
      if (line_.empty()) events.push_back(std::exchange(data_, {}));
      line_.clear();
    }
    return events;
  }

 private:
  std::size_t read_ = 0;
  std::string line_;
  std::string data_;
};

class HttpTransport final : public Transport {
 public:
  HttpTransport(std::string url, HttpHeaders headers)
      : url_(std::move(url)), headers_(std::move(headers)) {}

  ~HttpTransport() override {
    if (!session_.contains(kSessionHeader)) return;
    try {
      HttpRequest request = MakeRequest({}, After(std::chrono::seconds(2)));
      request.method = "DELETE";
      client_.Send(request);
    } catch (const Outage&) {  // NOLINT(bugprone-empty-catch): the session will expire.
    }
  }

  std::optional<Json> Send(const Json& message, const HttpHeaders& headers,
                           Deadline deadline) override {
    HttpRequest request = MakeRequest(headers, deadline);
    request.body = Dump(message);
    std::optional<Json> streamed;
    EventReader events;
    request.on_data = [&](const HttpResponse& so_far) {
      if (!AsciiLower(so_far.Header("content-type")).starts_with("text/event-stream")) return true;
      KeepSession(message, so_far);
      for (const std::string& event : events.Read(so_far.body)) {
        const Json received = ParseJson(event).value_or(Json());
        if (IsResponseTo(message, received)) streamed = received;
        if (IsRequest(received)) Send(AnswerServer(received), {}, deadline);
      }
      return !streamed;
    };
    try {
      const HttpResponse response = client_.Send(request);
      KeepSession(message, response);
      Json reply = streamed ? *std::move(streamed) : ReplyIn(response, message);
      const std::string agreed = TextMember(Member(reply, "result"), "protocolVersion");
      if (IsInitialize(message) && !agreed.empty()) session_["mcp-protocol-version"] = agreed;
      return reply;
    } catch (const HttpError& error) {
      if (error.kind() == HttpError::Kind::kTimedOut) return std::nullopt;
      throw HttpError(error.kind(), fmt::format("gave no answer at {}: {}", Shown(), error.what()));
    }
  }

 private:
  static constexpr const char* kSessionHeader = "mcp-session-id";

  static bool IsInitialize(const Json& message) {
    return TextMember(message, "method") == "initialize";
  }

  std::string Shown() const { return ParseUrl(url_).value_or(Url{}).Shown(); }

  HttpRequest MakeRequest(HttpHeaders headers, Deadline deadline) const {
    using std::chrono::milliseconds;
    headers.insert(
        {{"content-type", "application/json"}, {"accept", "application/json, text/event-stream"}});
    headers.insert(session_.begin(), session_.end());
    headers.insert(headers_.begin(), headers_.end());
    const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    return {.url = url_, .headers = std::move(headers), .timeout = std::max(left, milliseconds(1))};
  }

  void KeepSession(const Json& message, const HttpResponse& response) {
    const std::string id = response.Header(kSessionHeader);
    if (IsInitialize(message) && !id.empty()) session_[kSessionHeader] = id;
  }

  Json ReplyIn(const HttpResponse& response, const Json& message) {
    if (response.status == 401 || response.status == 403) {
      throw LastingOutage(fmt::format("refused the request to {} with HTTP {}. Check its 'headers'",
                                      Shown(), response.status));
    }
    if (response.status == 404 && session_.contains(kSessionHeader)) {
      session_.clear();
      throw SessionExpired("ended the session");
    }
    if (!IsRequest(message) && response.status / 100 == 2) return {};
    Json reply = ParseJson(response.body).value_or(Json());
    if (IsRequest(message) && IsResponseTo(message, reply)) return reply;
    throw Outage(fmt::format("answered at {} with HTTP {} and no response of the protocol: '{}'",
                             Shown(), response.status, ScrubbedExcerpt(response.body)));
  }

  const std::string url_;
  const HttpHeaders headers_;
  HttpHeaders session_;  // What the handshake settled.
  HttpClient client_;
};

class StartedHttpTransport final : public Transport {
 public:
  StartedHttpTransport(std::string url, HttpHeaders headers, const ProcessSpec& server)
      : process_(server), http_(std::move(url), std::move(headers)) {}
  // An HTTP server does not notice its input closing, which is how Process first asks it to stop.
  ~StartedHttpTransport() override { process_.Signal(SIGTERM); }

  std::optional<Json> Send(const Json& message, const HttpHeaders& headers,
                           Deadline deadline) override {
    while (std::chrono::steady_clock::now() < deadline) {
      try {
        std::optional<Json> reply = SendAndDrain(message, headers, deadline);
        listening_ = true;
        return reply;
      } catch (const HttpError& error) {
        if (const std::optional<int> code = process_.Wait(After(std::chrono::milliseconds(50)))) {
          throw Outage(fmt::format("exited with code {}", *code));
        }
        if (listening_ || error.kind() != HttpError::Kind::kUnreachable) throw;
      }
    }
    return std::nullopt;
  }

  std::string ErrorTail() const override { return process_.ErrorTail(); }

 private:
  // A server whose log nobody reads would block on it.
  std::optional<Json> SendAndDrain(const Json& message, const HttpHeaders& headers,
                                   Deadline deadline) {
    auto reply =
        std::async(std::launch::async, [&] { return http_.Send(message, headers, deadline); });
    do {
      process_.Wait(After({}));
      process_.TakeOutput();
    } while (reply.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready);
    return reply.get();
  }

  Process process_;
  HttpTransport http_;
  bool listening_ = false;
};

}  // namespace

std::unique_ptr<Transport> OverHttp(std::string url, HttpHeaders headers,
                                    const std::optional<ProcessSpec>& server) {
  if (!server) return std::make_unique<HttpTransport>(std::move(url), std::move(headers));
  // The server may be `gtest-ctx mcp`, whose token we could not otherwise know.
  ProcessSpec started = *server;
  std::string& token = started.environment[kTokenVariable];
  if (token.empty()) token = RandomToken();
  headers.emplace(kTokenHeader, token);
  return std::make_unique<StartedHttpTransport>(std::move(url), std::move(headers), started);
}

int FreePort() { return LoopbackListener().port(); }

}  // namespace gtest_ctx::mcp
