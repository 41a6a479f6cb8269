#include "plugin/listener.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "base/environment.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "plugin/outputs.h"

namespace gtest_ctx::plugin {
namespace {

Listener* installed_listener = nullptr;

// A failure raised here reaches GoogleTest's XML, which one raised by a listener does not.
class GateEnvironment final : public testing::Environment {
  void TearDown() override { Listener::Installed()->Conclude(); }
};

// GoogleTest deals out the tests that the filter selects, so shards that differ here leave gaps.
std::string HashSelection() {
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  std::set<std::string> names;  // In an order that --gtest_shuffle does not change.
  for (int i = 0; i < tests.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *tests.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      names.insert(fmt::format("{}.{}", suite.name(), suite.GetTestInfo(j)->name()));
    }
  }
  return ShortHash(fmt::format("{}\n{}\n{}", GTEST_FLAG_GET(filter),
                               GTEST_FLAG_GET(also_run_disabled_tests), fmt::join(names, "\n")));
}

// GoogleTest has checked both variables by the time an iteration starts. Before, they may be
// anything.
store::Shard CurrentShard() {
  const std::string total = gtest_ctx::Environment("GTEST_TOTAL_SHARDS");
  const std::string index = gtest_ctx::Environment("GTEST_SHARD_INDEX");
  store::Shard shard;
  if (total.empty() || index.empty()) return shard;
  std::from_chars(index.data(), index.data() + index.size(), shard.index);
  std::from_chars(total.data(), total.data() + total.size(), shard.total);
  shard.selection = HashSelection();
  return shard;
}

std::string DescribeFailures(const Conclusion& conclusion) {
  return ForConsole(fmt::format("{}", fmt::join(conclusion.failures, "\n")));
}

// For a program that failed although its scenarios did not.
std::string DescribeOtherFailures(const testing::UnitTest& tests) {
  for (int i = 0; i < tests.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *tests.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      if (!suite.GetTestInfo(j)->result()->Failed()) continue;
      return fmt::format("The program has {} of its own, such as {}.{}. Its log says why.",
                         Counted(tests.failed_test_count(), "failed test"), suite.name(),
                         suite.GetTestInfo(j)->name());
    }
  }
  return "The program failed outside its tests, in a set-up or tear-down. Its log says why.";
}

}  // namespace

void AbandonRun(const Settings& settings, const std::string& gtest_output) {
  RemoveEarlierResults(settings, gtest_output, "", CurrentShard());
  NoteFailureToStart(gtest_output);
}

ExitCode ReportException() {
  if (installed_listener != nullptr && !GTEST_FLAG_GET(list_tests)) {
    AbandonRun(installed_listener->invocation().settings, GTEST_FLAG_GET(output));
  }
  const auto report = [](const std::exception& error, std::string_view kind, ExitCode code) {
    std::fflush(stdout);
    PrintToConsole(stderr, fmt::format("{}: {}\n", kind, error.what()));
    return code;
  };
  try {
    throw;
  } catch (const BadInput& mistake) {
    return report(mistake, "error", kExitBadInput);
  } catch (const std::exception& outage) {
    return report(outage, "could not measure", kExitNotMeasured);
  }
}

Listener* Listener::Installed() { return installed_listener; }

Listener& Listener::Install(Invocation invocation) {
  SurviveClosedOutput();
  installed_listener = new Listener(std::move(invocation));
  testing::UnitTest::GetInstance()->listeners().Append(installed_listener);
  testing::AddGlobalTestEnvironment(new GateEnvironment);
  return *installed_listener;
}

bool Listener::IsWanted(const store::CaseKey& key) const {
  const std::vector<std::string>& arms = invocation_.settings.arms;
  return arms.empty() || std::ranges::count(arms, key.arm) > 0;
}

