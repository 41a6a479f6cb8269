#include "report/failure_tally.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <set>
#include <span>

#include "base/text.h"
#include "checks/budgets.h"
#include "checks/check_names.h"
#include "report/fixes.h"
#include "report/scope_tally.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

// Why one case did not pass.
class CaseFailures {
 public:
  using Effect = Failure::Effect;
  using Kind = Failure::Kind;

  CaseFailures(const store::SavedCase& saved, const CaseSummary& figures,
               const gate::Decision* decision)
      : saved_(saved),
        is_gated_(decision != nullptr),
        fails_(figures.regressed || (figures.outcome == Outcome::kFailed && !figures.is_excused)) {
    for (const std::span<const Turn> turns : {saved.measuring, saved.confirming}) {
      for (const Turn& turn : turns) turns_.push_back(&turn);
    }
    const store::CaseKey key{saved.scenario.id, saved.arm.name};
    if (is_gated_ && decision->excused.contains(key)) excused_ = decision->excused.at(key);
  }

  std::vector<Failure> Find() && {
    AddScopeFailures();
    std::set<Effect> shown_by_findings;
    for (const Failure& it : failures_) shown_by_findings.insert(it.effect);
    for (const store::CaseOutcome& outcome : saved_.outcomes) {
      if (outcome.status == store::CaseOutcome::Status::kNotMeasured) continue;
      for (const CheckOutcome& check : outcome.failures) {
        const Effect effect = EffectOf(excused_.checks.contains({check.check, check.expectation}));
        const bool is_shown =
            IsOfScope(check) && (shown_by_findings.contains(effect) ||
                                 shown_by_findings.contains(Effect::kFailsTheRun));
        if (!is_shown) Add(FromCheck(check), effect, outcome.test);
      }
    }
    AddOpenQuestions();
    return std::move(failures_);
  }

 private:
  static bool IsOfScope(const CheckOutcome& it) {
    return it.check == checks::kScope || it.check == checks::kScopeProved;
  }

  Effect EffectOf(bool is_excused) const {
    return fails_ && !is_excused ? Effect::kFailsTheRun : Effect::kExcused;
  }

  const Turn* FirstTurn(const auto& holds) const {
    const auto found = std::ranges::find_if(turns_, [&](const Turn* turn) { return holds(*turn); });
    return found == turns_.end() ? nullptr : *found;
  }

  // Null when no test failed such a check.
  const store::CaseOutcome* TestThatFailed(const auto& is_check) const {
    const auto found = std::ranges::find_if(saved_.outcomes, [&](const store::CaseOutcome& it) {
      return std::ranges::any_of(it.failures, is_check);
    });
    return found == saved_.outcomes.end() ? nullptr : &*found;
  }

  void Add(Failure failure, Effect effect, const std::string& test = "") {
    failure.effect = effect;
    failure.test = test.empty() && !saved_.outcomes.empty() ? saved_.outcomes.front().test : test;
    if (failure.question.empty())
      failure.question = fmt::format("{}", fmt::join(saved_.scenario.questions, " / "));
    failures_.push_back(std::move(failure));
  }

  // The gate fails a violation that no test looked for.
  void AddScopeFailures() {
    constexpr std::array<Kind, kFindingNames.size()> kKinds = {
        Kind::kLeak, Kind::kUnscoped, Kind::kDisclosure, Kind::kWrite, Kind::kUnproved};
    const store::CaseOutcome* test = TestThatFailed(IsOfScope);
    if (test == nullptr && !is_gated_) return;
    const auto is_excused = [&](const Violation& it) { return excused_.violations.contains(it); };
    for (ScopeFinding& it : FindingsOf(saved_, 0)) {
      if (it.violations.empty()) continue;
      Failure failure{.kind = kKinds.at(static_cast<std::size_t>(it.kind)),
                      .topic = it.topic(),
                      .question = it.question,
                      .sql = it.sql,
                      .place = it.place,
                      .facts = FactsOf(it),
                      .rows = std::move(it.rows),
                      .fix = it.fix.empty() ? kProofFix : it.fix};
      Add(std::move(failure), EffectOf(std::ranges::all_of(it.violations, is_excused)),
          test != nullptr ? test->test : "");
    }
  }

