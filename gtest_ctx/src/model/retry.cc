#include "model/retry.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <random>
#include <string>
#include <thread>

#include "base/interrupt.h"
#include "model/server_error.h"

namespace gtest_ctx::model {
namespace {

std::optional<double> ParseDecimal(const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<double> RequestedSeconds(const HttpResponse& response) {
  if (const auto milliseconds = ParseDecimal(response.Header("retry-after-ms"))) {
    return *milliseconds / 1000;
  }
  const std::string after = response.Header("retry-after");
  if (const auto seconds = ParseDecimal(after)) return seconds;
  const auto date = ParseHttpDate(after);
  if (!date) return ReadServerError(response).wait_seconds;
  using Seconds = std::chrono::duration<double>;
  return (Seconds(date->time_since_epoch()) - std::chrono::system_clock::now().time_since_epoch())
      .count();
}

std::chrono::milliseconds FromSeconds(double seconds) {
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

}  // namespace

bool ShouldRetry(const HttpResponse& response, RetryRules rules) {
  const int status = response.status;
  if (rules == RetryRules::kAws) {
    return status == 429 || status == 500 || (status >= 502 && status <= 504) ||
           response.Header("x-amzn-errortype").starts_with("Throttling");
  }
  const std::string advice = response.Header("x-should-retry");
  if (advice == "true" || advice == "false") return advice == "true";
  return status == 408 || status == 409 || status == 429 || status >= 500;
}

std::chrono::milliseconds Backoff(int attempt) {
  thread_local std::minstd_rand random(std::random_device{}());
  const double jitter = std::uniform_real_distribution(0.75, 1.0)(random);
  return FromSeconds(std::min(std::ldexp(0.5, attempt), 8.0) * jitter);
}

std::optional<std::chrono::milliseconds> RetryDelay(const HttpResponse& response, RetryRules rules,
                                                    int attempt) {
  // Anthropic's SDK would wait for any time. An hour keeps a wild header from hanging a run.
  const double longest = rules == RetryRules::kAnthropic ? 3600 : 120;
  const std::optional<double> seconds = RequestedSeconds(response);
  if (!seconds || !std::isfinite(*seconds) || *seconds < 0) return Backoff(attempt);
  return *seconds <= longest ? std::optional(FromSeconds(*seconds)) : std::nullopt;
}

void Throttle::HoldFor(std::chrono::milliseconds wait) {
  const std::lock_guard lock(mutex_);
  held_until_ = std::max(held_until_, std::chrono::steady_clock::now() + wait);
}

void Throttle::Close(const LastingOutage& reason) {
  const std::lock_guard lock(mutex_);
  closed_because_ = reason;
}

void Throttle::Wait(std::chrono::milliseconds own_wait) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration kPollInterval = std::chrono::milliseconds(50);
  const Clock::time_point own_end = Clock::now() + own_wait;
  while (!Interrupted()) {
    const Clock::duration left = std::max(own_end, HeldUntil()) - Clock::now();
    if (left <= Clock::duration::zero()) return;
    std::this_thread::sleep_for(std::min(left, kPollInterval));
  }
  throw Outage("interrupted");
}

std::chrono::steady_clock::time_point Throttle::HeldUntil() {
  const std::lock_guard lock(mutex_);
  if (closed_because_) throw LastingOutage(*closed_because_);
  return held_until_;
}

}  // namespace gtest_ctx::model
