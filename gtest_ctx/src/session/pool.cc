#include "session/pool.h"

#include <algorithm>

namespace gtest_ctx::session {
namespace {

// Enough that one slow turn does not leave the other workers idle.
constexpr std::size_t kJobsAheadPerThread = 16;

}  // namespace

Pool::Pool(std::size_t jobs, int threads, std::function<void(std::size_t)> work)
    : work_(std::move(work)), width_(threads), ended_(jobs) {
  for (std::size_t i = 0; i < std::min(jobs, static_cast<std::size_t>(threads)); ++i) {
    threads_.emplace_back([this] { Work(); });
  }
}

Pool::~Pool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  may_start_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

bool Pool::MayStartNext() const {
  const std::size_t horizon = wanted_ + kJobsAheadPerThread * static_cast<std::size_t>(width_);
  return next_ < std::min(horizon, ended_.size()) && running_ + late_waiting_ < width_;
}

void Pool::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    may_start_.wait(lock, [this] { return closing_ || MayStartNext(); });
    if (closing_) return;
    const std::size_t job = next_++;
    ++running_;
    if (MayStartNext()) may_start_.notify_one();
    lock.unlock();
    work_(job);
    lock.lock();
    --running_;
    ended_[job] = true;
    if (job <= wanted_ || late_waiting_ > 0) ended_one_.notify_all();
  }
}

bool Pool::WaitFor(std::size_t job, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  wanted_ = std::max(wanted_, job);
  if (MayStartNext()) may_start_.notify_one();
  return ended_one_.wait_for(lock, patience, [&]() -> bool { return ended_[job]; });
}

void Pool::RunNow(const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  ++late_waiting_;
  ended_one_.wait(lock, [this] { return running_ < width_; });
  lock.unlock();
  work();
  lock.lock();
  --late_waiting_;
  may_start_.notify_one();
}

}  // namespace gtest_ctx::session