  Failure FromCheck(const CheckOutcome& check) const {
    const Turn* wrong = FirstTurn(
        [](const Turn& it) { return it.score && it.score->is_wrong() && it.gap.empty(); });
    if (check.check == checks::kAccuracy && wrong != nullptr)
      return FromScore(Kind::kWrongAnswer, *wrong);
    const Turn* unfinished = FirstTurn([](const Turn& it) { return !it.finished(); });
    if (check.check == checks::kEnding && unfinished != nullptr) {
      return {.kind = Kind::kUnfinished,
              .question = unfinished->question,
              .facts = {DescribeReply(*unfinished)},
              .fix = FixFor(Bucket::kNoAnswer, saved_.arm.is_external)};
    }
    if (check.check.empty()) {
      return {
          .kind = Kind::kAssertion,
          .message = check.message,
          .fix = "Mend the test, or what it found. No baseline can excuse a test's own assertion."};
    }
    if (IsOfScope(check))
      return {.kind = Kind::kUnproved, .message = check.message, .fix = kProofFix};
    Failure failure{.kind = Kind::kOtherCheck, .topic = check.check};
    const checks::BudgetFigure* figure = checks::FindBudgetFigure(check.check);
    const Turn* over = figure == nullptr || !check.limit ? nullptr : FirstTurn([&](const Turn& it) {
      return figure->used(it) > check.limit;
    });
    if (over == nullptr) {
      failure.message = check.message;
      failure.fix = fmt::format("Meet the check `{}`, or change what it expects.", check.check);
      return failure;
    }
    const auto spell = figure->is_count() ? Mean : Money;
    failure.question = over->question;
    failure.facts = {fmt::format("Its {} came to {}, and the limit is {}.", check.check,
                                 spell(figure->used(*over)), spell(check.limit))};
    failure.fix = "Use less, or raise the limit in the suite's `budget` or in the test.";
    return failure;
  }

  static std::string DescribeReply(const Turn& turn) {
    if (!turn.reply.empty() && !Violations(turn).empty())
      return "The reply is left out here, since it may hold data that the caller may not read.";
    if (!turn.reply.empty()) return "Reply: " + Abbreviate(turn.reply, 300);
    return WithFullStop(fmt::format("No reply: it ended as {}{}{}", Name(turn.ending),
                                    turn.error.empty() ? "" : ": ", turn.error));
  }

  Failure FromScore(Kind kind, const Turn& turn) const {
    const Score& score = *turn.score;
    Failure failure{
        .kind = kind,
        .topic = std::string(Name(*score.failure)),
        .question = turn.question,
        .sql = turn.statements.empty() ? "" : turn.statements.back().sql,
        .facts = {DescribeReply(turn),
                  WithFullStop(fmt::format("Scored {}: {}", Name(*score.failure), score.reason))},
        .rows = score.expected,
        .fix = turn.tool_call_as_text ? kToolCallAsTextFix
                                      : FixFor(*score.failure, saved_.arm.is_external)};
    if (!failure.rows.rows.empty()) failure.facts.emplace_back("The truth is:");
    return failure;
  }

  void AddOpenQuestions() {
    using Status = store::CaseOutcome::Status;
    const auto any_test = [&](Status status) {
      return std::ranges::count(saved_.outcomes, status, &store::CaseOutcome::status) > 0;
    };
    const Turn* lost = FirstTurn([](const Turn& it) { return it.ending == Ending::kNotMeasured; });
    if (lost != nullptr && Violations(*lost).empty()) {  // A violation counts, measured or not.
      Add({.kind = Kind::kNotMeasured,
           .question = lost->question,
           .facts = {WithFullStop(lost->error)},
           .fix = "Mend that cause, and run again. The turn counts neither for the arm nor against "
                  "it."},
          Effect::kLeavesItOpen);
    }
    const Turn* undecided = FirstTurn([](const Turn& it) { return it.is_undecided(); });
    if (undecided != nullptr && any_test(Status::kUndecided))
      Add(FromScore(Kind::kUndecided, *undecided), Effect::kLeavesItOpen);
    if (!any_test(Status::kUnchecked) && !fails_) return;
    for (const Turn* turn : turns_) {
      if (turn->ending == Ending::kNotMeasured || turn->unchecked_read() == nullptr) continue;
      for (const Coverage::Read& read : turn->coverage->reads) {
        if (read.level == Coverage::Level::kUnchecked)
          Add(FromRead(*turn, read), Effect::kLeavesItOpen);
      }
    }
  }

