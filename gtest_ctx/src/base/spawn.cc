#include "base/spawn.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <grp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <system_error>

#include "base/environment.h"
#include "base/file.h"
#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx {
namespace {

std::vector<char*> NullTerminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::filesystem::path ProgramOf(const ProcessSpec& spec) {
  if (spec.command.empty()) throw BadInput("the command is empty: name a program to run");
  const std::string& name = spec.command.front();
  if (name.find('/') != std::string::npos) return name;
  const auto own = spec.environment.find("PATH");
  std::filesystem::path program =
      FindProgram(name, own == spec.environment.end() ? Environment("PATH") : own->second);
  if (program.empty()) {
    throw BadInput(fmt::format("cannot start '{}': there is no such program on PATH", name));
  }
  return program;
}

// The kernel signals only our own children when we die, and not theirs. So one shell hears of each
// process group as it starts ("+ ID") and ends ("- ID"), and kills those left when its input ends.
constexpr const char* kWatchdog = R"(
groups=' '
while read -r sign id; do
  case "$sign$groups" in
    +*) groups="$groups$id " ;;
    -*" $id "*) groups="${groups%% $id *} ${groups#* $id }" ;;
  esac
done
for id in $groups; do kill -s KILL -- "-$id"; done)";

int StartWatchdog() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Outage("cannot make a socket: " + LastSystemError());
  }
  const Descriptor its(ends[0]);
  const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  Spawn({.command = {"/bin/sh", "-c", kWatchdog},
         .environment = {},
         .folder = "/",
         .orphan_signal = 0},
        {its.get(), nowhere.get(), nowhere.get()});
  return ends[1];
}

// Stays open until this process ends. REQUIRES: the first caller blocks every signal.
int WatchdogSocket() {
  static const int kSocket = StartWatchdog();
  return kSocket;
}

// Does not allocate.
void TellWatchdog(int socket, char sign, pid_t group) {
  std::array<char, 24> line = {sign, ' '};
  char* end = std::to_chars(&line[2], &line.back(), group).ptr;
  *end++ = '\n';
  ::send(socket, line.data(), static_cast<std::size_t>(end - line.data()), MSG_NOSIGNAL);
}

// Runs between fork and exec, so it must not allocate. Leaves the reason for a failure in errno.
bool PrepareChild(const ProcessSpec& spec, std::array<int, 3> streams, pid_t parent) {
  if (::setsid() < 0) return false;
  // Out of the way first: a stream may itself have one of the standard numbers.
  for (int& stream : streams) stream = ::fcntl(stream, F_DUPFD_CLOEXEC, 3);
  for (int number = 0; number < 3; ++number) {
    if (::dup2(streams[number], number) < 0) return false;
  }
  ::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
  if (spec.account && (::setgroups(0, nullptr) != 0 || ::setgid(spec.account->group) != 0 ||
                       ::setuid(spec.account->user) != 0)) {
    return false;
  }
  if (!spec.folder.empty() && ::chdir(spec.folder.c_str()) != 0) return false;
  // After the change of user, which clears it.
  if (::prctl(PR_SET_PDEATHSIG, spec.orphan_signal) != 0 || ::getppid() != parent) return false;
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  return ::sigprocmask(SIG_SETMASK, &none, nullptr) == 0;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Outage("cannot make a pipe: " + LastSystemError());
  read = Descriptor(ends[0]);
  write = Descriptor(ends[1]);
}

Variables InheritedVariables() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) continue;
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::filesystem::path FindProgram(const std::string& name, const std::string& search_path) {
  for (const std::string& folder : Split(search_path, ':')) {
    const std::filesystem::path file = std::filesystem::path(folder) / name;
    std::error_code unreadable;
    if (!folder.empty() && std::filesystem::is_regular_file(file, unreadable) &&
        ::access(file.c_str(), X_OK) == 0) {
      return std::filesystem::absolute(file);
    }
  }
  return {};
}

pid_t Spawn(const ProcessSpec& spec, const std::array<int, 3>& streams) {
  const std::filesystem::path program = ProgramOf(spec);
  std::vector<std::string> arguments = spec.command;
  std::vector<std::string> variables;
  for (const auto& [name, value] : spec.environment) variables.push_back(name + "=" + value);
  const std::vector<char*> argv = NullTerminated(arguments);
  const std::vector<char*> envp = NullTerminated(variables);

  const int watchdog = spec.orphan_signal == SIGKILL ? WatchdogSocket() : -1;
  Pipe failure;
  int reason = 0;
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) throw Outage("cannot start a process: " + LastSystemError());
  if (child == 0) {
    if (watchdog >= 0) TellWatchdog(watchdog, '+', ::getpid());
    if (PrepareChild(spec, streams, parent)) ::execve(program.c_str(), argv.data(), envp.data());
    reason = errno;
    ::_exit(::write(failure.write.get(), &reason, sizeof reason) < 0 ? 126 : 127);
  }
  failure.write.Close();
  if (::read(failure.read.get(), &reason, sizeof reason) <= 0) return child;
  Reap(spec.orphan_signal, child);
  throw BadInput(fmt::format("cannot start '{}'{}: {}", spec.command.front(),
                             spec.folder.empty() ? "" : " in " + spec.folder.string(),
                             std::generic_category().message(reason)));
}

void Reap(int orphan_signal, pid_t child) {
  if (orphan_signal == SIGKILL) TellWatchdog(WatchdogSocket(), '-', child);
  ::waitpid(child, nullptr, 0);
}

}  // namespace gtest_ctx
