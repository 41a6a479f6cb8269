// The plugin's place in GoogleTest's life cycle. There is one in a process, and GoogleTest owns it.
#ifndef GTEST_CTX_PLUGIN_LISTENER_H_
#define GTEST_CTX_PLUGIN_LISTENER_H_

#include <map>
#include <optional>
#include <string>

#include "gtest/gtest.h"
#include "plugin/invocation.h"
#include "plugin/roster.h"
#include "plugin/test_run.h"

namespace gtest_ctx::plugin {

// For a run that cannot start: leaves no earlier result to pass for its own.
void AbandonRun(const Settings& settings, const std::string& gtest_output);

// Prints the exception in flight, and returns its exit code. Abandons the listener's run, if any.
ExitCode ReportException();

// Starts the selected cases' turns as an iteration starts, runs the gate once the tests have ended,
// and prints the report's first screen last of all.
class Listener final : public testing::EmptyTestEventListener {
 public:
  // Null until one is installed.
  static Listener* Installed();
  static Listener& Install(Invocation invocation);

  const Invocation& invocation() const { return invocation_; }
  std::optional<Roster>& roster() { return roster_; }

  // Null when no scenario's case is selected.
  TestRun* run() { return run_ ? &*run_ : nullptr; }

  // Kept here because GoogleTest counts its tests anew whenever it is asked.
  bool runs_one_test() const { return runs_one_test_; }

  // Whether --arms lets the case run.
  bool IsWanted(const store::CaseKey& key) const;

  // Runs the tests and returns the process's exit code.
  int RunAllTests();

  // Ends the run, and fails the current test, or else the program, if its conclusion says so.
  void Conclude();

 private:
  explicit Listener(Invocation invocation) : invocation_(std::move(invocation)) {}

  void OnTestIterationStart(const testing::UnitTest& tests, int iteration) override;
  void OnTestEnd(const testing::TestInfo& test) override;
  void OnTestIterationEnd(const testing::UnitTest& tests, int iteration) override;
  void OnTestProgramEnd(const testing::UnitTest& tests) override;

  void StartRun(const testing::UnitTest& tests);

  const Invocation invocation_;
  std::optional<Roster> roster_;
  std::optional<TestRun> run_;
  std::map<store::CaseKey, int> tests_left_;
  bool started_ = false;
  bool runs_one_test_ = false;
  bool passes_code_on_ = false;  // Stays false under GoogleTest's own main(), which exits 0 or 1.
  Conclusion conclusion_;
};

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_LISTENER_H_
