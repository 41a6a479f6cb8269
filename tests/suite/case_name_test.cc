#include "suite/case_name.h"

#include <gmock/gmock.h>

#include <set>
#include <string>
#include <vector>

namespace gtest_ctx::suite {
namespace {

TEST(CaseName, LeavesALegalNameAlone) {
  for (const std::string id : {"spend_by_currency", "007", "_", "disabled_cards"}) {
    EXPECT_EQ(CaseName(id), id);
  }
}

// Baselines and recordings are filed under these. The digits are those of `sha256sum`.
TEST(CaseName, NeverChanges) {
  EXPECT_EQ(CaseName("top-5"), "top_5_beb4cf838558");
  EXPECT_EQ(CaseName("café crème?"), "cafe_creme_43f4a32303f1");
  EXPECT_EQ(CaseName("東京"), "id_130016b2599b");
}

TEST(CaseName, GivesEachIdItsOwnNameThatGoogleTestRuns) {
  const std::string long_id(300, 'x');
  const std::vector<std::string> ids = {
      "",      " ",        "a b",        "a-b",        "a_b",         "a/b",        "a.b",
      "../..", "*",        "a:b",        "東京",       "京都",        "é",          "e\u0301",
      "\xFF",  "DISABLED", "DISABLED_a", "DISABLED a", long_id + "?", long_id + "!"};
  std::set<std::string> names;
  for (const std::string& id : ids) {
    const std::string name = CaseName(id);
    EXPECT_THAT(name, testing::MatchesRegex("[A-Za-z0-9_]{1,80}")) << id;
    EXPECT_FALSE((name + "_sql").starts_with("DISABLED_")) << id;
    names.insert(name);
  }
  EXPECT_EQ(names.size(), ids.size());
}

}  // namespace
}  // namespace gtest_ctx::suite
