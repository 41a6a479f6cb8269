#include "sql/tokens.h"

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "sql/sqlite_tokens.h"

namespace gtest_ctx::sql {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;

std::vector<Token> TokensOf(std::string_view sql) {
  return Scan(sql).value_or(std::vector<Token>());
}

TEST(Scan, GivesEachTokenItsKindAndPlace) {
  using Kind = Token::Kind;
  EXPECT_THAT(
      TokensOf(R"(SELECT "A b",'x''y' /* c */ 1.5>=$1 -- d)"),
      ElementsAre(FieldsAre(Kind::kWord, 0, "SELECT"), FieldsAre(Kind::kQuotedName, 7, R"("A b")"),
                  FieldsAre(Kind::kSymbol, 12, ","), FieldsAre(Kind::kString, 13, "'x''y'"),
                  FieldsAre(Kind::kNumber, 28, "1.5"), FieldsAre(Kind::kSymbol, 31, ">="),
                  FieldsAre(Kind::kParameter, 33, "$1")));
}

TEST(Scan, KeepsEveryKindOfStringWhole) {
  for (const std::string_view text : {"$a$ x -- $a$", R"(E'\' x')", R"(U&'\0041 ')", "x'1f'"}) {
    EXPECT_THAT(TokensOf(text), ElementsAre(FieldsAre(Token::Kind::kString, 0, text)));
  }
}

TEST(Scan, GivesNothingForWhatItCannotRead) {
  EXPECT_FALSE(Scan("SELECT 'open"));
  EXPECT_FALSE(Scan(std::string_view("SELECT 1\0, 2", 12)));
}

TEST(StepLength, PassesOverCommentsAndQuotesInTextThatCannotBeScanned) {
  for (const std::string_view piece : {"/* a/*.sql */", "/*/ ' */", "-- it's", "'--'", "\"'\""}) {
    const std::string text = std::string(piece) + "\nThat's all.";
    EXPECT_FALSE(Scan(text));
    EXPECT_EQ(StepLength(text), piece.size()) << piece;
  }
  for (const std::string_view open : {"/*", "/* a", "--", "'", "'a"}) {
    EXPECT_EQ(StepLength(open), open.size()) << open;
  }
  EXPECT_EQ(StepLength("- 1"), 1);
  EXPECT_EQ(CommentLength("'a'"), 0);
}

TEST(ScanSqlite, SplitsTheTextAsSqliteDoes) {
  const std::vector<Token> tokens =
      ScanSqlite("[a'\"]`b``c`/* /* */'d''e'x'0A'0x1F .5e-3->>?2<-:f$ -- \r g\n/* open").value();
  std::vector<std::string> meanings;
  for (const Token& token : tokens) meanings.push_back(Unquoted(token));
  EXPECT_THAT(meanings, ElementsAre("a'\"", "b`c", "d'e", "x'0A'", "0x1F", ".5e-3", "->>", "?2",
                                    "<", "-", ":f$"));
  for (const char* text : {"'open''", "[open", "x'0'", "1a", "a ! b", "a::b", "{"}) {
    EXPECT_FALSE(ScanSqlite(text)) << text;
  }
}

TEST(Normalize, IgnoresLayoutAndCaseButNotLiterals) {
  EXPECT_EQ(Normalize("SELECT  A,\"B\" -- why\nFROM t WHERE c='X';"),
            "select a , \"B\" from t where c = 'X'");
  EXPECT_EQ(Normalize(" SELECT 'open "), "SELECT 'open");
}

}  // namespace
}  // namespace gtest_ctx::sql
