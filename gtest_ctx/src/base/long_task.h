#ifndef GTEST_CTX_BASE_LONG_TASK_H_
#define GTEST_CTX_BASE_LONG_TASK_H_

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace gtest_ctx {

// Says on standard error, now and then, that some work is still going on. Work that ends within a
// few seconds says nothing.
class LongTask {
 public:
  explicit LongTask(std::string doing);  // "loading the database"
  ~LongTask();
  LongTask(const LongTask&) = delete;
  LongTask& operator=(const LongTask&) = delete;

 private:
  void Report(const std::string& doing);

  std::mutex mutex_;
  std::condition_variable ended_;
  bool has_ended_ = false;
  std::thread reporter_;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_LONG_TASK_H_
