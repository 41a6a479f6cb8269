#include "base/interrupt.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace gtest_ctx {
namespace {

std::atomic<bool> was_interrupted = false;

// Leaves the signal alone where the caller or the program has made a choice, as nohup does.
void HandleIfDefault(int signal, const struct sigaction& action) {
  struct sigaction current = {};
  sigaction(signal, nullptr, &current);
  if (current.sa_handler == SIG_DFL) sigaction(signal, &action, nullptr);
}

}  // namespace

// A database driver that is written in Go needs SA_ONSTACK, since its threads have small stacks.
void CatchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { was_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART | SA_ONSTACK);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  action.sa_flags = SA_RESTART | SA_ONSTACK;  // A terminal that closes sends it twice.
  HandleIfDefault(SIGHUP, action);
}

void SurviveClosedOutput() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) {};  // Unlike SIG_IGN, this is not passed on to children.
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  HandleIfDefault(SIGPIPE, action);
  // Otherwise the next file opened would take a closed stream's number, and get its output.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

bool Interrupted() { return was_interrupted; }

}  // namespace gtest_ctx
