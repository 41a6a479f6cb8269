#include "base/json.h"

#include <gtest/gtest.h>

namespace gtest_ctx {
namespace {

TEST(Json, RefusesDeepNestingButNotBracketsInText) {
  EXPECT_FALSE(ParseJson(std::string(100'000, '[') + std::string(100'000, ']')).has_value());
  EXPECT_TRUE(ParseJson(R"("\")" + std::string(1000, '[') + '"').has_value());
}

TEST(Json, DumpsTextThatIsNotUtf8) { EXPECT_EQ(Dump("a\xff"), "\"a\uFFFD\""); }

TEST(Json, MembersOfAnythingCanBeRead) {
  EXPECT_TRUE(Member(Json::array(), "a").is_null());
  EXPECT_EQ(TextMember(Json{{"a", nullptr}}, "a"), "");
  EXPECT_EQ(TextMember(Json{{"a", "b"}}, "a"), "b");
}

}  // namespace
}  // namespace gtest_ctx
