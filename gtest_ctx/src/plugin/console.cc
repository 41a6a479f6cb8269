#include "plugin/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "base/environment.h"
#include "base/text.h"

namespace gtest_ctx::plugin {

std::string ForConsole(std::string_view text) {
  return ReplaceAll(WithoutCiCommands(Printable(text)), "[  SKIPPED ]", "[ SKIPPED ]");
}

void PrintToConsole(std::FILE* stream, std::string_view text) {
  std::fputs(ForConsole(text).c_str(), stream);
  std::fflush(stream);
}

std::string DescribeProgress(const session::Progress& progress, std::chrono::seconds elapsed) {
  std::string line =
      fmt::format("{} of {}, {}", Grouped(progress.done), Counted(progress.planned, "turn"),
                  Counted(progress.tokens, "token"));
  if (progress.cost) line += fmt::format(", cost {:.2f}", *progress.cost);
  if (const std::int64_t timed = progress.done - progress.resumed; timed > 0) {
    const std::int64_t left = elapsed.count() * (progress.planned - progress.done) / timed;
    line += left < 120 ? fmt::format(", about {} s left", left)
                       : fmt::format(", about {} min left", (left + 30) / 60);
  }
  return line;
}

ProgressLine::ProgressLine()
    : on_terminal_(isatty(STDERR_FILENO) == 1 && Environment("TERM") != "dumb") {}

void ProgressLine::Show(const session::Progress& progress) {
  constexpr std::chrono::seconds kLogEvery(15);
  const Clock::time_point now = Clock::now();
  if (!on_terminal_ && now - last_logged_ < kLogEvery) return;
  last_logged_ = now;
  visible_ = on_terminal_;
  const std::string line =
      DescribeProgress(progress, std::chrono::floor<std::chrono::seconds>(now - start_));
  std::fprintf(stderr, on_terminal_ ? "\r[ PROGRESS ] %s\x1b[K" : "[ PROGRESS ] %s\n",
               line.c_str());
}

void ProgressLine::Hide() {
  if (std::exchange(visible_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace gtest_ctx::plugin
