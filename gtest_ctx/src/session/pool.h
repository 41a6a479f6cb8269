// Worker threads that run numbered jobs in order, ahead of whoever waits for them.
#ifndef GTEST_CTX_SESSION_POOL_H_
#define GTEST_CTX_SESSION_POOL_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gtest_ctx::session {

// Starts jobs only so far beyond the last one waited for, which bounds both the results held in
// memory and what a run that stops early has paid for in vain.
class Pool {
 public:
  // `work` must not throw.
  Pool(std::size_t jobs, int threads, std::function<void(std::size_t job)> work);
  ~Pool();  // Waits for the jobs that have started, and drops the rest.

  // Whether the job has ended.
  bool WaitFor(std::size_t job, std::chrono::milliseconds patience);

  // Runs late work on the calling thread, in place of one of the workers.
  void RunNow(const std::function<void()>& work);

 private:
  void Work();
  bool MayStartNext() const;

  const std::function<void(std::size_t)> work_;
  const int width_;
  std::mutex mutex_;
  std::condition_variable may_start_;
  std::condition_variable ended_one_;
  std::vector<bool> ended_;
  std::size_t next_ = 0;
  std::size_t wanted_ = 0;
  int running_ = 0;
  int late_waiting_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_POOL_H_
