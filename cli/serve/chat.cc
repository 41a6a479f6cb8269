#include "cli/serve/chat.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/hash.h"
#include "base/interrupt.h"
#include "base/text.h"

namespace gtest_ctx::serve {

Chat::Chat(LiveSuite& live_suite, std::filesystem::path folder)
    : live_suite_(live_suite),
      folder_(std::move(folder)),
      subject_(live_suite.harness().SubjectOf({})) {}

Prompt Chat::Admit(std::string_view question, const std::string& scenario_id) const {
  Prompt prompt{.question = std::string(Trim(question))};
  if (prompt.question.empty()) throw Refusal(Refusal::kMalformed, "The question is blank.");
  if (!can_go_on_) {
    throw Refusal(Refusal::kEnded,
                  "An arm missed an answer in this conversation, so a follow-up would not be "
                  "compared fairly. Start a new conversation.");
  }
  if (const std::optional<session::Stop> stop = live_suite_.ledger().ReasonToStop()) {
    throw Refusal(Refusal::kCapReached,
                  fmt::format("No more questions can be asked: {}.", stop->reason));
  }
  prompt.scenario = FindScenario(prompt.question, scenario_id);
  if (prompt.scenario != nullptr) return prompt;

  if (prompt.question.size() > kMaxQuestionBytes) {
    throw Refusal(Refusal::kTooLarge,
                  fmt::format("A question has at most {} bytes.", Grouped(kMaxQuestionBytes)));
  }
  if (!scenario_id.empty()) {
    throw Refusal(Refusal::kMalformed,
                  fmt::format("The suite has no scenario '{}' that asks this as question {}.",
                              Excerpt(scenario_id), exchanges_.size() + 1));
  }
  if (!live_suite_.Covers(live_suite_.typed_id(), static_cast<int>(exchanges_.size()))) {
    throw Refusal(Refusal::kNotCovered, live_suite_.WhyLimited());
  }
  return prompt;
}

// A truth holds only after the same earlier questions, asked by the same subject.
bool Chat::Continues(const Scenario& scenario, const std::string& question) const {
  const std::size_t step = exchanges_.size();
  if (step >= scenario.questions.size() || scenario.questions[step].ask != question) return false;
  for (std::size_t i = 0; i < step; ++i) {
    if (scenario.questions[i].ask != exchanges_[i].prompt.question) return false;
  }
  return step == 0 || live_suite_.harness().SubjectOf(scenario) == subject_;
}

const Scenario* Chat::FindScenario(const std::string& question, const std::string& id) const {
  const auto preference = [&](const Scenario& it) {
    return std::tuple(live_suite_.Covers(it.id, static_cast<int>(exchanges_.size())),
                      !exchanges_.empty() && exchanges_.back().prompt.scenario == &it,
                      live_suite_.harness().SubjectOf(it) == subject_);
  };
  const Scenario* best = nullptr;
  for (const Scenario& scenario : live_suite_.suite().scenarios) {
    if ((!id.empty() && scenario.id != id) || !Continues(scenario, question)) continue;
    if (best == nullptr || preference(scenario) > preference(*best)) best = &scenario;
  }
  return best;
}

const std::string& Chat::IdOf(const Prompt& prompt) const {
  return prompt.scenario != nullptr ? prompt.scenario->id : live_suite_.typed_id();
}

void Chat::Begin(const Prompt& first) {
  if (first.scenario != nullptr) subject_ = live_suite_.harness().SubjectOf(*first.scenario);
  for (const harness::EquippedArm& arm : live_suite_.harness().arms()) {
    conversations_.emplace_back(live_suite_.harness(), arm.name(), live_suite_.model(),
                                live_suite_.reviewer(), subject_);
  }
}

// A run's plan lists its questions, so each new one means writing the run again.
void Chat::StartSaving(std::optional<store::RunWriter>& writer) const {
  store::Plan plan = live_suite_.plan();
  store::PlannedScenario& planned = plan.scenarios.emplace_back();
  planned.id = IdOf(exchanges_.back().prompt);
  for (const Exchange& it : exchanges_) planned.questions.push_back(it.prompt.question);
  planned.hash = ShortHash(fmt::format("{}", fmt::join(planned.questions, "\n")));
  for (const store::PlannedArm& arm : plan.arms) plan.cases.push_back({planned.id, arm.name});
  plan.warnings.emplace_back("This is one conversation, not a run of the suite.");

  using enum store::RunWriter::Replaced;
  writer.emplace(folder_, plan, /*resume=*/false,
                 exchanges_.size() == 1 ? kSetAsideIfPaidFor : kDiscarded);
  for (const Exchange& exchange : exchanges_) {
    for (Turn turn : exchange.turns) {
      turn.key.scenario = planned.id;
      writer->Append(turn);
    }
  }
}

const Exchange& Chat::Ask(const Prompt& prompt, const Observer& observer) {
  const std::size_t step = exchanges_.size();
  const Scenario* scenario = prompt.scenario;
  std::optional<session::AnswerKeys> keys;
  if (scenario != nullptr) keys.emplace(live_suite_.harness(), std::vector{scenario});
  const accuracy::AnswerKey* answers = keys ? keys->Find(scenario->questions[step]) : nullptr;

  can_go_on_ = false;  // Until every arm has answered.
  if (step == 0) Begin(prompt);
  Exchange& exchange = exchanges_.emplace_back(Exchange{.prompt = prompt});
  std::optional<store::RunWriter> writer;
  if (!folder_.empty()) StartSaving(writer);

  for (std::size_t i = 0; i < conversations_.size(); ++i) {
    const std::string& arm = live_suite_.harness().arms()[i].name();
    if (Interrupted() || (observer.starting && !observer.starting(arm))) return exchange;
    session::AssessedConversation& conversation = conversations_[i];
    conversation.Watch(observer.progressed);
    Turn& turn = exchange.turns.emplace_back(
        conversation.Ask({.scenario = IdOf(prompt), .arm = arm, .step = static_cast<int>(step)},
                         prompt.question, answers));
    if (scenario != nullptr && scenario->gaps.contains(arm)) turn.gap = scenario->gaps.at(arm);
    if (!first_error_) first_error_ = conversation.error();
    live_suite_.ledger().Add(turn);
    if (observer.finished) observer.finished(turn);
    if (writer) writer->Append(turn);
  }
  if (first_error_) live_suite_.Reconnect();
  can_go_on_ = !first_error_;
  return exchange;
}

}  // namespace gtest_ctx::serve
