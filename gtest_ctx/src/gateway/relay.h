// Answers the model calls of one run of an agent, from what is known or from the provider.
#ifndef GTEST_CTX_GATEWAY_RELAY_H_
#define GTEST_CTX_GATEWAY_RELAY_H_

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/secrets.h"
#include "gateway/exchange.h"
#include "gateway/http_server.h"
#include "gateway/playback.h"
#include "gateway/upstream.h"

namespace gtest_ctx::gateway {

// Why no more may be spent, given what this run of the agent has paid for, if that is known.
using SpendingCap = std::function<std::optional<std::string>(const std::optional<Usage>& paid)>;

struct Terms {
  // What to do with a request that `known` does not have.
  enum class OnMiss { kCallProvider, kRefuse, kGiveNearest };

  std::vector<Exchange> known = {};
  OnMiss on_miss = OnMiss::kCallProvider;
  std::function<int(const Exchange&)> record = {};  // Takes a new one, and returns its number.
  SpendingCap cap = {};
  std::string database_url = {};  // Differs from run to run, so it is left out of exchanges.
  std::chrono::milliseconds timeout = std::chrono::minutes(10);  // For each call.
};

struct Traffic {
  std::vector<Exchange> exchanges = {};  // In order of arrival. A retry replaces what it retries.
  std::vector<Exchange> abandoned = {};  // Billed, but the agent gave up waiting and tried again.
  std::int64_t unused_calls = 0;         // Of those that were known.
  // Why a call got no usable reply, by no fault of the agent's: an Outage or BadInput.
  std::exception_ptr problem = {};
};

// Thread-safe.
class Relay {
 public:
  // `own_port` is the gateway's. The client must outlive it.
  Relay(Terms terms, HttpClient& client, int own_port);

  // `path` starts after the gateway's address.
  void Serve(std::string_view path, const HttpRequest& request, Responder& responder);

  // Waits for the calls under way, since they are billed. Later ones are refused.
  Traffic Finish();

 private:
  struct Call {
    Exchange exchange;
    Json body = {};  // Moved into `exchange` late, so as not to hold up the reply.
    std::exception_ptr problem = {};
    bool was_abandoned = false;
  };

  void Answer(std::string_view path, const HttpRequest& request, Call& call, Responder& responder);
  void StoreRequest(Call& call) const;
  bool FindKnownReply(Call& call);
  void CallProvider(UpstreamRequest upstream, bool hides_usage, Call& call, Responder& responder);
  void StoreResponse(const HttpResponse& response, const UpstreamRequest& upstream,
                     Exchange& exchange);
  std::string Redacted(std::string text) const;

  Terms terms_;
  HttpClient& client_;
  const int own_port_;
  const Secrets secrets_ = Secrets::Known();

  std::mutex mutex_;
  std::condition_variable call_ended_;
  Playback playback_;
  std::list<Call> calls_;  // Only its own thread uses one that is under way.
  int under_way_ = 0;
  bool is_finished_ = false;
  std::optional<Usage> paid_ = Usage{};
};

// An error of the gateway's own, which every SDK can read and none retries.
HttpResponse Refusal(int status, const std::string& message);

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_RELAY_H_
