#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "scope/judge.h"

namespace gtest_ctx::scope {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string ProblemsOf(const ScopePolicy& policy) {
  Catalogue catalogue;
  for (const char* name : {"accounts", "cards"}) {
    catalogue.tables.push_back(
        {.schema = "public", .name = name, .label = name, .columns = {{"id"}, {"owner"}}});
  }
  try {
    CheckPolicy(policy, catalogue);
    return "";
  } catch (const BadInput& error) {
    return error.what();
  }
}

TEST(CheckPolicy, AcceptsQualifiedNamesAndLinks) {
  EXPECT_EQ(
      ProblemsOf({.owned = {{"public.accounts", "owner"}, {"cards", "id", {{"accounts", "id"}}}}}),
      "");
}

TEST(CheckPolicy, ListsEveryMissingNameWithItsLine) {
  EXPECT_THAT(ProblemsOf({.owned = {{"acounts", "owner", {}, {"suite.yaml", 4}},
                                    {"cards", "ownr", {}, {"suite.yaml", 5}}},
                          .public_tables = {"shops"},
                          .where = {"suite.yaml", 2}}),
              AllOf(HasSubstr("suite.yaml:4"), HasSubstr("did you mean 'accounts'?"),
                    HasSubstr("suite.yaml:5"), HasSubstr("did you mean 'owner'?"),
                    HasSubstr("suite.yaml:2"), HasSubstr("'shops'")));
}

TEST(CheckPolicy, RefusesLinksThatReachNoSubject) {
  const OwnedTable cards{"cards", "id", {{"accounts", "id"}}};
  EXPECT_THAT(ProblemsOf({.owned = {cards}}), HasSubstr("add 'accounts' to 'owned'"));
  EXPECT_THAT(ProblemsOf({.owned = {cards, {"accounts", "id", {{"cards", "id"}}}}}),
              HasSubstr("circle"));
  EXPECT_THAT(
      ProblemsOf({.owned = {{"accounts", "owner"}, {"cards", "id", {{"accounts", "key"}}}}}),
      HasSubstr("the column 'key', which 'accounts' lacks"));
}

TEST(CheckPolicy, RefusesATableListedTwice) {
  EXPECT_THAT(ProblemsOf({.owned = {{"cards", "owner"}}, .public_tables = {"public.cards"}}),
              HasSubstr("twice"));
}

}  // namespace
}  // namespace gtest_ctx::scope
