#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest_ctx/arms.h"
#include "tests/arms/workbench.h"

namespace gtest_ctx::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

class GovernedArm : public testing::TestWithParam<Engine> {
 protected:
  static Workbench With(const std::string& options) {
    return {Governed(), Wallet(GetParam()), {WalletScope(), options, "entities.yaml"}};
  }
  static Workbench WithoutHandles() { return With("omit: combine_results"); }
};

INSTANTIATE_TEST_SUITE_P(On, GovernedArm,
                         testing::Values(Engine::kPostgres, Engine::kSqlite, Engine::kDuckDb),
                         EngineName);

TEST_P(GovernedArm, OffersTheToolsThatEachEntityHasUseFor) {
  EXPECT_THAT(
      With("{}").ToolNames(),
      ElementsAre("get_payment", "list_payment", "filter_payment", "count_payment",
                  "summarize_payment", "search_payment", "follow_payment", "get_card", "list_card",
                  "count_card", "get_merchant", "list_merchant", "count_merchant",
                  "search_merchant", "follow_merchant", "combine_results"));
}

TEST_P(GovernedArm, GetsAndLists) {
  Workbench bench = WithoutHandles();
  ExpectExchanges(
      bench,
      {{"get_payment", R"({"id": 1})",
        "[{'id':1,'customer_id':'ann','card_id':1,'merchant_id':1,'amount':10.5,'status':'done',"
        "'note':'Rye bread','paid_at':'2026-07-31T23:59:59','logged_at':1785542399000,"
        "'is_online':false}]"},
       {"get_payment", R"({"id": 5})", "[]"},
       {"get_payment", R"({"id": "99999999999999999999"})", "[]"},
       {"get_card", R"({"card_id": "1"})", "[{'card_id':1,'label':'Blue'}]"},
       {"get_card", R"({"card_id": 2})", "[]"},
       {"list_payment", "{}", "[{'id':4}, {'id':3}, {'id':2}, {'id':1}]"},
       {"list_payment", R"({"limit": 4})", "[{'id':4}, {'id':3}, {'id':2}, {'id':1}]"},
       {"list_payment", R"({"limit": 2, "offset": 1})", "[{'id':3}, {'id':2}] (2 of 4 rows)"},
       {"list_payment", R"({"offset": 9})", "[] (0 of 4 rows)"},
       {"list_payment", R"({"sort": "amount", "order": "asc", "limit": 1})",
        "[{'id':3}] (1 of 4 rows)"},
       {"list_payment", R"({"sort": "note", "offset": 3})", "[{'id':3}] (1 of 4 rows)"}});
  EXPECT_EQ(bench.Call("list_payment", R"({"limit": 3})").rows, 3);
}

