#include "input/dotenv.h"

#include <gmock/gmock.h>
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers): setenv is not in <cstdlib>.

#include <map>
#include <string>

#include "base/environment.h"
#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::input {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Dotenv, LoadsEverySavedFormAlike) {
  const test::ScratchFolder folder;
  const std::string clean = "DOTENV_TEST_A=007\nDOTENV_TEST_B=" + std::string(test::kOtherScripts);
  for (const auto& [form, bytes] : test::SavedForms(clean + "\n")) {
    unsetenv("DOTENV_TEST_A");
    unsetenv("DOTENV_TEST_B");
    LoadDotenv(folder.Write(".env", bytes));
    EXPECT_EQ(Environment("DOTENV_TEST_A"), "007") << form;
    EXPECT_EQ(Environment("DOTENV_TEST_B"), test::kOtherScripts) << form;
  }
}

TEST(Dotenv, ReadsExportsQuotesAndComments) {
  const std::map<std::string, std::string> expected = {
      {"A", "last"}, {"B", "x#y=z"}, {"C", R"(a\n # $b)"}, {"D", "one\ntwo\n\"three\""}, {"E", ""}};
  EXPECT_EQ(ParseDotenv(R"(# A=comment
A=first
export B = x#y=z  # note
  C='a\n # $b'
D="one\ntwo
\"three\"" # note
E=
A=last)",
                        ".env"),
            expected);
}

TEST(Dotenv, LeavesWhatIsAlreadySet) {
  const test::ScratchFolder folder;
  setenv("DOTENV_TEST_SET", "ours", /*replace=*/1);
  LoadDotenv(folder.Write(".env", "DOTENV_TEST_SET=theirs\n"));
  EXPECT_EQ(Environment("DOTENV_TEST_SET"), "ours");
}

TEST(Dotenv, PassesOverAMissingFileAndAFolder) {
  const test::ScratchFolder folder;
  EXPECT_NO_THROW(LoadDotenv(folder / ".env"));
  EXPECT_NO_THROW(LoadDotenv(folder.path()));
}

TEST(Dotenv, ListsEveryBadLineAndNoSecret) {
  const std::string problem =
      test::ProblemIn([] { ParseDotenv("A=1\nKEY: secret-1\n\nB=\"secret-2\nC=3\n", ".env"); });
  EXPECT_THAT(Split(problem, '\n'),
              ElementsAre(HasSubstr(".env:2: expected NAME=value"),
                          HasSubstr(".env:4: a value that starts with a quote")));
  EXPECT_THAT(problem, Not(HasSubstr("secret")));
}

}  // namespace
}  // namespace gtest_ctx::input
