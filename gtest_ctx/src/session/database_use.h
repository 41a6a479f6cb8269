// Which agents a run has shown to use the database that we give them. A turn of theirs with no read
// then needed none, and the search settles it.
#ifndef GTEST_CTX_SESSION_DATABASE_USE_H_
#define GTEST_CTX_SESSION_DATABASE_USE_H_

#include <mutex>
#include <set>
#include <string>

#include "gtest_ctx/turn.h"

namespace gtest_ctx::session {

// Thread-safe.
class DatabaseUse {
 public:
  static bool IsAwaitedBy(const Turn& turn);

  void Note(const Turn& turn);
  bool WasShownBy(const std::string& arm) const;
  // Returns whether that changed the turn.
  bool Settle(Turn& turn) const;

 private:
  mutable std::mutex mutex_;
  std::set<std::string> arms_;
};

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_DATABASE_USE_H_
