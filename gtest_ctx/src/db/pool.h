#ifndef GTEST_CTX_DB_POOL_H_
#define GTEST_CTX_DB_POOL_H_

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace gtest_ctx::db {

// Lends at most `limit` connections at a time, opening them as they are needed. Thread-safe.
template <typename Connection>
class Pool {
 public:
  class Lease {
   public:
    explicit Lease(Pool& pool) : pool_(pool), connection_(pool.Take()) {}
    ~Lease() { pool_.Return(std::move(connection_)); }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    // Opens one when the pool had none idle, or after Close.
    Connection& Get() {
      if (!connection_) connection_ = pool_.open_();
      return *connection_;
    }
    void Close() { connection_.reset(); }

   private:
    Pool& pool_;
    std::unique_ptr<Connection> connection_;
  };

  Pool(std::size_t limit, std::function<std::unique_ptr<Connection>()> open)
      : open_(std::move(open)), slots_(limit) {}

  void CloseIdle() {
    const std::lock_guard lock(mutex_);
    for (std::unique_ptr<Connection>& slot : slots_) slot.reset();
  }

 private:
  std::unique_ptr<Connection> Take() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return !slots_.empty(); });
    std::unique_ptr<Connection> connection = std::move(slots_.back());
    slots_.pop_back();
    return connection;
  }

  void Return(std::unique_ptr<Connection> connection) {
    const std::lock_guard lock(mutex_);
    const auto place = connection ? slots_.end() : slots_.begin();
    slots_.insert(place, std::move(connection));
    returned_.notify_one();
  }

  const std::function<std::unique_ptr<Connection>()> open_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> slots_;  // Not lent. Empty ones first.
};

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_POOL_H_
