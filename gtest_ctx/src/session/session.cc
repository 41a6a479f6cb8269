#include "session/session.h"

#include <algorithm>
#include <set>
#include <utility>

#include "session/planning.h"

namespace gtest_ctx::session {
namespace {

using ScenariosById = std::map<std::string, const Scenario*>;

ScenariosById IndexScenarios(const Suite& suite) {
  ScenariosById index;
  for (const Scenario& scenario : suite.scenarios) index.emplace(scenario.id, &scenario);
  return index;
}

// In the order of their first case.
std::vector<const Scenario*> ScenariosOf(const std::vector<store::CaseKey>& cases,
                                         const ScenariosById& all) {
  std::vector<const Scenario*> selected;
  std::set<const Scenario*> seen;
  for (const store::CaseKey& key : cases) {
    const Scenario* scenario = all.at(key.scenario);
    if (seen.insert(scenario).second) selected.push_back(scenario);
  }
  return selected;
}

std::int64_t CountTurns(const store::Plan& plan, const ScenariosById& all) {
  std::int64_t questions = 0;
  for (const store::CaseKey& key : plan.cases) {
    questions += std::ssize(all.at(key.scenario)->questions);
  }
  return questions * plan.repeats;
}

Turn NotAsked(TurnKey key, const Scenario& scenario, std::string why) {
  std::string question = scenario.questions[static_cast<std::size_t>(key.step)].ask;
  return {.key = std::move(key),
          .question = std::move(question),
          .ending = Ending::kNotMeasured,
          .error = std::move(why)};
}

}  // namespace

Session::Session(const Suite& suite, std::vector<Arm> arms, Settings settings,
                 std::vector<store::CaseKey> cases, store::Shard shard)
    : settings_(std::move(settings)),
      suites_repeats_(suite.repeats),
      model_(std::ranges::any_of(arms, &Arm::needs_model) ? ChooseModel(suite, settings_)
                                                          : NoModel()),
      harness_(WithSettings(suite, settings_), std::move(arms)),
      scenarios_(IndexScenarios(harness_.suite())),
      answers_(harness_, ScenariosOf(cases, scenarios_)),
      plan_(MakePlan(harness_, settings_, model_, std::move(cases), shard)),
      ledger_(settings_, CountTurns(plan_, scenarios_)) {
  plan_.warnings.insert(plan_.warnings.end(), answers_.warnings().begin(),
                        answers_.warnings().end());
  Schedule();
}

// The arms take turns, also at going first, so that a provider's slow minute and a cold connection
// fall on all of them alike.
void Session::Schedule() {
  for (const store::CaseKey& key : plan_.cases) jobs_of_case_[key] = {};
  const std::size_t arms = harness_.arms().size();
  std::size_t first = 0;
  for (const Scenario* scenario : ScenariosOf(plan_.cases, scenarios_)) {
    for (int repeat = 0; repeat < plan_.repeats; ++repeat) {
      for (std::size_t place = 0; place < arms; ++place) {
        const harness::EquippedArm& arm = harness_.arms()[(first + repeat + place) % arms];
        const auto selected = jobs_of_case_.find({scenario->id, arm.name()});
        if (selected == jobs_of_case_.end()) continue;
        selected->second.push_back(jobs_.size());
        jobs_.push_back({scenario, &arm, repeat});
      }
    }
    ++first;
  }
}

void Session::Start(const std::filesystem::path& folder) {
  writer_ = std::make_unique<store::RunWriter>(folder, plan_, settings_.resume);
  pool_.emplace(jobs_.size(), plan_.jobs, [this](std::size_t job) {
    jobs_[job].turns = Converse(jobs_[job], Purpose::kMeasuring);
  });
}

std::vector<Turn> Session::AlreadyPaidFor(TurnKey key, std::size_t questions) const {
  std::vector<Turn> kept;
  for (; settings_.resume && kept.size() < questions; ++key.step) {
    std::optional<Turn> turn = writer_->FindMeasured(key);
    if (!turn) break;
    kept.push_back(*std::move(turn));
  }
  // Going on from the middle of a conversation takes its transcript. With a recording or a script
  // it is free to start again, and only then are the requests the recorded ones.
  const bool is_paid_for =
      harness_.arm(key.arm).toolbox().agent || (plan_.origin == Origin::kLive && !plan_.recording);
  const bool can_restore = !settings_.redact && is_paid_for;
  if (kept.size() < questions && !can_restore) kept.clear();
  return kept;
}

std::vector<Turn> Session::Converse(const Job& job, Purpose purpose) {
  const Scenario& scenario = *job.scenario;
  const std::size_t questions = scenario.questions.size();
  TurnKey key{scenario.id, job.arm->name(), purpose, job.repeat};
  std::vector<Turn> turns;
  std::string why_not_asked = "the question before it was not measured";
  try {
    turns = AlreadyPaidFor(key, questions);
    for (std::size_t i = 0; i < turns.size(); ++i) ledger_.AddResumed();
    if (turns.size() == questions) return turns;

    AssessedConversation conversation(harness_, key.arm, *model_.model,
                                      harness_.SubjectOf(scenario));
    for (const Turn& kept : turns) conversation.Restore(kept);
    while (turns.size() < questions && !conversation.error()) {
      if (ledger_.ReasonToStop()) {
        why_not_asked = "the run had stopped";
        break;
      }
      key.step = static_cast<int>(turns.size());
      turns.push_back(AskAndSave(conversation, key, scenario));
    }
  } catch (const std::exception& error) {
    ledger_.NoteError(key, std::current_exception());
    why_not_asked = error.what();
  }
  while (turns.size() < questions) {
    key.step = static_cast<int>(turns.size());
    turns.push_back(NotAsked(key, scenario, why_not_asked));
  }
  return turns;
}

Turn Session::AskAndSave(AssessedConversation& conversation, const TurnKey& key,
                         const Scenario& scenario) {
  const Question& question = scenario.questions[static_cast<std::size_t>(key.step)];
  Turn turn = conversation.Ask(key, question.ask, answers_.Find(question));
  if (const auto gap = scenario.gaps.find(key.arm); gap != scenario.gaps.end()) {
    turn.gap = gap->second;
  }
  ledger_.Add(turn);
  if (conversation.error()) ledger_.NoteError(key, conversation.error());
  writer_->Append(turn);
  return turn;
}

// Memory holds no transcript for long: a second test of the same case reads it back. What is saved
// under redaction would not do for that.
std::vector<Turn> Session::Collect(Job& job) {
  if (settings_.redact) return job.turns;
  if (!job.turns.empty()) return std::exchange(job.turns, {});
  std::vector<Turn> turns;
  TurnKey key{job.scenario->id, job.arm->name(), Purpose::kMeasuring, job.repeat};
  for (; key.step < std::ssize(job.scenario->questions); ++key.step) {
    turns.push_back(writer_->Find(key).value_or(NotAsked(key, *job.scenario, "it was not run")));
  }
  return turns;
}

Result Session::Await(const store::CaseKey& key, const std::function<void()>& while_waiting) {
  constexpr std::chrono::milliseconds kTick(100);
  const Scenario& scenario = *scenarios_.at(key.scenario);
  Result result{.scenario = key.scenario,
                .arm = key.arm,
                .where = scenario.where,
                .budget = BudgetOf(harness_.suite(), scenario),
                .min_correct = plan_.min_correct};
  for (const std::size_t job : jobs_of_case_.at(key)) {
    while (!pool_->WaitFor(job, kTick)) while_waiting();
    for (Turn& turn : Collect(jobs_[job])) result.turns.push_back(std::move(turn));
  }
  return result;
}

std::vector<Turn> Session::Confirm(const store::CaseKey& key, int repeat) {
  const Job job{scenarios_.at(key.scenario), &harness_.arm(key.arm), repeat};
  std::vector<Turn> turns;
  pool_->RunNow([&] { turns = Converse(job, Purpose::kConfirming); });
  return turns;
}

void Session::Save(const store::CaseOutcome& outcome) {
  try {
    writer_->Append(outcome);
  } catch (const Outage&) {
    ledger_.NoteError({}, std::current_exception());
  }
}

// What a filter, --arms or --repeats left out of this run is still wanted.
bool Session::IsObsolete(const TurnKey& key) const {
  const auto scenario = scenarios_.find(key.scenario);
  return scenario == scenarios_.end() || key.step >= std::ssize(scenario->second->questions) ||
         std::ranges::count(harness_.suite().arms, key.arm, &ArmEntry::name) == 0 ||
         (key.purpose == Purpose::kMeasuring &&
          key.repeat >= std::max(suites_repeats_, plan_.repeats));
}

std::unique_ptr<store::RunWriter> Session::Finish() {
  pool_.reset();
  if (model_.recorder != nullptr && ledger_.went_smoothly()) {
    model_.recorder->Prune([this](const TurnKey& key) { return IsObsolete(key); });
  }
  return std::move(writer_);
}

}  // namespace gtest_ctx::session