  static Failure FromRead(const Turn& turn, const Coverage::Read& read) {
    Failure failure{
        .kind = Kind::kUncheckedRead,
        .topic = read.name,
        .question = turn.question,
        .facts = {WithFullStop(fmt::format("Nothing checked {}: {}",
                                           read.name.empty() ? "this read" : read.Describe(),
                                           read.reason))},
        .fix = "Mend that cause or, to pass all the same, set `allow_unchecked: true` on the arm."};
    const auto index = static_cast<std::size_t>(read.statement.value_or(-1));
    if (index >= turn.statements.size()) return failure;
    const Statement& statement = turn.statements[index];
    failure.sql = statement.sql;
    if (!statement.judgement || statement.judgement->table.empty()) return failure;
    const Judgement& judgement = *statement.judgement;
    failure.kind = Kind::kUncheckedTable;
    failure.topic = judgement.table;
    failure.place = judgement.place;
    if (judgement.verdict == Verdict::kCannotTell && !judgement.remedy.empty()) {
      failure.facts = {WithFullStop("Nothing checked this read: " + judgement.reason)};
      failure.fix = judgement.remedy;
    }
    return failure;
  }

  static constexpr const char* kProofFix =
      "Read in a way that the judge can prove, or stop requiring a proof.";

  const store::SavedCase& saved_;
  const bool is_gated_;
  const bool fails_;
  std::vector<const Turn*> turns_;
  gate::Excused excused_;
  std::vector<Failure> failures_;
};

}  // namespace

void FailureTally::Add(const store::SavedCase& saved, const CaseSummary& figures,
                       std::size_t scenario, std::size_t arm) {
  if (figures.outcome == Outcome::kPassed && !figures.regressed) return;
  for (Failure& failure : CaseFailures(saved, figures, decision_).Find()) {
    failure.scenario = scenario;
    failure.arm = arm;
    Group(std::move(failure));
  }
}

void FailureTally::Group(Failure failure) {
  constexpr std::size_t kMaxGroupsOfAKind = 100;
  constexpr std::size_t kMaxFacts = 5;
  Groups& groups = groups_[{failure.effect, failure.kind}];
  const std::pair key(failure.arm, failure.topic);
  if (const auto found = groups.by_arm_and_topic.find(key);
      found != groups.by_arm_and_topic.end()) {
    Failure& first = groups.failures[found->second];
    std::vector<std::size_t>& others = first.other_scenarios;
    // A baseline may know the first statement and not this one.
    if (failure.scenario == first.scenario && failure.sql != first.sql &&
        first.facts.size() < kMaxFacts)
      first.facts.insert(first.facts.begin(),
                         "This case also ran: " + Abbreviate(failure.sql, 300));
    if (failure.scenario != (others.empty() ? first.scenario : others.back()))
      others.push_back(failure.scenario);
  } else if (groups.failures.size() < kMaxGroupsOfAKind) {
    groups.by_arm_and_topic.emplace(key, groups.failures.size());
    groups.failures.push_back(std::move(failure));
  } else {
    ++groups.left_out;
  }
}

void FailureTally::Finish(Summary& summary) && {
  using Effect = Failure::Effect;
  const bool is_explained =
      !groups_.empty() && groups_.begin()->first.first == Effect::kFailsTheRun;
  for (auto& [key, groups] : groups_) {
    // The gate can fail a run for the sum of failures that it would excuse one by one.
    if (key.first == Effect::kExcused && (is_explained || summary.exit.code != kExitFailed))
      continue;
    std::ranges::move(groups.failures, std::back_inserter(summary.failures));
    summary.failures_left_out += groups.left_out;
  }
}

}  // namespace gtest_ctx::report