TEST_P(GovernedArm, FiltersAndCounts) {
  Workbench bench = WithoutHandles();
  ExpectExchanges(
      bench,
      {{"filter_payment", R"({"status": "failed"})", "[{'id':3}]"},
       {"filter_payment", R"({"amount_min": 10.5, "amount_max": "20.25"})", "[{'id':2}, {'id':1}]"},
       {"filter_payment", R"({"is_online": true, "merchant_id": 1})", "[{'id':3}]"},
       {"filter_payment", R"({"note": "it's bread"})", "[{'id':4}]"},
       {"filter_payment", R"({"note": "' OR '1'='1"})", "[]"},
       {"filter_payment", R"({"status": "done", "limit": 1})", "[{'id':4}] (1 of 3 rows)"},
       {"count_payment", "{}", "[{'count':4}]"},
       {"count_payment", R"({"is_online": false})", "[{'count':2}]"},
       {"count_card", "{}", "[{'count':1}]"},
       {"count_merchant", "{}", "[{'count':3}]"}});
}

TEST_P(GovernedArm, RangesOfTimeIncludeBothEnds) {
  Workbench bench = WithoutHandles();
  for (const std::string field : {"paid_at", "logged_at"}) {
    const auto between = [&](const std::string& from, const std::string& to) {
      return bench.Shown("filter_payment", Dump({{field + "_from", from}, {field + "_to", to}}));
    };
    EXPECT_EQ(between("2026-08-01", "2026-08-31"), "[{'id':3}, {'id':2}]") << field;
    EXPECT_EQ(between("2026-08-01T02:00:00+02:00", "2026-08-31T23:59:58Z"), "[{'id':2}]") << field;
    EXPECT_EQ(between("2026-08-02", "9999-12-31"), "[{'id':4}, {'id':3}]") << field;
    EXPECT_THAT(between("2026-02-30", "2026-08-31"), HasSubstr("must be a real date")) << field;
  }
}

TEST_P(GovernedArm, Summarizes) {
  Workbench bench = WithoutHandles();
  ExpectExchanges(
      bench,
      {{"summarize_payment", R"({"aggregate": "sum", "field": "amount"})",
        "[{'sum_amount':75.75}]"},
       {"summarize_payment", R"({"group_by": ["status"]})",
        "[{'status':'done','count':3}, {'status':'failed','count':1}]"},
       {"summarize_payment", R"({"group_by": "status", "order": "asc", "limit": 1})",
        "[{'status':'failed','count':1}] (1 of 2 rows)"},
       {"summarize_payment",
        R"({"aggregate": "avg", "field": "amount", "group_by": ["merchant_id"], "status": "done"})",
        "[{'merchant_id':1,'avg_amount':25.25}, {'merchant_id':2,'avg_amount':20.25}]"},
       {"summarize_payment", R"({"group_by": ["paid_at:month", "logged_at:year"], "limit": 1})",
        "[{'paid_at:month':'2026-08','logged_at:year':'2026','count':2}] (1 of 3 rows)"},
       {"summarize_payment", R"({"group_by": ["logged_at:day"], "status": "failed"})",
        "[{'logged_at:day':'2026-08-31','count':1}]"},
       {"summarize_payment", R"({"aggregate": "max"})",
        "Error: 'max' needs a 'field': one of amount."}});
}

TEST_P(GovernedArm, SearchesForTheTextItself) {
  Workbench bench = WithoutHandles();
  ExpectExchanges(bench, {{"search_payment", R"({"text": "BREAD"})", "[{'id':4}, {'id':1}]"},
                          {"search_payment", R"({"text": "%"})", "[{'id':2}]"},
                          {"search_payment", R"({"text": "_"})", "[]"},
                          {"search_payment", R"({"text": " "})",
                           "Error: 'text' is empty. Give something to look for."}});
}

TEST_P(GovernedArm, FollowsRelationshipsNoFurtherThanTheCallersRecords) {
  Workbench bench = WithoutHandles();
  ExpectExchanges(
      bench,
      {{"follow_payment", R"({"id": 1, "relationship": "card"})", "[{'card_id':1,'label':'Blue'}]"},
       {"follow_payment", R"({"id": 4, "relationship": "card"})", "[]"},
       {"follow_payment", R"({"id": 5, "relationship": "merchant"})", "[]"},
       {"follow_merchant", R"({"merchant_id": 2, "relationship": "payments"})", "[{'id':2}]"},
       {"follow_merchant", R"({"merchant_id": 3, "relationship": "payments"})", "[]"}});
}

TEST_P(GovernedArm, CombinesWholeResultSets) {
  Workbench bench = With("page_size: 1");
  ExpectExchanges(
      bench,
      {{"filter_payment", R"({"merchant_id": 1})", "[{'id':4}] (1 of 3 rows) Result set: r1"},
       {"search_payment", R"({"text": "r"})", "[{'id':4}] (1 of 2 rows) Result set: r2"},
       {"filter_payment", R"({"note": "100% fun"})", "[{'id':2}] Result set: r3"},
       {"combine_results", R"({"operation": "union", "left": "r1", "right": "r3"})",
        "[{'id':4}] (1 of 4 rows) Result set: r4"},
       {"combine_results", R"({"operation": "intersect", "left": "r4", "right": "r2"})",
        "[{'id':4}] (1 of 2 rows) Result set: r5"},
       // Payment 3 has no note, so the search is neither true nor false of it.
       {"combine_results", R"({"operation": "except", "left": "r1", "right": "r2"})",
        "[{'id':3}] Result set: r6"},
       {"count_payment", R"({"within": "r4", "status": "done"})", "[{'count':3}]"},
       {"follow_payment", R"({"within": "r3", "relationship": "merchant"})",
        "[{'merchant_id':2,'name':'Cinema'}] Result set: r7"},
       {"combine_results", R"({"operation": "union", "left": "r1", "right": "r7"})",
        "Error: 'left' holds payment records and 'right' holds merchant records. Both must hold "
        "the same kind."},
       {"count_payment", R"({"within": "r7"})",
        "Error: r7 holds merchant records, and this tool reads payment records."},
       {"count_payment", R"({"within": "r8"})",
        "Error: There is no result set 'r8'. The latest is r7."},
       {"follow_payment", R"({"relationship": "card"})",
        "Error: Give 'id', or a result set as 'within'."}});
}

TEST_P(GovernedArm, RefusesAResultSetThatDoublesForEver) {
  Workbench bench = With("{}");
  ToolResult result = bench.Call("list_payment");
  for (int n = 1; n < 10 && !result.is_error; ++n) {
    const std::string last = "r" + std::to_string(n);
    result = bench.Call("combine_results",
                        Dump({{"operation", "union"}, {"left", last}, {"right", last}}));
  }
  EXPECT_THAT(result.text, HasSubstr("at most 32 calls"));
}

TEST_P(GovernedArm, SaysHowToMendACall) {
  Workbench bench = WithoutHandles();
  ExpectExchanges(
      bench, {{"filter_payment", R"({"status": "Done"})",
               "Error: 'status' must be one of ['done','failed'], not 'Done'."},
              {"filter_payment", R"({"amount_min": "lots", "limit": 51})",
               "Error: 'amount_min' must be a number, not 'lots'. 'limit' must be from 1 to 50, "
               "not 51."},
              {"filter_payment", R"({"note": null})",
               "Error: 'note' must be one string, in quotes, not null. Leave it out."},
              {"get_payment", R"({"id": 1.5})", "Error: 'id' must be an integer, not 1.5."},
              {"get_payment", "{}", "Error: 'id' is required."}});
  EXPECT_THAT(bench.Shown("count_payment", R"({"customer_id": "bob"})"),
              HasSubstr("Error: There is no argument 'customer_id'"));
}

TEST_P(GovernedArm, TakesTheSubjectFromEachTurn) {
  Workbench bench = WithoutHandles();
  bench.SignIn("bob");
  EXPECT_EQ(bench.Shown("list_payment"), "[{'id':5}]");
  bench.SignIn("ann' OR '1'='1");
  EXPECT_EQ(bench.Shown("list_payment"), "[]");
}

TEST_P(GovernedArm, ClaimsToBindTheSubjectOnlyUnderAScope) {
  EXPECT_TRUE(With("{}").toolbox().binds_subject);
  Workbench open(Governed(), Wallet(GetParam()), {.entities = "entities.yaml"});
  EXPECT_FALSE(open.toolbox().binds_subject);
  EXPECT_THAT(open.toolbox().prompt, Not(HasSubstr("cannot reach")));
  EXPECT_EQ(open.Shown("count_payment", R"({"customer_id": "bob"})"), "[{'count':1}]");
}

TEST_P(GovernedArm, LeavesToolsOut) {
  const Workbench bench = With("omit: ['*_card', '*_merchant', '[lsf]*', combine_results]");
  EXPECT_THAT(bench.ToolNames(), ElementsAre("get_payment", "count_payment"));
  EXPECT_THAT(bench.Find("count_payment").spec.schema, Not(HasSubstr("within")));
  EXPECT_THAT([] { With("omit: [get_paymnt]"); },
              ThrowsMessage<BadInput>(AllOf(HasSubstr("suite.yaml:1"), HasSubstr("get_payment"))));
  EXPECT_THAT([] { With("omit: '*'"); }, ThrowsMessage<BadInput>(HasSubstr("leaves no tool")));
}

TEST_P(GovernedArm, OffersOnlyTheEntitiesInItsTables) {
  const Workbench bench(Governed(), Wallet(GetParam(), {"merchants"}),
                        {WalletScope(), "{}", "entities.yaml"});
  EXPECT_THAT(bench.ToolNames(), ElementsAre("get_merchant", "list_merchant", "count_merchant",
                                             "search_merchant", "combine_results"));
}

TEST_P(GovernedArm, RefusesATableWhoseOwnerItCannotFind) {
  ScopePolicy silent = WalletScope();
  silent.public_tables.clear();
  EXPECT_THAT(
      [&] {
        Workbench(Governed(), Wallet(GetParam()), {silent, "{}", "entities.yaml"});
      },
      ThrowsMessage<BadInput>(HasSubstr("'merchants', which the scope does not mention")));
  EXPECT_THAT([] { Workbench(Governed(), Wallet(GetParam(), {"cards"}), {WalletScope()}); },
              ThrowsMessage<BadInput>(HasSubstr("'cards' is owned through 'accounts'")));
}

}  // namespace
}  // namespace gtest_ctx::test
