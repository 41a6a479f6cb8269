// Files that format 1 wrote must open, whole, for ever. Never edit the samples: add new ones.
#include <string>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "gate/baseline.h"
#include "gate/gate.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "store/plan_json.h"
#include "store/saved_run.h"
#include "store/turn_json.h"
#include "tests/support/saved_turns.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::store {
namespace {

std::filesystem::path Sample(const std::string& name) {
  return test::SourcePath("tests/formats/v1/" + name);
}

// Writing what was read may add fields, and must lose none.
void ExpectNothingLost(Json stored, const Json& rewritten) {
  stored.erase("stamp");  // It belongs to the line, not to the turn.
  for (const Json& change : Json::diff(stored, rewritten)) {
    EXPECT_EQ(TextMember(change, "op"), "add") << Dump(change);
  }
}

std::vector<Json> LinesOf(const std::string& name) {
  std::vector<Json> lines;
  for (const std::string& line : Split(Trim(ReadFile(Sample(name))), '\n')) {
    lines.push_back(Json::parse(line));
  }
  return lines;
}

TEST(FormatOne, ASavedRunOpensWhole) {
  const SavedRun run({Sample("run")});
  EXPECT_THAT(run.warnings(), testing::IsEmpty());
  EXPECT_FALSE(run.shortfall().any());
  ExpectNothingLost(Json::parse(ReadFile(Sample("run/run.json"))),
                    Json::parse(PlanText(run.plan())));

  const std::vector<Json> turns = LinesOf("run/turns.jsonl");
  std::size_t read = 0;
  for (const Turn& turn : test::SavedTurns(run)) ExpectNothingLost(turns.at(read++), ToJson(turn));
  EXPECT_EQ(read, turns.size());

  const std::vector<Json> cases = LinesOf("run/cases.jsonl");
  ASSERT_EQ(run.outcomes().size(), cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    ExpectNothingLost(cases[i], ToJson(run.outcomes()[i]));
  }
}

TEST(FormatOne, ABaselineOpensWholeAndStillExcusesItsRun) {
  const std::filesystem::path file = Sample("baseline.json");
  ExpectNothingLost(Json::parse(ReadFile(file)), Json::parse(ToText(gate::ReadBaseline(file))));
  EXPECT_THAT(gate::Gate(file).Decide(SavedRun({Sample("run")})).findings,
              testing::ElementsAre(
                  testing::Field(&gate::Finding::kind, gate::Finding::Kind::kSensitivity)));
}

}  // namespace
}  // namespace gtest_ctx::store
