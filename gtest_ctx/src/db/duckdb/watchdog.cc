#include "db/duckdb/watchdog.h"

#include <chrono>

#include "base/interrupt.h"

namespace gtest_ctx::db::duckdb {

Watchdog::Watchdog(const Connection& connection, Deadline deadline)
    : deadline_(deadline), thread_(&Watchdog::Watch, this, connection.get()) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  ended_.notify_one();
  thread_.join();
}

// Keeps interrupting, since DuckDB forgets an interrupt as it starts each step of a statement.
void Watchdog::Watch(Handle connection) {
  std::unique_lock lock(mutex_);
  while (!ended_.wait_for(lock, std::chrono::milliseconds(20), [&] { return has_ended_; })) {
    if (!Interrupted() && std::chrono::steady_clock::now() < deadline_.load()) continue;
    has_fired_ = true;
    Library().interrupt(connection);
  }
}

}  // namespace gtest_ctx::db::duckdb
