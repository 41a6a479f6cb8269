// Child processes that never outlive this one.
#ifndef GTEST_CTX_BASE_PROCESS_H_
#define GTEST_CTX_BASE_PROCESS_H_

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx {

using Deadline = std::chrono::steady_clock::time_point;
using Variables = std::map<std::string, std::string>;

inline Deadline After(std::chrono::milliseconds wait) {
  return std::chrono::steady_clock::now() + wait;
}

// This process's environment.
Variables InheritedVariables();

// The executable that `name` means on `search_path`, a list like PATH. Empty when there is none.
std::filesystem::path FindProgram(const std::string& name, const std::string& search_path);

struct Account {
  uid_t user = 0;
  gid_t group = 0;
};

struct ProcessSpec {
  // The program and its arguments; no shell reads them. A name without a slash is looked up on the
  // child's PATH, or else on ours. A relative path starts at `folder`.
  std::vector<std::string> command = {};
  Variables environment = InheritedVariables();  // All that the child gets.
  std::filesystem::path folder = {};             // Ours when empty.
  std::filesystem::path log = {};                // When set, takes both outputs in place of pipes.
  std::optional<Account> account = {};           // For root: who to run it as.
  // What it gets when this process dies. SIGKILL goes to its whole process group.
  int orphan_signal = SIGKILL;
  std::size_t max_output = std::size_t{64}
                           << 20;  // Unread bytes. A child that passes it is killed.
};

// A child in a session of its own, so the terminal's Ctrl-C does not reach it. Whatever is left of
// its process group is killed when it ends. Every wait also drains its outputs, so neither side
// can block the other. May be started on any thread, and used by one thread at a time.
class Process {
 public:
  // Throws BadInput when the program cannot be started, and Outage when the system refuses.
  explicit Process(const ProcessSpec& spec);
  ~Process();  // Stops it.
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // False when the child closed its input, the deadline passed or the run was interrupted.
  bool Write(std::string_view bytes, Deadline deadline);
  void CloseInput();

  // The next line of its output, without the line ending. Nothing at the deadline or the end.
  std::optional<std::string> ReadLine(Deadline deadline);
  bool output_ended() const;
  bool overflowed() const;  // Whether it was killed for passing `max_output`.
  // The output that has arrived and that ReadLine has not returned.
  std::string TakeOutput();
  // The last megabyte or so of its standard error.
  const std::string& errors() const;
  // The end of that, as lines to add to an error message. Empty when there is none.
  std::string ErrorTail() const;

  // The exit code, or 128 plus the signal that ended it. Nothing while it runs at the deadline.
  std::optional<int> Wait(Deadline deadline);
  // To the child alone. Does nothing once it has ended.
  void Signal(int signal);
  // Closes its input, then sends its group SIGTERM and then SIGKILL, waiting `grace` between.
  int Stop(std::chrono::milliseconds grace = std::chrono::seconds(2));

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ProcessResult {
  int exit_code = 0;  // As Process::Wait gives it.
  bool timed_out = false;
  bool overflowed = false;
  std::string output = {};
  std::string errors = {};

  bool ok() const { return exit_code == 0 && !timed_out && !overflowed; }
};

// Runs a child to its end, or stops it after `timeout`. Throws as Process does, and Outage when
// the run is interrupted.
ProcessResult RunProcess(const ProcessSpec& spec, std::string_view input = {},
                         std::chrono::milliseconds timeout = std::chrono::minutes(10));

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_PROCESS_H_
