#include "session/session.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/interrupt.h"
#include "model/accounting.h"
#include "session/earlier_attempt.h"
#include "session/planning.h"
#include "session/turn_secrets.h"
#include "store/earlier_runs.h"
#include "types/dialect.h"

namespace gtest_ctx::session {
namespace {

constexpr std::chrono::milliseconds kTick(100);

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

// As opposed to an outage that every turn would meet, or an interrupt.
bool MayBeTheTurnsOwnFault(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const LastingOutage&) {
    return false;
  } catch (const std::exception&) {
    return !Interrupted();
  }
}

// The leak check of the model's first statement would make this copy while every turn waited.
void CopyRowsAhead(const harness::EquippedArm& arm, const std::string& subject) {
  const bool is_local =
      arm.copy().spec.url.empty() && !DialectOf(arm.database().engine()).bills_statements;
  if (arm.auditor() == nullptr || !is_local || !arm.HasSqlTool()) return;
  try {
    arm.auditor()->own_rows().Of(subject, {});
  } catch (const Outage&) {  // NOLINT(bugprone-empty-catch): a check that needs it tries again.
  }
}

}  // namespace

Session::Session(const Suite& suite, std::vector<Arm> arms, Settings settings,
                 std::vector<store::CaseKey> cases, const store::Shard& shard)
    : settings_(std::move(settings)),
      suites_repeats_(suite.repeats),
      model_(std::ranges::any_of(arms, &Arm::needs_model) ? ChooseModel(suite, settings_)
                                                          : NoModel()),
      reviewer_(ChooseReviewer(suite, settings_, model_)),
      harness_(WithSettings(suite, settings_), std::move(arms)),
      scenarios_(IndexScenarios(harness_.suite())),
      answers_(harness_, ScenariosOf(cases, scenarios_)),
      gateway_recording_(std::ranges::any_of(harness_.arms(), &harness::EquippedArm::gateway)
                             ? ChooseGatewayRecording(suite, settings_)
                             : nullptr),
      inputs_(harness_, answers_, model_.replayed),
      plan_(MakePlan(harness_, settings_, model_, std::move(cases), shard)),
      ledger_(settings_, CountTurns(plan_, scenarios_)) {
  plan_.calibration = reviewer_->calibration();
  plan_.warnings.insert(plan_.warnings.end(), answers_.warnings().begin(),
                        answers_.warnings().end());
  for (const store::PlannedScenario& it : plan_.scenarios) scenario_hashes_[it.id] = it.hash;
  Schedule();
  std::vector<TurnKey> of_model;
  std::vector<TurnKey> of_gateway;
  for (const auto& [scenario, arm] : plan_.cases) {
    if (!harness_.arm(arm).toolbox().agent) of_model.push_back({scenario, arm});
    if (harness_.arm(arm).gateway() != nullptr) of_gateway.push_back({scenario, arm});
  }
  if (model_.recorder != nullptr) model_.recorder->Reserve(of_model);
  if (gateway_recording_) gateway_recording_->Reserve(of_gateway);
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

std::filesystem::path Session::Start(const std::filesystem::path& folder) {
  writer_ = std::make_unique<store::RunWriter>(folder, plan_, settings_.resume);
  folder_ = folder;
  const auto pays = [this](const harness::EquippedArm& arm) { return PaysForEachReply(arm); };
  if (!settings_.redact && std::ranges::any_of(harness_.arms(), pays)) replies_.emplace(folder);
  pool_.emplace(jobs_.size(), plan_.jobs, [this](std::size_t job) {
    jobs_[job].turns = Converse(jobs_[job], Purpose::kMeasuring);
  });
  if (!jobs_.empty() && !settings_.resume && PaysForEachReply(*jobs_.front().arm)) {
    CopyRowsAhead(*jobs_.front().arm, harness_.SubjectOf(*jobs_.front().scenario));
  }
  return writer_->set_aside();
}

// A recording or a script gives a reply again for nothing.
bool Session::PaysForEachReply(const harness::EquippedArm& arm) const {
  if (arm.gateway() != nullptr) return !gateway_recording_;
  return arm.toolbox().agent || (plan_.origin == Origin::kLive && !plan_.recording);
}

drive::GatewayUse Session::GatewayUse() const {
  return {gateway_recording_.get(), [this](const std::optional<Usage>& paid) {
            if (!paid) return ledger_.CapReachedWith(std::nullopt, 0);
            return ledger_.CapReachedWith(paid->total(),
                                          plan_.prices ? model::Cost(*paid, *plan_.prices) : 0);
          }};
}

std::string Session::InputsOf(const TurnKey& key) const {
  const Scenario& scenario = *scenarios_.at(key.scenario);
  // A redacted turn has no reply to review again.
  return inputs_.HashOf(key, scenario.questions[static_cast<std::size_t>(key.step)]) +
         (settings_.redact ? reviewer_->Fingerprint() : "");
}

std::vector<Turn> Session::AlreadyPaidFor(TurnKey key, std::size_t questions) const {
  const harness::EquippedArm& arm = harness_.arm(key.arm);
  // Its recording may have changed since, and gives the turn again for nothing.
  if (arm.gateway() != nullptr && gateway_recording_) return {};
  model::Recording* recorder = arm.toolbox().agent ? nullptr : model_.recorder;
  std::vector<Turn> kept;
  for (; settings_.resume && kept.size() < questions; ++key.step) {
    std::optional<Turn> turn = writer_->FindMeasured(key, InputsOf(key));
    if (!turn || (recorder != nullptr && !recorder->Holds(*turn))) break;
    kept.push_back(*std::move(turn));
  }
  // Going on from the middle of a conversation takes its transcript. With a recording or a script
  // it is free to start again, and only then are the requests the recorded ones.
  const bool can_restore = !settings_.redact && PaysForEachReply(arm);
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
    for (Turn& kept : turns) {
      ReviewAgain(kept, scenario);
      ledger_.AddResumed();
      database_use_.Note(kept);
      if (replies_) replies_->Release(kept.key);
    }
    if (turns.size() == questions) return turns;

    LoggedModel model(*model_.model, replies_ && PaysForEachReply(*job.arm) ? &*replies_ : nullptr);
    AssessedConversation conversation(harness_, key.arm, model, *reviewer_,
                                      harness_.SubjectOf(scenario), GatewayUse());
    for (const Turn& kept : turns) conversation.Restore(kept);
    while (turns.size() < questions && !conversation.error()) {
      if (ledger_.ReasonToStop()) {
        why_not_asked = "the run had stopped";
        break;
      }
      key.step = static_cast<int>(turns.size());
      const std::string& question = scenario.questions[turns.size()].ask;
      turns.push_back(
          AssessAndSave(conversation, Drive(conversation, model, key, question), scenario));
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

// A change of labels or of grader applies to a turn that is not asked again.
void Session::ReviewAgain(Turn& kept, const Scenario& scenario) {
  const accuracy::AnswerKey* answers =
      answers_.Find(scenario.questions[static_cast<std::size_t>(kept.key.step)]);
  if (answers == nullptr || settings_.redact) return;
  Turn reviewed = kept;
  if (reviewer_->ReviewAgain(reviewed, *answers, !ledger_.ReasonToStop()))
    ledger_.AddGrading(reviewed);
  HideSecrets(reviewed);
  if (reviewed == kept) return;
  kept = std::move(reviewed);
  writer_->Append(kept, InputsOf(kept.key));
}

drive::Transcript Session::Drive(AssessedConversation& conversation, LoggedModel& model,
                                 const TurnKey& key, const std::string& question) {
  if (!replies_) return conversation.Drive(key, question);
  const std::string stamp = scenario_hashes_.at(key.scenario) + '.' + InputsOf(key);
  const harness::EquippedArm& arm = harness_.arm(key.arm);
  const bool is_agent = arm.toolbox().agent && PaysForEachReply(arm);
  if (auto saved = is_agent ? replies_->FindAgentTurn(key, stamp) : std::nullopt) {
    conversation.Restore(saved->turn);
    return *std::move(saved);
  }
  model.StartTurn(stamp);
  drive::Transcript transcript = conversation.Drive(key, question);
  if (!transcript.error) {
    if (is_agent) replies_->SaveAgentTurn(transcript, stamp);
  } else if (model.only_repeated() && MayBeTheTurnsOwnFault(transcript.error)) {
    replies_->Forget(key);  // Or a reply that hangs a tool would do so in every resumed run.
  }
  return transcript;
}

Turn Session::AssessAndSave(AssessedConversation& conversation, drive::Transcript transcript,
                            const Scenario& scenario) {
  const TurnKey key = transcript.turn.key;
  const Question& question = scenario.questions[static_cast<std::size_t>(key.step)];
  const std::string inputs = InputsOf(key);
  if (const auto gap = scenario.gaps.find(key.arm); gap != scenario.gaps.end()) {
    transcript.turn.gap = gap->second;
  }
  Turn turn = conversation.Assess(std::move(transcript), answers_.Find(question));
  // A measured turn whose inputs have changed was another agent's, or about other data.
  if (const std::optional<Turn> earlier = settings_.resume ? writer_->Find(key) : std::nullopt;
      earlier && (earlier->ending == Ending::kNotMeasured || writer_->FindMeasured(key, inputs))) {
    KeepViolations(*earlier, turn);
  }
  database_use_.Note(turn);
  database_use_.Settle(turn);
  ledger_.Add(turn);
  if (conversation.error()) ledger_.NoteError(key, conversation.error());
  writer_->Append(turn, inputs);
  if (replies_ && turn.ending != Ending::kNotMeasured) replies_->Release(key);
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
  SettleSilentTurns(result, while_waiting);
  return result;
}

// The turn that shows the agent's use of the database may be a later one.
void Session::SettleSilentTurns(Result& result, const std::function<void()>& while_waiting) {
  if (std::ranges::none_of(result.turns, DatabaseUse::IsAwaitedBy)) return;
  for (std::size_t job = 0; job < jobs_.size() && !database_use_.WasShownBy(result.arm); ++job) {
    while (jobs_[job].arm->name() == result.arm && !pool_->WaitFor(job, kTick)) while_waiting();
  }
  for (Turn& turn : result.turns) {
    try {
      if (database_use_.Settle(turn)) writer_->Append(turn, InputsOf(turn.key));
    } catch (const Outage&) {
      ledger_.NoteError(turn.key, std::current_exception());
    }
  }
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
  replies_.reset();
  if (const auto billed = harness_.BilledStatements(); billed && writer_) {
    writer_->SaveBilledStatements(*billed);
  }
  if (const Progress progress = ledger_.progress();
      ledger_.went_smoothly() && progress.done == progress.planned) {
    store::RemoveSuperseded(folder_, plan_);
  }
  if (ledger_.went_smoothly()) {
    const auto is_obsolete = [this](const TurnKey& key) { return IsObsolete(key); };
    if (model_.recorder != nullptr) model_.recorder->Prune(is_obsolete);
    if (gateway_recording_) gateway_recording_->Prune(is_obsolete);
    reviewer_->Prune(is_obsolete);
  }
  return std::move(writer_);
}

}  // namespace gtest_ctx::session