void Listener::OnTestIterationStart(const testing::UnitTest& tests, int /*iteration*/) {
  started_ = true;
  runs_one_test_ = tests.test_to_run_count() == 1;
  try {
    if (roster_) {
      RemoveEarlierResults(invocation_.settings, GTEST_FLAG_GET(output), roster_->suite().name,
                           CurrentShard());
    }
    // The first test to match a filter always falls to shard 0.
    if (tests.test_to_run_count() == 0 && CurrentShard().index == 0) {
      throw BadInput(fmt::format("the filter '{}' selects no test; --gtest_list_tests shows them",
                                 Excerpt(GTEST_FLAG_GET(filter))));
    }
    if (roster_) StartRun(tests);
  } catch (const std::exception&) {
    // Failing in a set-up would print as a skip, which gtest_discover_tests takes for a pass.
    std::exit(ReportException());
  }
}

void Listener::StartRun(const testing::UnitTest& tests) {
  std::vector<store::CaseKey> cases;
  int unwanted = 0;
  for (int i = 0; i < tests.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *tests.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      const testing::TestInfo& test = *suite.GetTestInfo(j);
      const store::CaseKey* key = test.should_run() ? roster_->CaseOf(test) : nullptr;
      if (key == nullptr) continue;
      if (!IsWanted(*key)) {
        ++unwanted;
      } else if (++tests_left_[*key] == 1) {
        cases.push_back(*key);
      }
    }
  }
  const store::Shard shard = CurrentShard();
  if (shard.total == 1 && unwanted == tests.test_to_run_count()) {
    roster_->EnrolledArms(invocation_.settings.arms);  // A slip in a name is the likelier cause.
    throw BadInput("none of the selected tests is of an arm that was named");
  }
  // An empty shard saves a run too, or merging would find it missing.
  if (cases.empty() && shard.total == 1) return;
  CheckOutputsWritable(invocation_.settings, GTEST_FLAG_GET(output));
  if (GTEST_FLAG_GET(repeat) != 1) {
    throw BadInput(
        "--gtest_repeat would pay for every iteration and save only the last. Leave it out, and "
        "set 'repeats' in the suite or GTEST_CTX_REPEATS");
  }
  CatchInterrupts();
  run_.emplace(*roster_, invocation_, std::move(cases), shard);
}

void Listener::OnTestEnd(const testing::TestInfo& test) {
  const store::CaseKey* key = run_ ? roster_->CaseOf(test) : nullptr;
  if (key == nullptr || !IsWanted(*key)) return;
  run_->EndTest(fmt::format("{}.{}", test.test_suite_name(), test.name()), *key,
                test.result()->Failed());
  if (--tests_left_[*key] == 0) run_->EndCase(*key);
}

void Listener::Conclude() {
  if (!run_) return;
  conclusion_ = run_->Conclude(passes_code_on_);
  run_.reset();
  if (conclusion_.failures.empty()) return;
  GTEST_MESSAGE_AT_(roster_->suite().file.c_str(), -1, DescribeFailures(conclusion_).c_str(),
                    testing::TestPartResult::kNonFatalFailure);
}

// In case GoogleTest tore down no environment, as in a shard with no test.
void Listener::OnTestIterationEnd(const testing::UnitTest& tests, int /*iteration*/) {
  Conclude();
  if (conclusion_.screen.empty() || conclusion_.exit.code != kExitPassed || tests.Passed()) return;
  conclusion_.Note(kExitFailed, {DescribeOtherFailures(tests)});
  conclusion_.Try([&] { conclusion_.Report(store::SavedRun({conclusion_.folder})); });
}

void Listener::OnTestProgramEnd(const testing::UnitTest& /*tests*/) {
  const std::string last_words =
      conclusion_.screen.empty() ? DescribeFailures(conclusion_) : conclusion_.screen;
  if (!last_words.empty()) PrintToConsole(stdout, fmt::format("\n{}\n", Trim(last_words)));
}

int Listener::RunAllTests() {
  passes_code_on_ = true;
  const bool passed = RUN_ALL_TESTS() == 0;
  if (!started_ && !GTEST_FLAG_GET(list_tests)) {
    // GoogleTest meets a flag of its own that it does not know with its help, and success.
    throw BadInput("no test ran; check the --gtest_ flags against the list above");
  }
  const ExitCode code = conclusion_.exit.code;
  return code == kExitPassed && !passed ? kExitFailed : code;
}

}  // namespace gtest_ctx::plugin
