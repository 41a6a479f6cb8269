#include "base/interrupt.h"

#include <atomic>
#include <csignal>

namespace gtest_ctx {
namespace {

std::atomic<bool> was_interrupted = false;

}  // namespace

void CatchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { was_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool Interrupted() { return was_interrupted; }

}  // namespace gtest_ctx
