// The expected values are SciPy 1.17's; each test names the function.
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "stats/accuracy.h"
#include "stats/distributions.h"
#include "stats/exact_test.h"
#include "stats/paired.h"
#include "stats/summary.h"

namespace gtest_ctx::stats {
namespace {

using testing::DoubleNear;
using testing::FieldsAre;
using testing::Optional;

testing::Matcher<std::optional<Interval>> Spans(double low, double high) {
  return Optional(FieldsAre(DoubleNear(low, 1e-8), DoubleNear(high, 1e-8)));
}

std::vector<Tally> AllOrNothing(int right, int scenarios, int repeats) {
  std::vector<Tally> tallies(scenarios, {0, repeats});
  std::fill_n(tallies.begin(), right, Tally{repeats, repeats});
  return tallies;
}

std::vector<Pair> TokensOfTwoArms() {
  return {{5200, 3100}, {6100, 3900}, {4800, 4700}, {7300, 4100},
          {5900, 3300}, {6600, 5200}, {5100, 2900}, {8000, 4400}};
}

TEST(AccuracyInterval, IsClopperPearsonOverScenariosHoweverManyRepeatsAgree) {  // binomtest
  for (const int repeats : {1, 20}) {
    EXPECT_THAT(AccuracyInterval(AllOrNothing(0, 1, repeats)), Spans(0, 0.975));
    EXPECT_THAT(AccuracyInterval(AllOrNothing(0, 8, repeats)), Spans(0, 0.3694166476));
    EXPECT_THAT(AccuracyInterval(AllOrNothing(6, 8, repeats)), Spans(0.3491442056, 0.9681459738));
    EXPECT_THAT(AccuracyInterval(AllOrNothing(8, 8, repeats)), Spans(0.6305833524, 1));
    EXPECT_THAT(AccuracyInterval(AllOrNothing(40, 50, repeats)), Spans(0.6628168916, 0.8996977625));
  }
}

TEST(AccuracyInterval, TakesMixedAndUnevenRepeats) {  // beta.ppf
  EXPECT_THAT(AccuracyInterval(std::vector<Tally>{{3, 3}, {2, 3}, {0, 3}, {3, 3}, {0, 0}}),
              Spans(0.1446899823, 0.9808483182));
  EXPECT_THAT(AccuracyInterval(std::vector<Tally>{{5, 5}, {0, 1}, {1, 2}}),
              Spans(0.0703646700, 0.9996666087));
  EXPECT_FALSE(AccuracyInterval(std::vector<Tally>{{0, 0}}));
}

TEST(PassToTheK, CountsTheWaysToDrawOnlyCorrectRepeats) {
  const std::vector<Tally> tallies = {{5, 5}, {3, 5}, {0, 5}, {1, 1}};
  EXPECT_THAT(PassToTheK(tallies, 1), Optional(DoubleNear(2.6 / 4, 1e-12)));
  EXPECT_THAT(PassToTheK(tallies, 2), Optional(DoubleNear(1.3 / 3, 1e-12)));
  EXPECT_THAT(PassToTheK(tallies, 5), Optional(DoubleNear(1.0 / 3, 1e-12)));
  EXPECT_FALSE(PassToTheK(tallies, 6));
}

TEST(PairedDifference, IsThePairedStudentInterval) {  // ttest_rel
  const Difference difference = PairedDifference(TokensOfTwoArms());
  EXPECT_DOUBLE_EQ(difference.mean, 2175);
  EXPECT_THAT(difference.interval, Spans(1271.533598303086, 3078.466401696914));
  EXPECT_TRUE(difference.separates());
}

TEST(PairedDifference, DoesNotSeparateArmsOnFewerThanSixScenarios) {
  std::vector<Pair> pairs = TokensOfTwoArms();
  pairs.resize(5);  // ttest_rel starts at 590.
  EXPECT_THAT(PairedDifference(pairs).interval, Spans(0, 3489.6128059883413));
  EXPECT_FALSE(PairedDifference(std::vector<Pair>(5, {2, 1})).separates());
  EXPECT_TRUE(PairedDifference(std::vector<Pair>(6, {2, 1})).separates());
  EXPECT_TRUE(PairedDifference(std::vector<Pair>(60, {1, 2})).separates());
  EXPECT_FALSE(PairedDifference(std::vector<Pair>(60, {2, 2})).separates());
  EXPECT_FALSE(PairedDifference(std::vector<Pair>(1, {2, 1})).interval);
  EXPECT_EQ(PairedDifference({}).pairs, 0);
}

TEST(PairedShareDifference, AddsAWinForEachArm) {  // ttest_1samp, with 1 and -1 appended
  const std::vector<Pair> pairs = {{1, 0},       {1, 0},       {2.0 / 3, 0}, {1, 1},
                                   {1.0 / 3, 0}, {1, 0},       {0, 0},       {0, 1.0 / 3},
                                   {1, 0},       {2.0 / 3, 0}, {1, 0},       {1, 0}};
  EXPECT_THAT(PairedShareDifference(pairs).interval, Spans(0.1561964563, 0.8914225914));
  EXPECT_THAT(PairedShareDifference(std::vector<Pair>(2, {1, 1})).interval, Spans(-1, 1));
}

TEST(DropPValue, IsFishersTestForOneStratum) {  // fisher_exact
  const auto fisher = [](Stratum stratum) { return DropPValue({&stratum, 1}); };
  EXPECT_NEAR(fisher({{5, 5}, {0, 3}}), 0.017857142857142856, 1e-12);
  EXPECT_NEAR(fisher({{4, 5}, {1, 3}}), 0.2857142857142857, 1e-12);
  EXPECT_NEAR(fisher({{2, 5}, {3, 3}}), 1, 1e-12);
  EXPECT_NEAR(fisher({{180, 200}, {160, 200}}), 0.0037096186383774607, 1e-12);
  EXPECT_EQ(fisher({}), 1);
}

TEST(DropPValue, SumsOverStrata) {  // hypergeom.pmf, convolved
  const std::vector<Stratum> strata = {{{5, 5}, {1, 3}}, {{4, 5}, {2, 3}}, {{3, 5}, {0, 3}},
                                       {{0, 5}, {0, 3}}, {{5, 5}, {3, 3}}, {{2, 4}, {2, 2}}};
  EXPECT_NEAR(DropPValue(strata), 0.1259930758017493, 1e-12);
}

TEST(StudentQuantile, TakesFractionalFreedom) {  // t.ppf
  EXPECT_NEAR(StudentQuantile(2.5, 0.995), 7.163728138948783, 1e-9);
}

TEST(Summarize, GivesTheSampleDeviation) {  // tstd
  EXPECT_THAT(Summarize(std::vector<double>{5200, 6100, 4800, 7300, 5900, 6600, 5100, 8000}),
              FieldsAre(8, DoubleNear(6125, 1e-9), DoubleNear(1123.4513149855925, 1e-9)));
  EXPECT_THAT(Summarize(std::vector<double>(3, 0.1)), FieldsAre(3, 0.1, 0));
}

TEST(Median, IsTheMiddleOrBetweenTheTwo) {
  EXPECT_EQ(Median({9, 1, 4}), 4);
  EXPECT_EQ(Median({9, 1, 4, 2}), 3);
  EXPECT_FALSE(Median({}));
}

}  // namespace
}  // namespace gtest_ctx::stats
