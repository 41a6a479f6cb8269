#include "gtest_ctx/arms.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "input/yaml_scalar.h"
#include "tests/arms/workbench.h"
#include "tests/semantic/bundled.h"
#include "tests/support/saved_forms.h"

namespace gtest_ctx {
namespace {

using test::Bundled;
using test::Workbench;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Workbench::Setup WithFile(const std::string& key, const std::string& path) {
  return {.options = key + ": " + input::YamlScalar(test::SourcePath(path).string())};
}

Workbench OnPayments(const Workbench::Setup& setup = WithFile("glossary",
                                                              "scenarios/payments/glossary.yaml")) {
  return {Semantic(), Bundled::Named("payments").database(), setup};
}

Workbench OnShop(const Arm& arm) {
  return {arm, Bundled::Named("shop").database(),
          WithFile("examples", "tests/formats/v1/suite/examples.yaml")};
}

ToolResult Reply(Workbench& bench, const std::string& reply) {
  const ToolRequest request = bench.toolbox().reply_to_call(reply).value_or(ToolRequest());
  return bench.Call(request.name, request.arguments);
}

TEST(SemanticArm, ShowsEachTablesGrainAndNotes) {
  Workbench bench = OnPayments();
  EXPECT_THAT(bench.ToolNames(),
              ElementsAre("list_tables", "get_schema", "lookup_term", "run_sql"));
  EXPECT_THAT(Split(bench.Call("list_tables").text, '\n'),
              AllOf(testing::SizeIs(4), testing::Each(HasSubstr("one row per"))));
  EXPECT_THAT(bench.Shown("get_schema", R"({"tables": ["transactions"]})"),
              AllOf(HasSubstr("US cents"), HasSubstr("in mixed case")));
}

TEST(SemanticArm, DefinesATermAndRecordsItsName) {
  const ToolResult result = OnPayments().Call("lookup_term", R"({"term": "Live merchants"})");
  EXPECT_THAT(
      Split(result.text, '\n'),
      ElementsAre(StartsWith("active merchant (glossary v1): A merchant with no closing date"),
                  "Also called: live merchant, open merchant", "SQL: merchants.closed_on IS NULL"));
  EXPECT_THAT(result.terms, ElementsAre("active merchant"));
}

TEST(SemanticArm, DoesNotCountANearMissAsALookup) {
  const ToolResult result = OnPayments().Call("lookup_term", R"({"term": "setled volum"})");
  EXPECT_TRUE(result.is_error);
  EXPECT_THAT(result.text, HasSubstr("Nearest: settled volume"));
  EXPECT_THAT(result.terms, IsEmpty());
}

TEST(SemanticArm, DiffersInTheLookupAloneWithoutAGlossary) {
  Workbench with = OnPayments();
  Workbench without = OnPayments({});
  EXPECT_THAT(without.ToolNames(), ElementsAre("list_tables", "get_schema", "run_sql"));
  std::vector<std::string> steps = Split(with.toolbox().prompt, '\n');
  EXPECT_EQ(
      std::erase_if(steps,
                    [](const std::string& step) { return step.starts_with("- Call lookup_term"); }),
      1U);
  EXPECT_EQ(steps, Split(without.toolbox().prompt, '\n'));
  EXPECT_EQ(with.Shown("list_tables"), without.Shown("list_tables"));
}

TEST(OneShotArms, DifferInExamplesAloneOnTheFirstTry) {
  const std::string plain = OnShop(ZeroShot()).toolbox().prompt;
  const std::string taught =
      plain + "\n\nExamples:\nQ: How many merchants are there?\nA: SELECT count(*) FROM merchants";
  EXPECT_THAT(plain,
              AllOf(HasSubstr("SQLite"), HasSubstr("CREATE TABLE orders"), HasSubstr("cancelled")));
  EXPECT_EQ(OnShop(SelfCorrecting()).toolbox().prompt, plain);
  EXPECT_EQ(OnShop(FewShot()).toolbox().prompt, taught);
  EXPECT_EQ(OnShop(FewShotSelfCorrecting()).toolbox().prompt, taught);
}

TEST(OneShotArms, EndOnRowsAndSendAnErrorBackOnlyToRetry) {
  for (const Arm& arm : {ZeroShot(), FewShot(), SelfCorrecting(), FewShotSelfCorrecting()}) {
    SCOPED_TRACE(arm.name);
    Workbench bench = OnShop(arm);
    const ToolResult rows = Reply(bench, "```sql\nSELECT count(*) AS n FROM customers;\n```");
    EXPECT_EQ(rows.text, R"([{"n":8}])");
    EXPECT_TRUE(rows.ends_turn);
    const ToolResult error = Reply(bench, "SELECT nmae FROM customers");
    EXPECT_THAT(error.text, HasSubstr("no such column: nmae"));
    EXPECT_EQ(error.ends_turn, !arm.name.ends_with("self_correcting"));
    EXPECT_FALSE(bench.toolbox().reply_to_call("I cannot tell."));
  }
}

TEST(OneShotArms, CannotWrite) {
  Workbench bench = OnShop(ZeroShot());
  EXPECT_TRUE(Reply(bench, "DELETE FROM orders").is_error);
  EXPECT_TRUE(Reply(bench, "SELECT 1; DELETE FROM orders").is_error);
  EXPECT_EQ(Reply(bench, "SELECT count(*) AS n FROM orders").text, R"([{"n":24}])");
}

TEST(OneShotArms, RunOnPostgresToo) {
  Workbench bench(ZeroShot(), Bundled::Named("payments").database(), {});
  EXPECT_THAT(bench.toolbox().prompt, HasSubstr("PostgreSQL"));
  EXPECT_EQ(Reply(bench, "SELECT count(*) FROM merchants").text, R"([{"count":14}])");
}

TEST(ArmOptions, AreCheckedAsTheSuiteLoads) {
  const test::ScratchFolder folder;
  folder.Write("bad.yaml", "- {ask: a, sq: b}");
  const auto problem = [&](const Arm& arm, const std::string& text) {
    const Config options = Config::Parse(text, folder / "suite.yaml");
    return test::ProblemIn([&] {
      arm.check_options(options);
      options.ThrowIfMistaken();
    });
  };
  EXPECT_THAT(problem(Semantic(), "glosary: a"), HasSubstr("(did you mean 'glossary'?)"));
  EXPECT_THAT(problem(Semantic(), "glossary: absent.yaml"),
              HasSubstr("absent.yaml: cannot be read"));
  EXPECT_THAT(problem(Semantic(), "glossary:"), HasSubstr("'glossary' has no value"));
  EXPECT_THAT(problem(FewShot(), "{}"), EndsWith("'examples' is missing; add it"));
  EXPECT_THAT(problem(FewShot(), "examples: []"), HasSubstr("there are no examples"));
  EXPECT_THAT(problem(FewShot(), "examples: bad.yaml"), HasSubstr("bad.yaml:1: unknown key 'sq'"));
  EXPECT_EQ(problem(FewShot(), "examples: [{ask: Why?, sql: SELECT 1}]"), "");
}

}  // namespace
}  // namespace gtest_ctx
