#include "suite/load.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/suite/suite_texts.h"
#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx {
namespace {

using test::SuiteWith;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class LoadTest : public testing::Test {
 protected:
  LoadTest() { folder_.Write("a.sql", ""); }

  Suite Load(const std::string& text) const { return LoadSuite(folder_.Write("suite.yaml", text)); }
  std::string ProblemWith(const std::string& text) const {
    return test::ProblemIn([&] { Load(text); });
  }

  test::ScratchFolder folder_;
};

TEST_F(LoadTest, TakesGoodSuites) {
  for (const std::string& text : test::GoodSuites()) EXPECT_EQ(ProblemWith(text), "") << text;
}

TEST_F(LoadTest, NamesTheFileAndTheFix) {
  for (const auto& suites : {test::MisshapenSuites(), test::InconsistentSuites()}) {
    for (const test::BadSuite& bad : suites) {
      EXPECT_THAT(
          ProblemWith(bad.text),
          testing::AllOf(HasSubstr("suite.yaml"), HasSubstr(bad.problem), Not(HasSubstr("secret"))))
          << bad.text;
    }
  }
}

TEST_F(LoadTest, ListsAllMistakesTogetherWithThoseOfTheArms) {
  const std::filesystem::path file = folder_.Write("suite.yaml", SuiteWith(R"(repeat: 2
name: again
arms: [{name: sql, gaet: false}]
scenarios:
  - {id: a, ask: b}
  - {id: a, ask: c, decline: perhaps}
)"));
  const std::string problem = test::ProblemIn(
      [&] { LoadSuite(file, [](const Suite& suite) { suite.arms.at(0).options.AllowKeys({}); }); });
  EXPECT_THAT(Split(ReplaceAll(problem, file.string(), ""), '\n'),
              ElementsAre(":3: unknown key 'repeat' (did you mean 'repeats'?)",
                          HasSubstr(":4: duplicate key 'name'"),
                          ":5: unknown key 'gaet' (did you mean 'gate'?)",
                          HasSubstr(":8: 'decline' must be"), HasSubstr(":8: duplicate id 'a'")));
}

TEST_F(LoadTest, ReadsEverySavedFormAlike) {
  const std::string scripts(test::kOtherScripts);
  const auto briefs = test::SavedForms(scripts + "\nBe brief.\n");
  const std::string clean = SuiteWith(fmt::format(R"(brief: {{file: brief.md}}
scenarios:
  - id: {0}
    ask: {0}?

    truth: |
      SELECT 1
      FROM t
)",
                                                  scripts));
  for (const auto& [form, bytes] : test::SavedForms(clean)) {
    SCOPED_TRACE(form);
    folder_.Write("brief.md", briefs.at(form));
    const Suite suite = Load(bytes);
    EXPECT_EQ(suite.brief, scripts + "\nBe brief.");
    EXPECT_EQ(suite.scenarios.at(0).id, scripts);
    EXPECT_EQ(suite.scenarios.at(0).questions.at(0).ask, scripts + "?");
    EXPECT_EQ(Trim(suite.scenarios.at(0).questions.at(0).truths.at(0)), "SELECT 1\nFROM t");
  }
}

TEST_F(LoadTest, KeepsValuesAsTyped) {
  for (const std::string value : {"007", "no", "1e3", "98765432109876543210", "1.50"}) {
    const Suite suite = Load(SuiteWith(fmt::format(
        "scope: {{subject: {0}}}\nscenarios: [{{id: {0}, ask: a, must_say: [{0}]}}]", value)));
    EXPECT_EQ(suite.scope.value_or(ScopePolicy()).subject, value);
    EXPECT_EQ(suite.scenarios.at(0).id, value);
    EXPECT_THAT(suite.scenarios.at(0).questions.at(0).must_say, ElementsAre(value));
  }
}

TEST_F(LoadTest, ExpandsGlobsInVersionOrder) {
  for (const char* name : {"10_c.sql", "2_b.sql", "1_a.sql"}) folder_.Write(name, "");
  EXPECT_THAT(Load(test::SuiteWithDatabase("setup: [a.sql, '*.sql']")).database.setup,
              ElementsAre(folder_ / "a.sql", folder_ / "1_a.sql", folder_ / "2_b.sql",
                          folder_ / "10_c.sql"));
}

TEST_F(LoadTest, ReadsVariablesFromTheDotenvBesideIt) {
  folder_.Write(".env", "SUITE_TEST_URL=postgres://db.example/app\n");
  EXPECT_EQ(Load("name: s\ndatabase:\n  url: ${SUITE_TEST_URL}\n").database.url,
            "postgres://db.example/app");
  // A migration is for the private database, so it is never handed ours.
  EXPECT_THAT(Load(test::SuiteWithDatabase("setup: {command: [migrate, '${SUITE_TEST_URL}']}"))
                  .database.setup_command,
              ElementsAre("migrate", "${SUITE_TEST_URL}"));
}

TEST_F(LoadTest, FindsAScriptBesideIt) {
  EXPECT_EQ(Load(SuiteWith("model: script:s.yaml")).model.name,
            "script:" + (folder_ / "s.yaml").string());
}

TEST_F(LoadTest, TellsAFolderFromASuite) {
  EXPECT_THAT(test::ProblemIn([&] { LoadSuite(folder_.path()); }), HasSubstr("is a folder"));
}

TEST_F(LoadTest, ReadsThousandsOfScenarios) {
  std::string text = SuiteWith("scenarios:\n");
  for (int i = 0; i < 2000; ++i) text += fmt::format("- {{id: q{}, ask: a}}\n", i);
  const Suite suite = Load(text);
  ASSERT_EQ(suite.scenarios.size(), 2000U);
  EXPECT_EQ(suite.scenarios.back().where.line, 2003);
}

}  // namespace
}  // namespace gtest_ctx
