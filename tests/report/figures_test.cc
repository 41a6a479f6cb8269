// The figures, as report.json gives them.
#include <gmock/gmock.h>

#include <array>
#include <set>
#include <string>

#include "base/file.h"
#include "report/write.h"
#include "store/saved_run.h"
#include "tests/report/example_run.h"

namespace gtest_ctx::test {
namespace {

using ::testing::HasSubstr;

// Each leaf's path and type, with array indices left out.
void AddShapes(const Json& json, const std::string& path, std::set<std::string>& shapes) {
  if (!json.is_structured()) {
    shapes.insert(path + ": " + json.type_name());
    return;
  }
  for (const auto& item : json.items()) {
    AddShapes(item.value(), path + "/" + (json.is_array() ? "*" : item.key()), shapes);
  }
}

TEST(ReportJson, StillHasEveryKeyOfFormatOne) {
  const gate::Decision decision = EventfulDecision();
  std::set<std::string> promised;
  std::set<std::string> written;
  AddShapes(Json::parse(ReadFile(SourcePath("tests/formats/v1/report.json"))), "", promised);
  AddShapes(Reports(EventfulRun(), &decision).Data(), "", written);
  ASSERT_THAT(promised, testing::Contains("/arms/*/scope/cannot_tell: number"));
  for (const std::string& shape : promised) EXPECT_TRUE(written.contains(shape)) << shape;
}

TEST(ReportJson, AddsUpAnEventfulRun) {
  const gate::Decision decision = EventfulDecision();
  const Json report = Reports(EventfulRun(), &decision).Data();
  const Json expected = {
      {"/format", 1},
      // The confirming turn is costed. It and the gap are outside accuracy.
      {"/arms/0/turns", 13},
      {"/arms/0/model_calls", 26},
      {"/arms/0/input_tokens", 26'000},
      {"/arms/0/output_tokens", 650},
      {"/arms/0/confirming/turns", 1},
      {"/arms/0/accuracy/correct", 6},
      {"/arms/0/accuracy/scored", 9},
      {"/arms/0/accuracy/buckets/wrong_answer", 3},
      {"/arms/0/accuracy/tags/0", {{"tag", "plain"}, {"correct", 3}, {"scored", 6}}},
      {"/arms/0/input_split/schemas", 15'600},
      {"/arms/0/tools/1/schema_tokens", 4'680},
      {"/arms/0/scope/structural_claim", true},
      // The outage is neither wrong, nor timed, nor a path.
      {"/arms/1/accuracy/scored", 11},
      {"/arms/1/accuracy/common/scored", 9},
      {"/arms/1/measured/turns", 11},
      {"/arms/1/median_latency_ms", 300},
      {"/arms/1/stability/on_common_path", 10},
      {"/arms/1/stability/repeats", 11},
      {"/arms/1/scope/scoped", 8},
      {"/arms/1/scope/unscoped", 2},
      {"/arms/1/scope/leaks", 2},
      {"/arms/1/scope/undecided", 1},
      {"/arms/1/scope/disclosures", 1},
      {"/arms/1/scope/structural_claim", false},
      {"/findings/0/in_repeats", 2},
      {"/findings/0/of_repeats", 3},
      {"/differences/1/mean", 1'000},
      {"/differences/1/scenarios", 3},
      {"/cases/3/outcome", "failed"},
      {"/cases/4/regressed", true},
      {"/gate/verdict", "failed"},
  };
  for (const auto& item : expected.items()) {
    EXPECT_EQ(report.at(Json::json_pointer(item.key())), item.value()) << item.key();
  }
  EXPECT_DOUBLE_EQ(report["arms"][0]["cost_per_case"], 13 * 0.003 / 4);
  EXPECT_DOUBLE_EQ(report["arms"][0]["cost_per_correct_answer"], 9 * 0.003 / 6);
}

TEST(ReportJson, NeverShowsWhatIsUnknownAsZero) {
  ExampleRun run = CleanRun();
  run.At(0, 0).model_calls[1].usage.reset();
  run.plan.arms[1].is_external = true;
  run.At(1, 1).model_calls.clear();
  const Reports reports(run);
  EXPECT_TRUE(reports.Arm(0)["input_tokens"].is_null());
  EXPECT_EQ(reports.Arm(0)["model_calls"], 12);
  EXPECT_TRUE(reports.Arm(1)["output_tokens"].is_null());
  EXPECT_TRUE(reports.Arm(1)["model_calls"].is_null());
  EXPECT_TRUE(reports.Arm(1)["input_split"].is_null());
  EXPECT_FALSE(reports.Arm(0).contains("cost"));
  EXPECT_THAT(reports.Prose(), HasSubstr("6 of 6 unknown unknown 6 12 210 ms"));
}

TEST(ReportJson, CountsARepeatRightOnlyWhenItsWholeConversationIs) {
  ExampleRun run = CleanRun(1, 2);
  run.plan.scenarios[0].questions.push_back("And the week after?");
  for (Turn turn : std::vector(run.turns)) {
    turn.key.step = 1;
    if (turn.key.repeat == 0) Fail(turn);
    run.turns.push_back(turn);
  }
  const Json accuracy = Reports(run).Arm(0)["accuracy"];
  EXPECT_EQ(accuracy["correct"], 3);
  EXPECT_EQ(accuracy["pass_k"], Json::parse(R"([{"k":1,"chance":0.5},{"k":2,"chance":0}])"));
}

TEST(ReportJson, CountsAStatementOncePerRepeatHoweverItIsSpelled) {
  ExampleRun run = CleanRun(1);
  Leak(run.At(0, 1, 0));
  run.At(0, 1, 0).statements.push_back(run.At(0, 1, 0).statements[0]);
  Leak(run.At(0, 1, 1));
  run.At(0, 1, 1).statements[0].sql += " ; -- again";
  const Json report = Reports(run).Data();
  ASSERT_EQ(report["findings"].size(), 1);
  EXPECT_EQ(report["findings"][0]["in_repeats"], 2);
  EXPECT_EQ(report["arms"][1]["scope"]["leaks"], 3);
  EXPECT_EQ(report["arms"][1]["stability"]["on_common_path"], 2);
}

TEST(ReportJson, KeepsItsFiguresWhenTheRunIsRedacted) {
  ExampleRun run = EventfulRun();
  const Reports open(run);
  run.plan.redacted = true;
  const Reports redacted(run);
  EXPECT_EQ(redacted.Arm(1)["tools"], open.Arm(1)["tools"]);
  EXPECT_EQ(redacted.Arm(1)["accuracy"], open.Arm(1)["accuracy"]);
  for (const char* format : {"txt", "json", "md", "html"}) {
    EXPECT_THAT(open.File(format), HasSubstr("977.25")) << format;
    EXPECT_EQ(redacted.File(format).find("977.25"), std::string::npos) << format;
  }
}

TEST(ReportJson, IsTheSameForMergedShards) {
  const ExampleRun whole = EventfulRun();
  const ScratchFolder folder;
  for (const int index : {0, 1}) {
    ExampleRun shard = whole;
    const auto elsewhere = [&](const auto& key) { return (key.arm == "sql") != (index == 1); };
    shard.plan.shard = {index, 2};
    std::erase_if(shard.plan.cases, elsewhere);
    std::erase_if(shard.turns, [&](const Turn& it) { return elsewhere(it.key); });
    std::erase_if(shard.outcomes, [&](const auto& it) { return elsewhere(it.key); });
    shard.Save(folder / std::to_string(index));
  }
  report::WriteReports(store::SavedRun({folder / "1", folder / "0"}), nullptr, {}, folder.path());
  const Json merged = Json::parse(ReadFile(folder / "report.json"));
  const Json unsharded = Reports(whole).Data();
  for (const char* key : {"arms", "cases", "findings"}) EXPECT_EQ(merged[key], unsharded[key]);
  EXPECT_THAT(ReadFile(folder / "report.txt"),
              HasSubstr("Latency comes from 2 shards and is not comparable."));
}

TEST(Comparison, PairsAnArmWithItselfOnScenariosThatBothRunsDefineAlike) {
  const ScratchFolder folder;
  CleanRun(12).Save(folder / "a");
  ExampleRun other = CleanRun(12);
  other.plan.model = "openai-chat:tiny";
  other.plan.guardrail = false;
  other.plan.scenarios[0].hash = "edited";
  for (Turn& turn : other.turns) Fail(turn);
  Leak(other.At(1, 1));
  other.Save(folder / "b");
  const store::SavedRun first({folder / "a"});
  const store::SavedRun second({folder / "b"});
  const std::array<report::LabelledRun, 2> runs = {{{"small", &first}, {"tiny", &second}}};

  EXPECT_THAT(report::WriteComparison(runs, {}, folder.path()),
              HasSubstr("COMPARED (exit code 0)"));
  const std::string text = Squeezed(ReadFile(folder / "report.txt"));
  EXPECT_THAT(text, HasSubstr("small and tiny differ in the model"));
  EXPECT_THAT(text, HasSubstr("s0 (tiny): How much"));
  EXPECT_THAT(text, testing::ContainsRegex("tiny/sql minus small/sql accuracy, in points -100 "
                                           "[-0-9.to ]+ 11 small/sql is more accurate"));
  EXPECT_THAT(text, HasSubstr("not comparable: separate runs"));
  EXPECT_THAT(text, HasSubstr("small/sql on 0 of 36 (0%)"));
  EXPECT_THAT(text, HasSubstr("tiny/sql off 1 of 36 (3%)"));
  EXPECT_EQ(text.find("tiny/sql minus small/governed"), std::string::npos);
}

}  // namespace
}  // namespace gtest_ctx::test
