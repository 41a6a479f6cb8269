#include "base/instant.h"

#include <gtest/gtest.h>

namespace gtest_ctx {
namespace {

std::string InUtc(std::string_view text) {
  const auto instant = ParseInstant(text);
  return instant ? FormatInstant(*instant) : "refused";
}

TEST(Instant, ReadsZonesAndBareDates) {
  EXPECT_EQ(InUtc("2026-09-15T12:00:00Z"), "2026-09-15T12:00:00Z");
  EXPECT_EQ(InUtc("2026-09-15 01:30+02:00"), "2026-09-14T23:30:00Z");
  EXPECT_EQ(InUtc("2026-09-15"), "2026-09-15T00:00:00Z");
}

TEST(Instant, RefusesWhatIsAmbiguousOrImpossible) {
  EXPECT_EQ(InUtc("01-02-26"), "refused");
  EXPECT_EQ(InUtc("2026-02-30"), "refused");
}

}  // namespace
}  // namespace gtest_ctx
