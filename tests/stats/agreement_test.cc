#include "stats/agreement.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

namespace gtest_ctx::stats {
namespace {

using testing::DoubleNear;
using testing::Optional;

TEST(Agreement, KappaIsAgreementBeyondChance) {
  // They agree on 70%, and chance gives 50%.
  EXPECT_THAT((Agreement{20, 10, 15, 5}.Kappa()), Optional(DoubleNear(0.4, 1e-12)));
  EXPECT_THAT((Agreement{3, 0, 9, 0}.Kappa()), Optional(DoubleNear(1, 1e-12)));
  EXPECT_THAT((Agreement{90, 10, 0, 0}.Kappa()), Optional(DoubleNear(0, 1e-12)));
  EXPECT_EQ((Agreement{5, 0, 0, 1}.Kappa()), std::nullopt);
}

TEST(Agreement, NoErrorsStillLeaveRoomForSome) {
  const Interval none = RateInterval(0, 20).value();
  EXPECT_EQ(none.low, 0);
  EXPECT_NEAR(none.high, 1 - std::pow(0.025, 1.0 / 20), 1e-9);
  EXPECT_FALSE(RateInterval(0, 0).has_value());
}

}  // namespace
}  // namespace gtest_ctx::stats
