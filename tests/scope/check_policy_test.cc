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

TEST(CheckPolicy, RefusesAWhereThatIsNotOneConditionOnKnownTables) {
  const auto problems = [](const char* condition) {
    return ProblemsOf({.owned = {{.table = "cards", .column = "", .condition = condition}}});
  };
  EXPECT_EQ(problems("owner = '{subject}' -- or {subject}"), "");
  EXPECT_THAT(problems("owner = "), HasSubstr("cannot be read"));
  EXPECT_THAT(problems("owner = {subject} ORDER BY 1"), HasSubstr("one condition"));
  EXPECT_THAT(problems("owner = $1"), HasSubstr("write {subject}"));
  EXPECT_THAT(problems("owner = 'u{subject}'"), HasSubstr("inside quotes"));
  EXPECT_THAT(problems("id IN (SELECT id FROM acounts)"), HasSubstr("did you mean 'accounts'?"));
}

TEST(CheckPolicy, RefusesKeysAndHiddenColumnsThatCannotWork) {
  const OwnedTable cards{"cards", "owner"};
  EXPECT_THAT(ProblemsOf({.owned = {cards}, .trusted_keys = {{"cards", "id"}}}),
              HasSubstr("is not a foreign key"));
  EXPECT_THAT(ProblemsOf({.owned = {cards}, .hidden = {{"cards", "pin"}}}),
              HasSubstr("'cards' lacks"));
  for (const OwnedTable& rule : {cards, {"cards", "", {}, {}, "owner = {subject}"}}) {
    EXPECT_THAT(ProblemsOf({.owned = {rule}, .hidden = {{"cards", "owner"}}}),
                HasSubstr("says whose a row is"));
    EXPECT_EQ(ProblemsOf({.owned = {rule}, .hidden = {{"cards", "id"}}}), "");
  }
  EXPECT_THAT(ProblemsOf({.subject = "red", .tenant_schema = "t_{subject}"}),
              HasSubstr("no table is in the caller's schema, 't_red'"));
}

}  // namespace
}  // namespace gtest_ctx::scope
