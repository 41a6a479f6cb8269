#include "gtest_ctx/evaluate.h"

#include <algorithm>

#include "run/answer_keys.h"
#include "run/conversation.h"
#include "run/harness.h"
#include "run/planning.h"

namespace gtest_ctx {

Result Evaluate(Suite suite, const Scenario& scenario, const Arm& arm, Model& model) {
  const auto entry = std::ranges::find(suite.arms, arm.name, &ArmEntry::name);
  if (entry == suite.arms.end()) {
    suite.arms.push_back({.name = arm.name});
  } else {
    run::CheckOptions(arm, entry->options);
    entry->options.ThrowIfMistaken();
  }
  Result result{.scenario = scenario.id,
                .arm = arm.name,
                .where = scenario.where,
                .budget = run::BudgetOf(suite, scenario),
                .min_correct = suite.min_correct.value_or(suite.repeats)};
  const run::Harness harness(std::move(suite), {arm});
  const run::AnswerKeys answers(harness, {&scenario});

  for (int repeat = 0; repeat < harness.suite().repeats; ++repeat) {
    run::Conversation conversation(harness.suite(), harness.arm(arm.name), model,
                                   harness.SubjectOf(scenario));
    TurnKey key{.scenario = scenario.id, .arm = arm.name, .repeat = repeat};
    for (const Question& question : scenario.questions) {
      Turn& turn =
          result.turns.emplace_back(conversation.Ask(key, question.ask, answers.Find(question)));
      if (conversation.setback()) std::rethrow_exception(conversation.setback());
      if (scenario.gaps.contains(arm.name)) turn.gap = scenario.gaps.at(arm.name);
      ++key.step;
    }
  }
  return result;
}

}  // namespace gtest_ctx
