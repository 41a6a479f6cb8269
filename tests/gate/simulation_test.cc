// How often the gate goes red on a noisy model: 30 scenarios that are always right, 15 that are
// right 70% of the time and 5 that never are, with a baseline of 5 repeats and runs of 3. Every
// build draws a new baseline. SIMULATED_BUILDS sets how many there are.
#include <fmt/format.h>

#include <cstdlib>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "gate/accuracy.h"
#include "gate/decide.h"
#include "gtest/gtest.h"
#include "tests/support/made_up_run.h"

namespace gtest_ctx::gate {
namespace {

struct Agent {
  Agent() {
    rates.insert(rates.end(), 30, 1);
    rates.insert(rates.end(), 15, 0.7);
    rates.insert(rates.end(), 5, 0);
  }

  std::vector<double> rates;
  std::vector<double> follow_ups;  // The rates of any further questions in every scenario.
  double appetite = 1;             // Scales its tokens, which vary by about 30% from turn to turn.
};

class Simulation : public testing::Test {
 protected:
  // The share of builds that fail after the agent has changed to `agent`.
  double RedBuilds(const Agent& agent, int builds) {
    if (const char* wanted = std::getenv("SIMULATED_BUILDS")) builds = std::stoi(wanted);
    int red = 0;
    for (int build = 0; build < builds; ++build) red += Build(agent).failed() ? 1 : 0;
    fmt::print("{} of {} builds failed: {:.2f}%\n", red, builds, 100.0 * red / builds);
    return static_cast<double>(red) / builds;
  }

  Decision Build(const Agent& agent) {
    Agent original;
    original.follow_ups = agent.follow_ups;
    Baseline baseline;
    std::vector<test::MadeUpCase> cases;
    std::vector<Observation> observed;
    for (std::size_t i = 0; i < agent.rates.size(); ++i) {
      const test::MadeUpCase then = Ask(original, i, 5);
      CaseRecord& before = baseline.arms["sql"].cases[then.result.scenario];
      before = Observe(then.result, {}, then.failures).record;

      test::MadeUpCase& now = cases.emplace_back(Ask(agent, i, 3));
      Observation seen = Observe(now.result, {}, now.failures);
      while (NeedsConfirmation({before, seen})) {
        for (Turn& turn : Ask(agent, i, 1).result.turns) {
          turn.key.purpose = Purpose::kConfirming;
          turn.key.repeat = static_cast<int>(seen.confirming.size());
          now.confirming.push_back(std::move(turn));
        }
        seen = Observe(now.result, now.confirming, now.failures);
      }
      observed.push_back(std::move(seen));
    }
    Decision decision = Decide(baseline, test::PlanFor(cases), observed);
    EXPECT_EQ(decision.undecided, "");
    return decision;
  }

 private:
  test::MadeUpCase Ask(const Agent& agent, std::size_t scenario, int repeats) {
    std::string answers;
    std::bernoulli_distribution right(agent.rates[scenario]);
    for (int i = 0; i < repeats; ++i) answers += right(random_) ? 'y' : 'n';
    test::MadeUpCase made = test::MakeCase(std::to_string(scenario), answers, Origin::kLive);
    const double usual = agent.appetite * (2000 + 100 * static_cast<double>(scenario));
    for (Turn& turn : made.result.turns) {
      const double tokens = usual * std::lognormal_distribution<>(0, 0.3)(random_);
      turn.model_calls[0].usage = Usage{.input = static_cast<std::int64_t>(tokens)};
    }
    if (!agent.follow_ups.empty()) AddFollowUps(agent, made);
    return made;
  }

  void AddFollowUps(const Agent& agent, test::MadeUpCase& made) {
    for (Turn turn : std::exchange(made.result.turns, {})) {
      made.result.turns.push_back(turn);
      for (const double rate : agent.follow_ups) {
        ++turn.key.step;
        const bool right = std::bernoulli_distribution(rate)(random_);
        turn.score = right ? Score{} : Score{.failure = Bucket::kWrongAnswer};
        if (!right) made.failures = {{"accuracy", "is right"}};
        made.result.turns.push_back(turn);
      }
    }
  }

  std::mt19937_64 random_{1};
};

TEST_F(Simulation, RarelyFailsAnUnchangedAgent) { EXPECT_LE(RedBuilds(Agent(), 600), 0.025); }

TEST_F(Simulation, RarelyFailsAnUnchangedAgentWhoseConversationsAlwaysGoWrong) {
  Agent agent;
  agent.follow_ups = {0.8, 0};
  EXPECT_LE(RedBuilds(agent, 150), 0.04);
}

TEST_F(Simulation, CatchesOneAlwaysRightScenarioBreaking) {
  Agent agent;
  agent.rates[0] = 0;
  EXPECT_GE(RedBuilds(agent, 100), 0.99);
}

TEST_F(Simulation, CatchesEveryRateFallingByFifteenPercent) {
  Agent agent;
  for (double& rate : agent.rates) rate *= 0.85;
  EXPECT_GE(RedBuilds(agent, 400), 0.90);
}

TEST_F(Simulation, CatchesTokensRisingByAThird) {
  Agent agent;
  agent.appetite = 4.0 / 3;
  EXPECT_GE(RedBuilds(agent, 50), 0.95);
}

TEST_F(Simulation, CatchesTheDropThatItReportsAboutHalfTheTime) {
  constexpr std::string_view kLead = "could have seen is about ";
  constexpr int kReports = 20;
  double points = 0;
  for (int i = 0; i < kReports; ++i) {
    for (const Finding& finding : Build(Agent()).findings) {
      const std::size_t at = finding.text.find(kLead);
      if (at != std::string::npos) points += std::stod(finding.text.substr(at + kLead.size()));
    }
  }
  fmt::print("The smallest drop reported is {:.1f} points\n", points / kReports);
  Agent agent;
  constexpr double kPointsAtFirst = 81;
  for (double& rate : agent.rates) rate *= 1 - points / kReports / kPointsAtFirst;
  EXPECT_NEAR(RedBuilds(agent, 150), 0.5, 0.15);
}

}  // namespace
}  // namespace gtest_ctx::gate
