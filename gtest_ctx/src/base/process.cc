#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "base/file.h"
#include "base/interrupt.h"
#include "base/secrets.h"
#include "base/spawn.h"
#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx {
namespace {

constexpr std::size_t kKeptErrorBytes = std::size_t{1} << 20;
constexpr std::chrono::milliseconds kInterruptTick(100);

// Like write, but a closed pipe raises no SIGPIPE.
ssize_t WriteWithoutSigpipe(int descriptor, std::string_view bytes) {
  sigset_t broken_pipe;
  sigset_t before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
  const int reason = errno;
  const timespec no_wait{};
  sigtimedwait(&broken_pipe, nullptr, &no_wait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = reason;
  return written;
}

// Appends what is ready, and closes the pipe at its end. Returns whether there was anything.
bool ReadReady(Descriptor& from, std::string& text) {
  if (!from) return false;
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(from.get(), buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) from.Close();
  return count > 0;
}

Descriptor NonBlocking(Descriptor descriptor) {
  ::fcntl(descriptor.get(), F_SETFL, O_NONBLOCK);
  return descriptor;
}

}  // namespace

struct Process::State {
  // The orphan signal follows the forking thread, so each child has a thread that lasts as long.
  void SpawnAndReap(const ProcessSpec& spec, std::array<int, 3> streams,
                    std::promise<void> started) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    const int orphan_signal = spec.orphan_signal;  // `spec` lasts only until the child starts.
    try {
      id = Spawn(spec, streams);
    } catch (...) {
      started.set_exception(std::current_exception());
      return;
    }
    started.set_value();
    siginfo_t ending{};
    // Not reaped yet, so that no other process can have its id while signals may be sent.
    while (::waitid(P_PID, id, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    const std::lock_guard lock(mutex);
    ::kill(-id, SIGKILL);
    Reap(orphan_signal, id);
    exit_code = ending.si_status + (ending.si_code == CLD_EXITED ? 0 : 128);
    alive.write.Close();
  }

  void Send(pid_t target, int signal) {
    const std::lock_guard lock(mutex);
    if (!exit_code) ::kill(target, signal);
  }

  bool Drain() {
    const bool more_output = ReadReady(output_pipe, output);
    const bool more_errors = ReadReady(error_pipe, errors);
    if (errors.size() > 2 * kKeptErrorBytes) errors.erase(0, errors.size() - kKeptErrorBytes);
    if (output.size() > max_output && output_pipe) {
      overflowed = true;
      output_pipe.Close();
      Send(-id, SIGKILL);
    }
    return more_output || more_errors;
  }

  // Waits for anything to happen, and takes in what did. False once the deadline has passed.
  bool Pump(Deadline deadline, bool writing = false) {
    using std::chrono::milliseconds;
    const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    std::array<pollfd, 4> watched{{{alive.read.get(), POLLIN, 0},
                                   {output_pipe.get(), POLLIN, 0},
                                   {error_pipe.get(), POLLIN, 0},
                                   {writing ? input_pipe.get() : -1, POLLOUT, 0}}};
    ::poll(watched.data(), watched.size(),
           static_cast<int>(std::clamp<milliseconds::rep>(left.count(), 0, 60'000)));
    Drain();
    if (watched[0].revents != 0) Finish();
    return left.count() > 0;
  }

  void Finish() {
    reaper.join();
    // Bounded, since a descendant that left the group may hold the pipes and write for ever.
    for (int round = 0; round < 64 && Drain(); ++round) {
    }
    for (Descriptor* end : {&alive.read, &input_pipe, &output_pipe, &error_pipe}) end->Close();
  }

  bool ended() const { return !alive.read; }

  pid_t id = 0;
  std::thread reaper;
  Pipe alive;  // The reaper closes it when the child has ended.
  std::mutex mutex;
  std::optional<int> exit_code;

  Descriptor input_pipe;
  Descriptor output_pipe;
  Descriptor error_pipe;
  std::string output;
  std::string errors;
  std::size_t max_output = 0;
  bool overflowed = false;
};

Process::Process(const ProcessSpec& spec) : state_(std::make_unique<State>()) {
  Pipe input;
  Pipe output;
  Pipe error;
  std::array streams = {input.read.get(), output.write.get(), error.write.get()};
  Descriptor log;
  if (!spec.log.empty()) {
    log = Descriptor(::open(spec.log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (!log) throw Outage("cannot write " + spec.log.string() + ": " + LastSystemError());
    streams[1] = streams[2] = log.get();
  }
  state_->input_pipe = NonBlocking(std::move(input.write));
  state_->output_pipe = NonBlocking(std::move(output.read));
  state_->error_pipe = NonBlocking(std::move(error.read));
  state_->max_output = spec.max_output;

  std::promise<void> promise;
  std::future<void> started = promise.get_future();
  state_->reaper =
      std::thread(&State::SpawnAndReap, state_.get(), std::cref(spec), streams, std::move(promise));
  try {
    started.get();
  } catch (...) {
    state_->reaper.join();
    throw;
  }
}

Process::~Process() { Stop(); }

bool Process::output_ended() const { return !state_->output_pipe; }
bool Process::overflowed() const { return state_->overflowed; }
const std::string& Process::errors() const { return state_->errors; }
std::string Process::TakeOutput() { return std::exchange(state_->output, {}); }
void Process::CloseInput() { state_->input_pipe.Close(); }
void Process::Signal(int signal) { state_->Send(state_->id, signal); }

std::string Process::ErrorTail() const {
  constexpr std::size_t kShownBytes = 800;
  const std::string scrubbed = Secrets::Known().Scrub(errors());
  std::string_view said = Trim(scrubbed);
  if (said.empty()) return "";
  if (said.size() > kShownBytes) {
    const std::size_t cut = said.size() - kShownBytes;
    std::size_t gap = said.find('\n', cut - 1);
    if (gap == std::string_view::npos) gap = said.find(' ', cut - 1);  // The last line is too long.
    said.remove_prefix(gap == std::string_view::npos ? cut : gap + 1);
  }
  return ReplaceAll("\nIts standard error ends:\n" + Printable(said), "\n", "\n  ");
}

bool Process::Write(std::string_view bytes, Deadline deadline) {
  while (!bytes.empty() && state_->input_pipe) {
    const ssize_t written = WriteWithoutSigpipe(state_->input_pipe.get(), bytes);
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EAGAIN && errno != EINTR) {
      CloseInput();
    } else if (Interrupted() || std::chrono::steady_clock::now() >= deadline) {
      break;
    } else {
      state_->Pump(std::min(deadline, After(kInterruptTick)), /*writing=*/true);
    }
  }
  return bytes.empty();
}

std::optional<std::string> Process::ReadLine(Deadline deadline) {
  std::string& output = state_->output;
  std::size_t end = output.find('\n');
  for (bool in_time = true; end == std::string::npos && !output_ended();) {
    if (!in_time) return std::nullopt;
    const std::size_t searched = output.size();
    in_time = state_->Pump(deadline);
    end = output.find('\n', searched);
  }
  if (end == std::string::npos && (output.empty() || overflowed())) return std::nullopt;
  std::string line = output.substr(0, end);
  output.erase(0, line.size() + 1);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

std::optional<int> Process::Wait(Deadline deadline) {
  while (!state_->ended() && state_->Pump(deadline)) {
  }
  return state_->ended() ? state_->exit_code : std::nullopt;
}

int Process::Stop(std::chrono::milliseconds grace) {
  CloseInput();
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (!Wait(After(grace))) state_->Send(-state_->id, signal);
  }
  return *Wait(Deadline::max());
}

ProcessResult RunProcess(const ProcessSpec& spec, std::string_view input,
                         std::chrono::milliseconds timeout) {
  const Deadline deadline = After(timeout);
  Process process(spec);
  process.Write(input, deadline);
  process.CloseInput();
  ProcessResult result;
  bool interrupted = false;
  while (!result.timed_out && !interrupted &&
         !process.Wait(std::min(deadline, After(kInterruptTick)))) {
    result.timed_out = std::chrono::steady_clock::now() >= deadline;
    interrupted = Interrupted();
  }
  result.exit_code = process.Stop(std::chrono::milliseconds(250));
  if (interrupted) {
    throw Outage("the run was interrupted while it waited for " + Excerpt(spec.command.front()));
  }
  result.overflowed = process.overflowed();
  result.output = process.TakeOutput();
  result.errors = process.errors();
  return result;
}

}  // namespace gtest_ctx
