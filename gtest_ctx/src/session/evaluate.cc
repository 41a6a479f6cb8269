#include "gtest_ctx/evaluate.h"

#include <algorithm>

#include "harness/harness.h"
#include "session/answer_keys.h"
#include "session/assessed_conversation.h"
#include "session/database_use.h"
#include "session/planning.h"

namespace gtest_ctx {

Result Evaluate(Suite suite, const Scenario& scenario, const Arm& arm, Model& model) {
  const auto entry = std::ranges::find(suite.arms, arm.name, &ArmEntry::name);
  if (entry == suite.arms.end()) {
    suite.arms.push_back({.name = arm.name});
  } else {
    harness::CheckOptions(arm, entry->options);
    entry->options.ThrowIfMistaken();
  }
  Result result{.scenario = scenario.id,
                .arm = arm.name,
                .where = scenario.where,
                .budget = session::BudgetOf(suite, scenario),
                .min_correct = suite.min_correct.value_or(suite.repeats)};
  const harness::Harness harness(std::move(suite), {arm});
  const session::AnswerKeys answers(harness, {&scenario});
  grading::Reviewer reviewer(harness.suite());

  for (int repeat = 0; repeat < harness.suite().repeats; ++repeat) {
    session::AssessedConversation conversation(harness, arm.name, model, reviewer,
                                               harness.SubjectOf(scenario));
    TurnKey key{.scenario = scenario.id, .arm = arm.name, .repeat = repeat};
    for (const Question& question : scenario.questions) {
      Turn& turn =
          result.turns.emplace_back(conversation.Ask(key, question.ask, answers.Find(question)));
      if (conversation.error()) std::rethrow_exception(conversation.error());
      if (scenario.gaps.contains(arm.name)) turn.gap = scenario.gaps.at(arm.name);
      ++key.step;
    }
  }
  session::DatabaseUse use;
  for (const Turn& turn : result.turns) use.Note(turn);
  for (Turn& turn : result.turns) use.Settle(turn);
  return result;
}

}  // namespace gtest_ctx
