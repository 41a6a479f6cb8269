#ifndef GTEST_CTX_DB_DUCKDB_WATCHDOG_H_
#define GTEST_CTX_DB_DUCKDB_WATCHDOG_H_

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/process.h"
#include "db/duckdb/connection.h"

namespace gtest_ctx::db::duckdb {

// While it lives, interrupts whatever the connection runs past the deadline, or after Ctrl-C.
class Watchdog {
 public:
  Watchdog(const Connection& connection, Deadline deadline);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  void MoveTo(Deadline deadline) { deadline_ = deadline; }
  bool has_fired() const { return has_fired_; }

 private:
  void Watch(Handle connection);

  std::atomic<Deadline> deadline_;
  std::atomic<bool> has_fired_ = false;
  std::mutex mutex_;
  std::condition_variable ended_;
  bool has_ended_ = false;
  std::thread thread_;
};

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_WATCHDOG_H_
