#include "gtest_ctx/scenario_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "base/text.h"
#include "gtest/gtest-spi.h"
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

// Into a folder of its own, since it would otherwise replace the run that it came from.
std::string RerunLine() {
  const std::string command = plugin::Listener::Installed()->invocation().command(
      {{"update-baseline", ""}, {"resume", ""}, {"out", "gtest_ctx_out/rerun"}});
  return fmt::format("Rerun: {} --gtest_filter={}", command, ShellQuoted(CurrentTestName()));
}

}  // namespace

struct ScenarioTest::State {
  void RaiseStanding(const std::vector<Part>& parts, const plugin::CaseRuling& ruling,
                     bool at_scenario) const;
  void Skip(const std::string& why) const;

  Result result;
  testing::TestPartResultArray held;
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

  std::vector<Part> parts;
  std::vector<store::Failure> failures;
  std::vector<std::string> reasons_to_skip;
  for (int i = 0; i < state_->held.size(); ++i) {
    const Part& part = state_->held.GetTestPartResult(i);
    if (part.skipped()) reasons_to_skip.emplace_back(part.message());
    if (!part.failed()) continue;
    parts.push_back(part);
    failures.push_back(plugin::ReadFailure(part));
  }
  if (HasFailure()) failures.push_back({.message = "It failed outside the test's own thread."});

  const plugin::CaseRuling ruling = plugin::Listener::Installed()->run()->Rule(
      CurrentTestName(), state_->result, failures, !reasons_to_skip.empty());
  if (ruling.status == store::CaseOutcome::Status::kFailed) {
    state_->RaiseStanding(parts, ruling, dynamic_cast<plugin::StandardCase*>(this) != nullptr);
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

void ScenarioTest::State::RaiseStanding(const std::vector<Part>& parts,
                                        const plugin::CaseRuling& ruling, bool at_scenario) const {
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    const auto& [kind, reason] = ruling.rulings[i];
    if (kind != gate::Ruling::Kind::kStands) continue;
    const Location own{part.file_name() ? part.file_name() : "", part.line_number()};
    Raise(Part::kNonFatalFailure, at_scenario ? result.where : own,
          fmt::format("{}\n{}{}", Trim(part.message()),
                      reason.empty() ? "" : "Baseline: " + reason + "\n", RerunLine()));
  }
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
