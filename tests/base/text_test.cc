#include "base/text.h"

#include <gmock/gmock.h>

namespace gtest_ctx {
namespace {

using testing::ElementsAre;

TEST(Text, SplitKeepsEmptyParts) {
  EXPECT_THAT(Split("a,,b,", ','), ElementsAre("a", "", "b", ""));
}

TEST(Text, AbbreviateNeverCutsACharacter) {
  EXPECT_EQ(Abbreviate("aéb", 2), "a…");
  EXPECT_EQ(Abbreviate("aéb", 4), "aéb");
}

TEST(Text, PrintableEscapesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("\x1b[2J\r\xff é\n"), "\\u001b[2J\\u000d\\xff é\n");
}

TEST(Text, GroupedKeepsTheSign) {
  EXPECT_EQ(Grouped(273667), "273,667");
  EXPECT_EQ(Grouped(-1200), "-1,200");
}

TEST(Text, SuggestsOnlyNearWords) {
  EXPECT_EQ(Nearest("scenarois", {"scope", "scenarios"}), "scenarios");
  EXPECT_EQ(Nearest("zebra", {"scope", "scenarios"}), "");
}

TEST(Text, ShellQuotedLeavesPlainWordsAlone) {
  EXPECT_EQ(ShellQuoted("--out=a/b"), "--out=a/b");
  EXPECT_EQ(ShellQuoted("it's $HOME"), R"('it'\''s $HOME')");
}

TEST(Text, HoldsNoCommandForACiService) {
  EXPECT_EQ(WithoutCiCommands("::error::a\n \t::stop-commands::b\n\u00A0::add-mask::c\n"),
            "\\::error::a\n \t\\::stop-commands::b\n\u00A0\\::add-mask::c\n");
  EXPECT_EQ(WithoutCiCommands("a ##[error] ##vso[task.complete] ##teamcity[x]"),
            R"(a ##\[error] ##vso\[task.complete] ##teamcity\[x])");
  EXPECT_EQ(WithoutCiCommands("SELECT 1::text\n\n## a[1]"), "SELECT 1::text\n\n## a[1]");
}

}  // namespace
}  // namespace gtest_ctx
