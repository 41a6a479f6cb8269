#include "stats/distributions.h"

#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/hypergeometric.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace gtest_ctx::stats {

double BetaQuantile(double alpha, double beta, double probability) {
  return quantile(boost::math::beta_distribution<>(alpha, beta), probability);
}

double StudentQuantile(double degrees_of_freedom, double probability) {
  return quantile(boost::math::students_t(degrees_of_freedom), probability);
}

double HypergeometricMass(int total, int marked, int draws, int hits) {
  return pdf(boost::math::hypergeometric(marked, draws, total), hits);
}

}  // namespace gtest_ctx::stats
