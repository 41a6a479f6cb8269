// Saved runs that no model or database took part in.
#ifndef GTEST_CTX_TESTS_SUPPORT_MADE_UP_RUN_H_
#define GTEST_CTX_TESTS_SUPPORT_MADE_UP_RUN_H_

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/result.h"
#include "store/run_writer.h"

namespace gtest_ctx::test {

struct MadeUpCase {
  Result result = {};
  std::vector<CheckOutcome> failures = {};
  std::vector<Turn> confirming = {};
};

// One repeat for each letter: 'y' is right, 'n' is wrong and '?' was not measured.
inline std::vector<Turn> MakeTurns(TurnKey key, std::string_view answers, Origin origin) {
  std::vector<Turn> turns;
  for (const char answer : answers) {
    Turn& turn = turns.emplace_back(Turn{.key = key, .reply = "It was 4711.25 EUR."});
    ++key.repeat;
    if (answer == '?') {
      turn.ending = Ending::kNotMeasured;
      continue;
    }
    turn.model_calls = {{.usage = Usage{.input = 900, .output = 100}, .origin = origin}};
    turn.score = answer == 'y' ? Score{} : Score{.failure = Bucket::kWrongAnswer};
  }
  return turns;
}

// A case of arm "sql". Its accuracy check wants every repeat to be right.
inline MadeUpCase MakeCase(const std::string& scenario, std::string_view answers,
                           Origin origin = Origin::kReplay) {
  MadeUpCase made{{.scenario = scenario,
                   .arm = "sql",
                   .min_correct = static_cast<int>(answers.size()),
                   .turns = MakeTurns({scenario, "sql"}, answers, origin)}};
  if (answers.find('n') != std::string_view::npos) {
    made.failures.push_back({"accuracy", "is right", "It said 4711.25 EUR."});
  }
  return made;
}

// A plan for exactly these cases, which must have the same repeats.
inline store::Plan PlanFor(const std::vector<MadeUpCase>& cases) {
  store::Plan plan;
  plan.suite = "bank";
  plan.model = "openai-chat:small";
  plan.origin = Origin::kReplay;
  for (const MadeUpCase& made : cases) {
    const Result& result = made.result;
    plan.repeats = result.turns.back().key.repeat + 1;
    if (std::ranges::any_of(result.turns, &Turn::is_live)) plan.origin = Origin::kLive;
    if (std::ranges::count(plan.arms, result.arm, &store::PlannedArm::name) == 0) {
      plan.arms.emplace_back().name = result.arm;
    }
    if (std::ranges::count(plan.scenarios, result.scenario, &store::PlannedScenario::id) == 0) {
      store::PlannedScenario& scenario = plan.scenarios.emplace_back();
      scenario.id = result.scenario;
      scenario.hash = "1";
      scenario.questions.assign(result.turns.back().key.step + 1, "How much?");
      scenario.budget = result.budget;
    }
    plan.cases.push_back({result.scenario, result.arm});
  }
  return plan;
}

inline store::Plan ShardOf(store::Plan plan, int index, int total) {
  plan.shard = {index, total};
  int place = 0;
  std::erase_if(plan.cases, [&](const store::CaseKey&) { return place++ % total != index; });
  return plan;
}

// Saves those of the cases that the plan selects, as a run with no baseline would.
inline std::filesystem::path SaveRun(const std::filesystem::path& folder, const store::Plan& plan,
                                     const std::vector<MadeUpCase>& cases) {
  using Status = store::CaseOutcome::Status;
  store::RunWriter writer(folder, plan, /*resume=*/false);
  for (const MadeUpCase& made : cases) {
    const store::CaseKey key{made.result.scenario, made.result.arm};
    if (std::ranges::count(plan.cases, key) == 0) continue;
    for (const Turn& turn : made.result.turns) writer.Append(turn);
    for (const Turn& turn : made.confirming) writer.Append(turn);
    Status status = made.failures.empty() ? Status::kPassed : Status::kFailed;
    if (std::ranges::count(made.result.turns, Ending::kNotMeasured, &Turn::ending) > 0) {
      status = Status::kNotMeasured;
    }
    writer.Append(store::CaseOutcome{"bank." + key.scenario, key, status, made.failures});
  }
  return folder;
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUPPORT_MADE_UP_RUN_H_
