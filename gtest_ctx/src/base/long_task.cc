#include "base/long_task.h"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <utility>

#include "base/text.h"

namespace gtest_ctx {

LongTask::LongTask(std::string doing)
    : reporter_([this, doing = std::move(doing)] { Report(doing); }) {}

LongTask::~LongTask() {
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  ended_.notify_one();
  reporter_.join();
}

void LongTask::Report(const std::string& doing) {
  constexpr std::chrono::seconds kFirst(5);
  constexpr std::chrono::seconds kThenEvery(15);
  const auto start = std::chrono::steady_clock::now();
  // On a terminal, the line may hold the count of turns.
  const char* const fresh_line = ::isatty(STDERR_FILENO) == 1 ? "\r\x1b[K" : "";
  std::unique_lock lock(mutex_);
  for (std::chrono::seconds taken = kFirst;
       !ended_.wait_until(lock, start + taken, [this] { return has_ended_; });
       taken += kThenEvery) {
    std::fprintf(stderr, "%s[ PROGRESS ] %s, %s s so far\n", fresh_line, doing.c_str(),
                 Grouped(taken.count()).c_str());
  }
}

}  // namespace gtest_ctx
