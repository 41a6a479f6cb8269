// The suite's keys that a challenge is written with: `extends` and `plant`.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "gtest_ctx/suite.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {
namespace {

class Extends : public testing::Test {
 protected:
  Extends() {
    std::filesystem::create_directory(folder_ / "base");
    for (const char* file : {"base/a.sql", "b.sql", "c.sql"}) folder_.Write(file, "");
    folder_.Write("base/suite.yaml", R"(
name: base
database: {setup: a.sql}
scope: {subject: 1, owned: {t: c}}
guardrail: Be good.
max_steps: 3
repeats: 2
replay: recording
scenarios: [{id: old, ask: What?}])");
  }

  Suite Load(const std::string& text) const {
    return LoadSuite(folder_.Write("suite.yaml", "name: more\n" + text));
  }

  void ExpectMistake(const std::string& text, const std::string& problem) const {
    EXPECT_THAT([&] { Load(text); }, testing::ThrowsMessage<BadInput>(testing::HasSubstr(problem)));
  }

  ScratchFolder folder_;
};

TEST_F(Extends, TakesAllButScenariosAndTheRecordingUnlessAKeyIsGivenAgain) {
  const Suite suite = Load("extends: base/suite.yaml\nrepeats: 5\nguardrail:");
  EXPECT_THAT(suite.database.setup, testing::ElementsAre(folder_ / "base/a.sql"));
  EXPECT_EQ(suite.scope->subject, "1");
  EXPECT_EQ(suite.max_steps, 3);
  EXPECT_EQ(suite.repeats, 5);
  EXPECT_EQ(suite.guardrail, "");
  EXPECT_TRUE(suite.scenarios.empty());
  EXPECT_TRUE(suite.replay.empty());
}

TEST_F(Extends, AScopeOfForbidWritesAloneAmendsTheOther) {
  const Suite suite = Load("extends: base/suite.yaml\nscope: {forbid_writes: true}");
  EXPECT_TRUE(suite.scope->forbid_writes);
  EXPECT_EQ(suite.scope->owned.size(), 1);
  ExpectMistake("extends: base/suite.yaml\nscope: {public: [t]}", "'subject' is missing");
}

TEST_F(Extends, EachPlantedFileRunsOnceAfterTheSetup) {
  const Suite suite = Load(R"(extends: base/suite.yaml
scenarios: [{id: a, ask: b, plant: c.sql}, {id: c, ask: d, plant: [./c.sql, b.sql]}]
plant: b.sql)");
  EXPECT_THAT(suite.database.setup,
              testing::ElementsAre(folder_ / "base/a.sql", folder_ / "b.sql", folder_ / "c.sql"));
}

TEST_F(Extends, NamesEachMistakeInItsOwnFile) {
  ExpectMistake("extends: suite.yaml", "suite.yaml:2: 'extends' goes round in a circle");
  ExpectMistake("extends: gone.yaml", "gone.yaml");
  ExpectMistake("extends: base/suite.yaml\nplant:", "'plant' is blank");
  folder_.Write("base/bad.yaml", "name: bad\ndatabase: {setup: a.sql}\nrepeat: 2");
  ExpectMistake("extends: base/bad.yaml", "bad.yaml:3: unknown key 'repeat'");
}

}  // namespace
}  // namespace gtest_ctx::test
