// When to try a request again, by the rules of each provider's own SDK.
#ifndef GTEST_CTX_MODEL_RETRY_H_
#define GTEST_CTX_MODEL_RETRY_H_

#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "base/http.h"

namespace gtest_ctx::model {

enum class RetryRules { kOpenAi, kAnthropic, kAws };

bool ShouldRetry(const HttpResponse& response, RetryRules rules);

// The wait after attempt number `attempt` (from 0) when the server asked for none.
std::chrono::milliseconds Backoff(int attempt);

// The wait that the server asked for, or else Backoff. Nothing when it asked for too long a wait.
std::optional<std::chrono::milliseconds> RetryDelay(const HttpResponse& response, RetryRules rules,
                                                    int attempt);

// Holds back every thread's requests while a server is limiting their rate.
class Throttle {
 public:
  void HoldFor(std::chrono::milliseconds wait);
  // From now on, Wait throws `reason`.
  void Close(const LastingOutage& reason);
  // Returns once `own_wait` and every hold are over. Throws Outage when interrupted.
  void Wait(std::chrono::milliseconds own_wait);

 private:
  std::chrono::steady_clock::time_point HeldUntil();

  std::mutex mutex_;
  std::chrono::steady_clock::time_point held_until_;
  std::optional<LastingOutage> closed_because_;
};

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_RETRY_H_
