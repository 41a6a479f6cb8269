// The little that we need of Boost.Math, so that one file pays for compiling it.
#ifndef GTEST_CTX_STATS_DISTRIBUTIONS_H_
#define GTEST_CTX_STATS_DISTRIBUTIONS_H_

namespace gtest_ctx::stats {

double BetaQuantile(double alpha, double beta, double probability);

double StudentQuantile(double degrees_of_freedom, double probability);

// The chance that `draws` of `total` items include exactly `hits` of the `marked` ones.
double HypergeometricMass(int total, int marked, int draws, int hits);

}  // namespace gtest_ctx::stats

#endif  // GTEST_CTX_STATS_DISTRIBUTIONS_H_
