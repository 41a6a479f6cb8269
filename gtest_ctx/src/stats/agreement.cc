#include "stats/agreement.h"

#include "stats/accuracy.h"

namespace gtest_ctx::stats {

void Agreement::Add(bool verdict, bool label) {
  if (verdict) {
    ++(label ? true_passes : false_passes);
  } else {
    ++(label ? false_failures : true_failures);
  }
}

std::optional<double> Agreement::Kappa() const {
  if (labelled_right() == 0 || labelled_wrong() == 0) return std::nullopt;
  const double all = total();
  const double passed = (true_passes + false_passes) / all;
  const double right = labelled_right() / all;
  const double by_chance = (passed * right) + ((1 - passed) * (1 - right));
  return (((true_passes + true_failures) / all) - by_chance) / (1 - by_chance);
}

std::optional<Interval> RateInterval(int count, int of) {
  if (of == 0) return std::nullopt;
  return ClopperPearson(count, of - count);
}

}  // namespace gtest_ctx::stats
