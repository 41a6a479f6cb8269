#include "cli/importers/golds.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "gtest_ctx/error.h"

namespace gtest_ctx::importers {
namespace {

using testing::ElementsAre;

TEST(ExpandGold, GivesEverySubsetAndRepeatsItInGroupBy) {
  EXPECT_THAT(ExpandGold("SELECT {a, f(b, c)}, n FROM t GROUP BY {}; SELECT 1;SELECT 1; -- end"),
              ElementsAre("SELECT a, f(b, c), n FROM t GROUP BY a, f(b, c)",
                          "SELECT f(b, c), n FROM t GROUP BY f(b, c)",
                          "SELECT a, n FROM t GROUP BY a", "SELECT 1"));
}

TEST(ExpandGold, LeavesQuotedTextAlone) {
  const std::string sql = R"(SELECT '{a, b}; c', "x;y", `p;q` /* {z}; */ FROM t)";
  EXPECT_THAT(ExpandGold(sql), ElementsAre(sql));
}

TEST(ExpandGold, RejectsWhatItCannotExpand) {
  EXPECT_THROW(ExpandGold("SELECT {a, b FROM t"), BadInput);
  EXPECT_THROW(ExpandGold("SELECT {a,b,c,d,e,f}, {g,h,i,j,k,l} FROM t"), BadInput);
}

}  // namespace
}  // namespace gtest_ctx::importers
