#include "gtest_ctx/config.h"

#include <gmock/gmock.h>
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers): setenv is not in <cstdlib>.

#include <string>
#include <vector>

#include "tests/support/saved_forms.h"

namespace gtest_ctx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> MistakesIn(const Config& file) {
  return Split(test::ProblemIn([&] { file.ThrowIfMistaken(); }), '\n');
}

TEST(Config, ReadsATypeOnlyWhenAsked) {
  const Config file = Config::Parse("a: 40_000\nb: 007\nc: 1e3\nd: No\ne: [x]\nf:\n", "dir/f");
  EXPECT_EQ(file["a"].Integer(0, 40'000), 40'000);
  EXPECT_EQ(file["b"].Integer(0, 10), 7);
  EXPECT_EQ(file["c"].Number(0, 1000), 1000);
  EXPECT_EQ(file["d"].Boolean(), false);
  EXPECT_EQ(file["e"].Items().at(0).Path(), "dir/x");
  EXPECT_EQ(file["f"].Integer(0, 1), std::nullopt);
  EXPECT_NO_THROW(file.ThrowIfMistaken());
}

TEST(Config, ListsAllMistakesInLineOrder) {
  const Config file =
      Config::Parse("count: many\nrate: nan\nflag: maybe\nmode: fats\nnmae: x\ntext: [a]\n", "f");
  file["text"].Text();
  file["mode"].OneOf({"fast", "slow"});
  file["flag"].Boolean();
  file["rate"].Number(0, 1);
  file["count"].Integer(1, 9);
  file.Required("name");
  file.AllowKeys({"count", "rate", "flag", "mode", "name", "text"});
  EXPECT_THAT(
      MistakesIn(file),
      ElementsAre("f:1: 'count' must be a whole number from 1 to 9, not 'many'",
                  "f:1: 'name' is missing; add it",
                  "f:2: 'rate' must be a number from 0 to 1, not 'nan'",
                  "f:3: 'flag' must be true or false, not 'maybe'",
                  "f:4: 'mode' must be one of fast, slow, not 'fats' (did you mean 'fast'?)",
                  "f:5: unknown key 'nmae' (did you mean 'name'?)",
                  HasSubstr("f:6: 'text' must be text, not a list")));
}

TEST(Config, ReportsOneCauseOnce) {
  const Config file = Config::Parse("a: text\n", "f");
  file["a"].Required("b").Required("c");
  file["a"].Required("d");
  EXPECT_THAT(MistakesIn(file), ElementsAre("f:1: 'a' must be a map of key: value, not 'text'"));
}

TEST(Config, FillsInVariables) {
  setenv("CONFIG_TEST_SET", "${inner}", /*replace=*/1);
  const Config file = Config::Parse(
      "a: <${CONFIG_TEST_SET}|${CONFIG_TEST_UNSET:-usual}|$${kept}|$5>\n"
      "b: ${CONFIG_TEST_UNSET}\nc: ${open\n",
      "f");
  EXPECT_EQ(file["a"].Expanded(), "<${inner}|usual|${kept}|$5>");
  file["b"].Expanded();
  file["c"].Expanded();
  EXPECT_THAT(MistakesIn(file),
              ElementsAre(HasSubstr("f:2: the variable CONFIG_TEST_UNSET is not set"),
                          HasSubstr("f:3: write a variable as ${NAME}")));
}

TEST(Config, KeepsTerminalCodesOutOfMessages) {
  const Config file = Config::Parse(R"("\e[2J": 1)", "f");
  file.AllowKeys({});
  EXPECT_THAT(MistakesIn(file), ElementsAre(R"(f:1: unknown key '\u001b[2J'; remove it)"));
}

}  // namespace
}  // namespace gtest_ctx
