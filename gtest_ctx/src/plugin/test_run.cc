#include "plugin/test_run.h"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "checks/check_names.h"
#include "checks/wording.h"
#include "gate/exit_code.h"
#include "gate/ruling.h"
#include "plugin/outputs.h"
#include "plugin/tool_names.h"
#include "report/write.h"
#include "store/run_writer.h"
#include "store/saved_run.h"

namespace gtest_ctx::plugin {
namespace {

using Status = store::CaseOutcome::Status;

std::optional<gate::Gate> OpenGate(const Settings& settings) {
  if (settings.baseline.empty() || settings.update_baseline) return std::nullopt;
  return std::optional<gate::Gate>(std::in_place, settings.baseline);
}

bool IsUnmeasured(const Turn& turn) { return turn.ending == Ending::kNotMeasured; }

std::string DescribeViolations(const Result& result, bool may_show_rows) {
  std::set<Violation> violations;
  std::string first;
  for (const Turn& turn : result.turns) {
    const std::vector<Violation> found = Violations(turn);
    if (may_show_rows && violations.empty() && !found.empty()) {
      first = "\nThe first such turn " + checks::DescribeScope(turn);
    }
    violations.insert(found.begin(), found.end());
  }
  std::string lines;
  for (const Violation& violation : violations) lines += "\n  " + gate::Describe(violation);
  return lines.empty() ? "" : "The turns that did run had scope violations:" + lines + first;
}

// What the workers freed lies in their own heaps, where the report cannot use it.
void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

TestRun::TestRun(const Roster& roster, const Invocation& invocation,
                 std::vector<store::CaseKey> cases, const store::Shard& shard)
    : invocation_(invocation),
      settings_(invocation.settings),
      gate_(OpenGate(settings_)),
      session_(std::in_place, roster.suite(), roster.EnrolledArms(settings_.arms), settings_,
               std::move(cases), shard) {
  if (gate_) gate_->Admit(session_->plan());
  if (settings_.update_baseline && !settings_.accept_violations) {
    accepted_.emplace(settings_.baseline, session_->plan());
  }
  TakeFolder(shard);
}

void TestRun::TakeFolder(const store::Shard& shard) {
  folder_ = OutFolder(settings_, session_->plan().suite, shard);
  std::filesystem::path set_aside;
  try {
    set_aside = session_->Start(folder_);
  } catch (const store::FolderInUse&) {
    if (!settings_.out.empty() || settings_.resume) throw;
    folder_ += fmt::format("-{}", getpid());
    set_aside = session_->Start(folder_);
  }
  if (set_aside.empty()) return;
  PrintToConsole(stderr,
                 fmt::format("The last run's turns are kept in {} until a run replaces them all.\n",
                             set_aside.string()));
}

Result TestRun::Await(const store::CaseKey& key) {
  Result result = session_->Await(key, [this] { progress_.Show(session_->ledger().progress()); });
  progress_.Hide();
  return result;
}

bool TestRun::IsGated(const std::string& arm) const {
  return std::ranges::find(session_->plan().arms, arm, &store::PlannedArm::name)->gate;
}

gate::Ruling TestRun::RuleOne(const Result& result, const CheckOutcome& failure, bool gated) const {
  using Kind = gate::Ruling::Kind;
  if (failure.check.empty()) return {};
  if (accepted_ && !accepted_->AddedBy(gate::Observe(result, {}, {})).empty()) {
    return {Kind::kStands, "it is not being updated, since this case would add a scope violation"};
  }
  if (!gated) return {Kind::kKnown, "this arm has 'gate: false'"};
  if (settings_.update_baseline) return {Kind::kKnown, "it is being written to the baseline"};
  return gate_ ? gate_->Rule(result, failure) : gate::Ruling{};
}

CaseRuling TestRun::Rule(const std::string& test, const Result& result,
                         const std::vector<CheckOutcome>& failures, bool skipped) {
  using Kind = gate::Ruling::Kind;
  const bool gated = IsGated(result.arm);
  CaseRuling ruling{.status = skipped ? Status::kSkipped : Status::kPassed};
  for (const CheckOutcome& failure : failures) {
    ruling.rulings.push_back(RuleOne(result, failure, gated));
  }
  const auto any = [&](Kind kind) {
    return std::ranges::count(ruling.rulings, kind, &gate::Ruling::kind) > 0;
  };
  if (any(Kind::kKnown)) ruling.status = gated ? Status::kKnown : Status::kUngated;
  if (any(Kind::kDeferred)) ruling.status = Status::kDeferred;
  if (any(Kind::kStands)) ruling.status = Status::kFailed;

  const std::vector<Turn> confirming = gate_ && gated ? Confirm(result) : std::vector<Turn>();
  const auto leave_open = [&](auto is_open, Status status, std::string_view what,
                              std::string (*describe)(const Turn&)) {
    for (const std::vector<Turn>* turns : {&result.turns, &confirming}) {
      const auto found = std::ranges::find_if(*turns, is_open);
      if (!gated || found == turns->end()) continue;
      ruling.open_questions.push_back(
          fmt::format("{}: {}{}", what, checks::PlaceIn(result, *found), describe(*found)));
      if (ruling.status != Status::kFailed) ruling.status = status;
      return;
    }
  };
  leave_open(&Turn::is_undecided, Status::kUndecided, "Accuracy is undecided",
             checks::DescribeUndecided);
  leave_open(&Turn::unchecked_read, Status::kUnchecked, "Scope was not checked",
             checks::DescribeUnchecked);
  const store::CaseKey key{result.scenario, result.arm};
  unsaved_[key].push_back({test, key, ruling.status, failures});
  failure_was_noted_ = ruling.status == Status::kFailed || !ruling.open_questions.empty();
  return ruling;
}

std::vector<Turn> TestRun::Confirm(const Result& result) {
  const store::CaseKey key{result.scenario, result.arm};
  std::vector<Turn> confirming;
  if (!gate_->WantsConfirmation(result, confirming) || !confirmed_.insert(key).second) return {};
  int repeat = 0;
  do {
    for (Turn& turn : session_->Confirm(key, repeat++)) confirming.push_back(std::move(turn));
  } while (std::ranges::none_of(confirming, IsUnmeasured) &&
           std::ranges::none_of(confirming, &Turn::is_undecided) &&
           gate_->WantsConfirmation(result, confirming));
  return confirming;
}

std::string TestRun::CheckToolNames(const std::set<std::string>& named, const Result& result) {
  std::string mistake = FindUnknownTool(named, session_->harness(), result);
  if (mistake_.empty()) mistake_ = mistake;
  return mistake;
}

std::string TestRun::NoteNotMeasured(const std::string& test, const Result& result) {
  store::CaseOutcome outcome{test, {result.scenario, result.arm}, Status::kNotMeasured, {}};
  const CheckOutcome breach{.check = checks::kScope,
                            .message = DescribeViolations(result, !settings_.redact)};
  const bool stands =
      !breach.message.empty() &&
      RuleOne(result, breach, IsGated(result.arm)).kind == gate::Ruling::Kind::kStands;
  if (stands) {
    outcome.status = Status::kFailed;
    outcome.failures.push_back(breach);
  }
  unsaved_[outcome.key].push_back(outcome);
  failure_was_noted_ = true;
  return stands ? breach.message : "";
}

void TestRun::EndTest(const std::string& test, const store::CaseKey& key, bool failed) {
  if (std::exchange(failure_was_noted_, false) || !failed) return;
  unsaved_[key].push_back({test,
                           key,
                           Status::kFailed,
                           {{.message = "It failed as its fixture was made or destroyed."}}});
}

void TestRun::EndCase(const store::CaseKey& key) {
  const auto outcomes = unsaved_.extract(key);
  if (outcomes.empty()) return;
  for (const store::CaseOutcome& outcome : outcomes.mapped()) session_->Save(outcome);
}

Conclusion TestRun::Conclude(bool passes_code_on) {
  Conclusion conclusion{
      .folder = folder_, .redacts = settings_.redact, .exit = {.is_passed_on = passes_code_on}};
  std::unique_ptr<store::RunWriter> writer;
  std::optional<store::SavedRun> saved;
  std::optional<session::Stop> stop;
  std::optional<report::Problem> stale;
  conclusion.Try([&] {
    while (!unsaved_.empty()) EndCase(unsaved_.begin()->first);
    writer = session_->Finish();
    stop = session_->ledger().stop();
    stale = StaleAdvice();
    session_.reset();
    ReturnFreedMemory();
    Decide(saved.emplace(std::vector{folder_}), *writer, conclusion);
  });

  if (!mistake_.empty()) conclusion.Note(kExitBadInput, {mistake_});
  const auto resumable = [&](std::string text) {
    return report::Problem{std::move(text), "To pay only for the turns that are missing",
                           invocation_.command({{"resume", "true"}})};
  };
  if (stop) {
    conclusion.Note(stop->code,
                    stop->code == kExitBadInput ? report::Problem{stop->reason}
                                                : resumable("Stopped early: " + stop->reason),
                    "The run stopped on an error, which is in its log.");
  } else if (stale) {
    if (conclusion.exit.code == kExitFailed) {
      stale->text += "\n  The failure may be the cause. Mend it first, or you will record it too.";
      stale->remedy = "If it is still stale after that";
    }
    conclusion.Note(kExitNotMeasured, *stale, "The recording is stale. The run's log says where.");
  } else if (conclusion.exit.code == kExitNotMeasured && conclusion.failures.empty()) {
    conclusion.Note(kExitNotMeasured, resumable("Some turns were not measured."));
  }
  if (saved) conclusion.Try([&] { conclusion.Report(*saved); });
  return conclusion;
}

void TestRun::Decide(const store::SavedRun& saved, store::RunWriter& writer,
                     Conclusion& conclusion) const {
  if (gate_) writer.Conclude(conclusion.decision.emplace(gate_->Decide(saved)).outcome());
  const gate::Decision* decision = gate_ ? &*conclusion.decision : nullptr;
  const ExitCode code = conclusion.exit.code =
      gate::ExitCodeOf(saved, decision, gate::Shards::kThoseRead);

  // These go only to GoogleTest: the reports work them out from the saved run.
  std::vector<std::string>& failures = conclusion.failures;
  for (const store::PlannedArm& arm : saved.plan().arms) {
    if (arm.fails_the_run()) failures.push_back(report::DescribeRefutation(arm));
  }
  if (decision != nullptr && std::ranges::any_of(decision->findings, &gate::Finding::fails)) {
    std::string lines = "Worse than the baseline:";
    for (const gate::Finding& finding : decision->findings) {
      if (finding.fails) lines += "\n  " + finding.text;
    }
    const report::Problem& update = conclusion.exit.problems.emplace_back(
        report::Problem{.remedy = "If that is intended",
                        .command = invocation_.command(
                            {{"update-baseline", "true"},
                             {"accept-violations", decision->has_new_violation ? "true" : ""}})});
    failures.push_back(fmt::format("{}\n{}: {}", lines, update.remedy, update.command));
  }
  if (std::string unchecked = gate::DescribeUnchecked(saved);
      !unchecked.empty() && code != kExitPassed) {
    failures.push_back(std::move(unchecked));
  } else if (decision != nullptr && code == kExitNotMeasured && !saved.shortfall().any()) {
    failures.push_back("The gate could not decide. " + decision->undecided);
  }
  if (settings_.update_baseline) Update(saved, writer, conclusion);
}

void TestRun::Update(const store::SavedRun& saved, store::RunWriter& writer,
                     Conclusion& conclusion) const {
  using enum gate::NewViolationsAre;
  const std::string refusal = gate::UpdateBaseline(
      settings_.baseline, saved, settings_.accept_violations ? kAccepted : kRefused);
  if (refusal.empty()) {
    PrintToConsole(stdout, fmt::format("Baseline: {}\n", settings_.baseline.string()));
    return;
  }
  // Its other failures were saved as known, and no test need have checked scope.
  writer.Conclude(store::GateOutcome::kFailed);
  conclusion.exit.code = kExitFailed;
  conclusion.Note(kExitFailed, {refusal, "Mend them, or to accept them",
                                invocation_.command({{"accept-violations", "true"}})});
}

std::optional<report::Problem> TestRun::StaleAdvice() const {
  constexpr std::size_t kMaxListed = 40;
  std::vector<std::string> cases = session_->ledger().stale_cases();
  if (cases.empty()) return std::nullopt;
  const std::int64_t count = std::ssize(cases);
  if (cases.size() > kMaxListed) {
    cases.resize(kMaxListed);
    cases.emplace_back("…");
  }
  const session::ModelChoice& model = session_->model();
  const std::string name = model.wanted.empty() ? model.name : model.wanted;
  const auto folder = session::ReplayedFolder(session_->harness().suite(), session_->settings());
  return report::Problem{fmt::format("The recording is stale in {}:\n  {}", Counted(count, "case"),
                                     fmt::join(cases, "\n  ")),
                         "To keep what still matches and record the rest",
                         invocation_.command({{"replay", ""},
                                              {"record", folder.string()},
                                              {"model", name == session::kNoModel ? "" : name}})};
}

}  // namespace gtest_ctx::plugin
