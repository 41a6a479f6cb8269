// A TCP port that only this machine can reach.
#ifndef GTEST_CTX_BASE_LOOPBACK_LISTENER_H_
#define GTEST_CTX_BASE_LOOPBACK_LISTENER_H_

#include "base/descriptor.h"

namespace gtest_ctx {

class LoopbackListener {
 public:
  // A `port` of 0 is any free one. Throws Outage.
  explicit LoopbackListener(int port = 0);

  int port() const { return port_; }

  // Waits for a connection, whose writes are then sent at once. `flags` are those of accept4.
  // Throws Outage, as after Shut.
  Descriptor Accept(int flags = 0) const;
  // May be called from another thread.
  void Shut() const;

 private:
  Descriptor socket_;
  int port_ = 0;
};

// So that a write to a closed socket raises no SIGPIPE. Threads that this one starts inherit it.
void BlockSignalsOnThisThread();

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_LOOPBACK_LISTENER_H_
