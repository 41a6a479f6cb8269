// What every provider does alike: sending, retrying, timing and explaining errors.
#ifndef GTEST_CTX_MODEL_TRANSPORT_H_
#define GTEST_CTX_MODEL_TRANSPORT_H_

#include <atomic>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "base/http.h"
#include "base/json.h"
#include "gtest_ctx/model.h"
#include "model/endpoint.h"
#include "model/retry.h"

namespace gtest_ctx::model {

// Thread-safe.
class Transport {
 public:
  // Nothing when the body is not in the provider's format.
  using Decoder = std::optional<ModelReply> (*)(const Json& body);

  Transport(Endpoint endpoint, const Options& options, Decoder decode);

  // Posts `body`, which encodes `request`. Throws Outage or LastingOutage, or BadInput when the
  // server refuses a setting or a tool.
  ModelReply Ask(const ModelRequest& request, std::string body);

  const Endpoint& endpoint() const { return endpoint_; }

 private:
  // An attempt that failed, where another might not.
  struct RetryableError {
    std::string problem;
    std::chrono::milliseconds wait;
    bool unreachable = false;
  };
  using Attempt = std::variant<ModelReply, RetryableError>;

  Attempt Try(HttpRequest& request, int attempt);
  Attempt Read(HttpResponse response, int attempt);
  Attempt ReadError(const HttpResponse& response, int attempt);
  RetryableError Explain(const HttpError& error, int attempt) const;
  [[noreturn]] void StopAll(const std::string& problem, ErrorCause cause = ErrorCause::kOther);
  std::string Quote(const std::string& servers_words) const;
  std::string WithServerAddress(std::string_view problem) const;

  const Endpoint endpoint_;
  const std::chrono::milliseconds timeout_;
  const int retries_;
  const Decoder decode_;
  HttpClient client_;
  Throttle throttle_;
  std::atomic<bool> ever_reached_ = false;
};

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_TRANSPORT_H_
