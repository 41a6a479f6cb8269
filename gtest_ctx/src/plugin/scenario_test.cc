#include "gtest_ctx/scenario_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "base/text.h"
#include "checks/check_names.h"
#include "checks/tool_names.h"
#include "gtest/gtest-spi.h"
#include "gtest_ctx/names.h"
#include "plugin/console.h"
#include "plugin/failures.h"
#include "plugin/figures.h"
#include "plugin/listener.h"
#include "plugin/standard_cases.h"

namespace gtest_ctx {
namespace {

using Part = testing::TestPartResult;

const testing::TestInfo& CurrentTest() {
  return *testing::UnitTest::GetInstance()->current_test_info();
}

std::string CurrentTestName() {
  return fmt::format("{}.{}", CurrentTest().test_suite_name(), CurrentTest().name());
}

void Raise(Part::Type type, const Location& where, const std::string& message) {
  GTEST_MESSAGE_AT_(where.file.empty() ? nullptr : where.file.c_str(),
                    where.line > 0 ? where.line : -1, plugin::ForConsole(message).c_str(), type);
}

std::string RerunLine() {
  return fmt::format("Rerun: {} --gtest_filter={}",
                     plugin::Listener::Installed()->invocation().settings.rerun_command,
                     ShellQuoted(CurrentTestName()));
}

// A read or a reply that nothing settled is no finding against the arm. The ruling reports it.
bool IsOnlyUnsettled(const CheckOutcome& failure, const Result& result) {
  if (failure.check == checks::kScope) {
    return std::ranges::any_of(result.turns, &Turn::unchecked_read) &&
           std::ranges::all_of(result.turns, [](const Turn& it) { return Violations(it).empty(); });
  }
  const int undecided = CountUndecidedRepeats(result);
  return (failure.check == checks::kAccuracy || failure.check == Name(Scorer::kAnswer)) &&
         undecided > 0 && TallyRepeats(result).correct + undecided >= result.min_correct;
}

}  // namespace

struct ScenarioTest::State {
  void Skip(const std::string& why) const;

  Result result;
  testing::TestPartResultArray held;
  checks::NamedTools named_tools;
  checks::OutcomeTags tags{result};
  std::optional<testing::ScopedFakeTestPartResultReporter> interceptor;
};

ScenarioTest::ScenarioTest() = default;
ScenarioTest::~ScenarioTest() = default;

const Result& ScenarioTest::Ask() const {
  if (!state_) throw std::logic_error("Ask() belongs in a test's body");
  return state_->result;
}

void ScenarioTest::SetUp() {
  plugin::Listener* listener = plugin::Listener::Installed();
  const store::CaseKey* key =
      listener && listener->roster() ? listener->roster()->CaseOf(CurrentTest()) : nullptr;
  if (key == nullptr) FAIL() << "A ScenarioTest takes its parameters from gtest_ctx::Cases().";
  if (!listener->IsWanted(*key)) GTEST_SKIP() << "Its arm was not named.";

  Result result = listener->run()->Await(*key);
  const auto lost = std::ranges::find(result.turns, Ending::kNotMeasured, &Turn::ending);
  if (lost != result.turns.end()) {
    const std::string breach = listener->run()->NoteNotMeasured(CurrentTestName(), result);
    if (!breach.empty()) Raise(Part::kNonFatalFailure, result.where, breach);
    Raise(Part::kFatalFailure, result.where, "Not measured: " + lost->error);
    return;
  }
  plugin::RecordFigures(result);
  state_ = std::make_unique<State>();
  state_->result = std::move(result);
  state_->interceptor.emplace(&state_->held);
}

void ScenarioTest::TearDown() {
  if (!state_) return;
  state_->interceptor.reset();

  std::vector<CheckOutcome> failures;
  if (const auto* standard = dynamic_cast<plugin::StandardCase*>(this))
    failures = standard->failures();
  // The standard checks' failures point at the scenario, since they are no code of the user's.
  std::vector<Location> places(failures.size(), state_->result.where);
  std::vector<std::string> reasons_to_skip;
  for (int i = 0; i < state_->held.size(); ++i) {
    const Part& part = state_->held.GetTestPartResult(i);
    if (part.skipped()) reasons_to_skip.emplace_back(part.message());
    if (!part.failed()) continue;
    places.push_back({part.file_name() ? part.file_name() : "", part.line_number()});
    failures.push_back(plugin::ReadFailure(part, state_->tags));
  }
  const Result& result = state_->result;
  plugin::TestRun& run = *plugin::Listener::Installed()->run();
  for (std::size_t i = failures.size(); i-- > 0;) {
    if (!IsOnlyUnsettled(failures[i], result)) continue;
    failures.erase(failures.begin() + static_cast<std::ptrdiff_t>(i));
    places.erase(places.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (std::string mistake = run.CheckToolNames(state_->named_tools.names(), result);
      !mistake.empty()) {
    failures.push_back({.message = std::move(mistake)});
    places.push_back({CurrentTest().file(), CurrentTest().line()});
  }
  if (HasFailure()) failures.push_back({.message = "It failed outside the test's own thread."});

  const plugin::CaseRuling ruling =
      run.Rule(CurrentTestName(), result, failures, !reasons_to_skip.empty());
  for (const std::string& question : ruling.open_questions) {
    Raise(Part::kNonFatalFailure, result.where, fmt::format("{}\n{}", question, RerunLine()));
  }
  if (ruling.status == store::CaseOutcome::Status::kFailed || !ruling.open_questions.empty()) {
    for (std::size_t i = 0; i < places.size(); ++i) {
      const auto& [kind, reason] = ruling.rulings[i];
      if (kind != gate::Ruling::Kind::kStands) continue;
      Raise(Part::kNonFatalFailure, places[i],
            fmt::format("{}\n{}{}", Trim(failures[i].message),
                        reason.empty() ? "" : "Baseline: " + reason + "\n", RerunLine()));
    }
    return;
  }
  for (std::size_t i = 0; i < failures.size(); ++i) {
    const bool deferred = ruling.rulings[i].kind == gate::Ruling::Kind::kDeferred;
    reasons_to_skip.push_back(fmt::format("{} ({}): {}",
                                          deferred ? "For the gate" : "Known failure",
                                          failures[i].check, ruling.rulings[i].reason));
  }
  if (!reasons_to_skip.empty()) state_->Skip(fmt::format("{}", fmt::join(reasons_to_skip, "\n")));
}

// gtest_discover_tests runs each test alone, and takes any process that printed a skip for a pass.
// A lone test therefore hears the gate first.
void ScenarioTest::State::Skip(const std::string& why) const {
  if (plugin::Listener::Installed()->runs_one_test()) {
    plugin::Listener::Installed()->Conclude();
    if (HasFailure()) return;
  }
  Raise(Part::kSkip, result.where, why);
}

}  // namespace gtest_ctx
