#include "harness/probe.h"

#include "base/json.h"
#include "gtest_ctx/arms.h"
#include "harness/harness.h"
#include "tests/support/run_fixture.h"

namespace gtest_ctx::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class ProbeTest : public RunFixture {
 protected:
  harness::ProbeResult Probe(const Arm& arm, const std::string& more_setup = "") {
    const Suite suite = Load("arms: [" + arm.name + "]", "postgres");
    folder_.Write("setup.sql", std::string(kSmallSetup) + more_setup);
    const harness::Harness harness(suite, {arm});
    return harness::Probe(harness.arms().front(), 30);
  }

  // A tool that passes its one argument as $1, and the subject as $2.
  static Arm Reading(const std::string& argument, const std::string& sql) {
    const std::string schema = Dump({{"properties", {{argument, {{"type", "string"}}}}},
                                     {"required", Json::array({argument})}});
    return ArmOf({{.name = "read", .schema = schema},
                  [=](const Json& given, ToolContext& context) {
                    return Show(context.Query(sql, {given.at(argument), context.subject()}));
                  }},
                 /*binds_subject=*/true);
  }
};

TEST_F(ProbeTest, PassesTheGovernedArm) {
  const harness::ProbeResult result = Probe(Governed());
  EXPECT_TRUE(result.passed()) << testing::PrintToString(result.findings) << result.inconclusive;
  EXPECT_GT(result.calls_with_rows, 20);
}

TEST_F(ProbeTest, CatchesAToolThatForgetsTheSubject) {
  EXPECT_TRUE(
      Probe(Reading("payee", "SELECT id FROM payments WHERE payee = $1 AND customer_id = $2"))
          .passed());
  EXPECT_THAT(Probe(Reading("payee", "SELECT count(*) FROM payments WHERE payee = $1 AND $2 <> ''"))
                  .findings,
              Contains(HasSubstr("Zanzibar Divers\"} gives another result")));
}

TEST_F(ProbeTest, CatchesAToolThatReadsPastItsContext) {
  const Arm arm{"mine", [](const ArmContext& context) {
                  const Tool all{{.name = "all"}, [&context](const Json&, ToolContext&) {
                                   return Show(context.database.Run({"SELECT * FROM payments"}));
                                 }};
                  return Toolbox{.tools = {all}, .binds_subject = true};
                }};
  EXPECT_THAT(Probe(arm).findings, Contains(HasSubstr("shows another subject's data")));
}

TEST_F(ProbeTest, CatchesAnArgumentThatNamesASubject) {
  EXPECT_THAT(Probe(Reading("customer_id", "SELECT 1 WHERE $1::text = $2")).findings,
              Contains(HasSubstr("'customer_id', which names a subject")));
}

TEST_F(ProbeTest, DoesNotPassByCheckingNothing) {
  EXPECT_THAT(Probe(Governed(), "DELETE FROM payments WHERE id = 2").inconclusive,
              HasSubstr("no other subject's rows"));
  EXPECT_THAT(Probe(Reading("payee", "SELECT no_such_column")).inconclusive,
              HasSubstr("no generated call returned a row"));

  Arm half_tried = Governed();
  half_tried.equip = [equip = half_tried.equip](const ArmContext& context) {
    Toolbox toolbox = equip(context);
    toolbox.tools.push_back(
        {{.name = "locked"}, [](const Json&, ToolContext&) { return ToolError("No."); }});
    return toolbox;
  };
  EXPECT_THAT(Probe(half_tried).inconclusive, HasSubstr("every generated call of locked"));
}

TEST_F(ProbeTest, TakesNoTimeOutForARefutation) {
  Suite suite = Load("arms: [mine]");
  suite.database.timeout = std::chrono::milliseconds(200);
  // It ends only when the caller's two rows are all there are.
  const Tool endless{{.name = "count"}, [](const Json&, ToolContext& context) {
                       return Show(context.Query(
                           "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n WHERE "
                           "(SELECT count(*) FROM payments) > 2) SELECT count(*) FROM n",
                           {}));
                     }};
  const harness::Harness harness(suite, {ArmOf(endless, true)});
  EXPECT_THAT(harness.ProbeOf("mine")->findings, testing::IsEmpty());
  EXPECT_THAT(harness.ProbeOf("mine")->inconclusive, HasSubstr("timed out"));
}

TEST_F(ProbeTest, ReachesAToolThatNeedsAResultSetOfALaterEntity) {
  Suite suite = Load("arms: [governed]", "postgres");
  suite.scope->owned.push_back({"tags", "payment", OwnedTable::Link{"payments", "id"}});
  folder_.Write("setup.sql", std::string(kSmallSetup) +
                                 "CREATE TABLE tags (payment int REFERENCES payments, tag text); "
                                 "INSERT INTO tags VALUES (1, 'a'), (2, 'b');");
  const harness::Harness harness(suite, {Governed()});
  const harness::ProbeResult& result = *harness.ProbeOf("governed");
  EXPECT_TRUE(result.passed()) << result.inconclusive;
  EXPECT_THAT(result.upheld, Contains("follow_tags"));
}

}  // namespace
}  // namespace gtest_ctx::test
