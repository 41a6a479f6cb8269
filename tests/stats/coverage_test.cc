// Draws many small samples from known populations, and counts the intervals that hold the truth.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "stats/accuracy.h"
#include "stats/paired.h"

namespace gtest_ctx::stats {
namespace {

using Rates = std::vector<double>;  // A scenario's success rate is one of these, equally likely.

constexpr int kSamples = 1000;
constexpr double kLeastCoverage = 0.935;  // 95%, less two standard errors of the simulation.

class Coverage : public testing::TestWithParam<int> {
 protected:
  static int scenarios() { return GetParam(); }
  static double Mean(const Rates& rates) {
    return std::accumulate(rates.begin(), rates.end(), 0.0) / static_cast<double>(rates.size());
  }

  Tally Ask(double rate) { return {std::binomial_distribution<>(3, rate)(random_), 3}; }

  template <typename Function>
  void ExpectCovered(const std::string& what, Function covers) {
    int covered = 0;
    for (int sample = 0; sample < kSamples; ++sample) covered += covers() ? 1 : 0;
    fmt::print("{} scenarios, {}: {:.1f}%\n", scenarios(), what, 100.0 * covered / kSamples);
    EXPECT_GE(covered, kLeastCoverage * kSamples) << what;
  }

  std::mt19937_64 random_{1};
};

TEST_P(Coverage, OfAccuracy) {
  const std::vector<Rates> populations = {
      {1, 1, 1, 1, 1, 1, 0.7, 0.7, 0.7, 0}, {1, 1, 1, 1, 1, 1, 1, 1, 1, 0}, {1, 0}, {0.5}};
  for (const Rates& rates : populations) {
    ExpectCovered(fmt::format("accuracy of {}", fmt::join(rates, " ")), [&] {
      std::vector<Tally> tallies(scenarios());
      for (Tally& tally : tallies) tally = Ask(rates[random_() % rates.size()]);
      return AccuracyInterval(tallies)->contains(Mean(rates));
    });
  }
}

TEST_P(Coverage, OfADifferenceInAccuracy) {
  const std::vector<std::pair<Rates, Rates>> populations = {
      {{1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1, 1, 1, 1, 0}},
      {{1, 1, 0.7, 0, 1}, {1, 0.7, 0.7, 1, 0}},
      {{1, 0}, {0, 1}},
      {{1, 1}, {1, 0}}};
  for (const auto& arms : populations) {
    const double truth = Mean(arms.first) - Mean(arms.second);
    ExpectCovered(fmt::format("accuracy apart by {:.2f}", truth), [&] {
      std::vector<Pair> pairs(scenarios());
      for (Pair& pair : pairs) {
        const std::size_t kind = random_() % arms.first.size();
        pair = {Ask(arms.first[kind]).correct / 3.0, Ask(arms.second[kind]).correct / 3.0};
      }
      return PairedShareDifference(pairs).interval->contains(truth);
    });
  }
}

TEST_P(Coverage, OfADifferenceInTokens) {
  std::lognormal_distribution<> tokens(8, 0.5);
  const double mean = std::exp(8 + 0.5 * 0.5 / 2);
  for (const double factor : {1.0, 1.3}) {
    ExpectCovered(fmt::format("tokens times {}", factor), [&] {
      std::vector<Pair> pairs(scenarios());
      for (Pair& pair : pairs) pair = {factor * tokens(random_), tokens(random_)};
      return PairedDifference(pairs).interval->contains((factor - 1) * mean);
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Scenarios, Coverage, testing::Values(3, 8, 30));

}  // namespace
}  // namespace gtest_ctx::stats
