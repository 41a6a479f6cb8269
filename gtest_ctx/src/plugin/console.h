// What the plugin prints beside GoogleTest's own output.
#ifndef GTEST_CTX_PLUGIN_CONSOLE_H_
#define GTEST_CTX_PLUGIN_CONSOLE_H_

#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>

#include "session/ledger.h"

namespace gtest_ctx::plugin {

// Printable, and without commands to a CI service or the marker by which gtest_discover_tests takes
// a failed test for a skipped one. A model could write either.
std::string ForConsole(std::string_view text);

// Prints ForConsole(text). Unlike fmt::print, it does not throw when the stream is closed.
void PrintToConsole(std::FILE* stream, std::string_view text);

// "12 of 48 turns, 81,200 tokens, cost 0.09, about 2 min left"
std::string DescribeProgress(const session::Progress& progress, std::chrono::seconds elapsed);

// On a terminal, one line that is redrawn. In a log, a plain line now and then.
class ProgressLine {
 public:
  ProgressLine();

  void Show(const session::Progress& progress);
  void Hide();

 private:
  using Clock = std::chrono::steady_clock;

  const bool on_terminal_;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point last_logged_ = start_;
  bool visible_ = false;
};

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_CONSOLE_H_
