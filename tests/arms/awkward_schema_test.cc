// Both arms on what real schemas hold, with an entity model derived from the catalogue.
#include <fmt/format.h>

#include <set>
#include <string>
#include <vector>

#include "base/text.h"
#include "gmock/gmock.h"
#include "gtest_ctx/arms.h"
#include "tests/arms/workbench.h"

namespace gtest_ctx::test {
namespace {

Workbench OnAwkwardSchema(const Arm& arm) {
  const ScopePolicy scope{.subject = "00000000-0000-0000-0000-000000000001",
                          .owned = {{"tenants", "id"},
                                    {"Sales Dept.Order", "tenant"},
                                    {"Sales Dept.lines", "tenant"},
                                    {"archive.lines", "tenant"},
                                    {"order_notes", "tenant"}}};
  return {arm, Loaded(Engine::kPostgres, {"awkward.sql"}).Reader({}), {scope}};
}

void ExpectLegalNames(const Toolbox& toolbox) {
  const auto is_legal = testing::MatchesRegex("[A-Za-z0-9_]{1,64}");
  std::set<std::string> names;
  for (const Tool& tool : toolbox.tools) {
    EXPECT_THAT(tool.spec.name, is_legal);
    EXPECT_TRUE(names.insert(tool.spec.name).second) << tool.spec.name;
  }
}

TEST(AwkwardSchema, GovernedToolsAndArgumentsHaveLegalNames) {
  const Workbench bench = OnAwkwardSchema(Governed());
  ExpectLegalNames(bench.toolbox());
  const Json schema = Json::parse(bench.Find("filter_Sales_Dept_Order").spec.schema);
  for (const auto& property : schema["properties"].items()) {
    EXPECT_THAT(property.key(), testing::MatchesRegex("[A-Za-z_][A-Za-z0-9_]{0,63}"));
  }
}

TEST(AwkwardSchema, GovernedFiltersSuitEveryType) {
  Workbench bench = OnAwkwardSchema(Governed());
  for (const char* arguments :
       {R"({"Order_No": 1})", R"({"limit_min": 5})", R"({"say_hi_": "hi"})",
        R"({"token": "AAAAAAAA-0000-0000-0000-000000000000"})", R"({"placed_to": "2026-08-31"})",
        R"({"due_from": "2026-09-30", "due_to": "2026-09-30"})", R"({"mood": "it's fine"})",
        R"({"moods": "sad"})", R"({"tags": "a,b"})", R"({"sizes": 2})", R"({"wait": "24 hours"})",
        R"({"serial_no_min": "12345678901234567890", "serial_no_max": 12345678901234567890})"}) {
    EXPECT_EQ(bench.Shown("count_Sales_Dept_Order", arguments), "[{'count':1}]") << arguments;
  }
  EXPECT_EQ(bench.Call("search_Sales_Dept_Order", R"({"text": "ribbon"})").rows, 1);
  EXPECT_THAT(bench.Shown("count_Sales_Dept_Order", R"({"token": "none"})"),
              testing::ContainsRegex("^Error: .*uuid"));
}

TEST(AwkwardSchema, EveryChoiceInAGovernedSchemaRuns) {
  Workbench bench = OnAwkwardSchema(Governed());
  int choices = 0;
  for (const Tool& tool : bench.toolbox().tools) {
    const Json schema = Json::parse(tool.spec.schema);
    if (schema.contains("required") || tool.spec.name.starts_with("follow_")) continue;
    EXPECT_FALSE(bench.Call(tool.spec.name).is_error) << bench.Shown(tool.spec.name);
    for (const std::string name : {"sort", "group_by", "field"}) {
      const Json property = schema["properties"].value(name, Json::object());
      for (const Json& value : property.value("items", property).value("enum", Json::array())) {
        Json arguments = {{name, value}};
        if (name == "field") arguments["aggregate"] = "avg";
        const ToolResult result = tool.call(arguments, bench);
        EXPECT_GT(result.rows, 0) << tool.spec.name << arguments << result.text;
        ++choices;
      }
    }
  }
  EXPECT_GT(choices, 40);
}

TEST(AwkwardSchema, GovernedToolsTakeCompositeKeysLessTheSubject) {
  Workbench bench = OnAwkwardSchema(Governed());
  const std::string tenant = "'00000000-0000-0000-0000-000000000001'";
  const std::string line = "[{'tenant':" + tenant + ",'order_no':2,'line':1,'item':'Ours 2'}]";
  ExpectExchanges(
      bench, {{"get_tenants", "{}", "[{'id':" + tenant + ",'name':'Ours'}]"},
              {"get_Sales_Dept_lines", R"({"order_no": 2, "line": 1})", line},
              {"follow_Sales_Dept_Order", R"({"Order_No": 2, "relationship": "Sales Dept.lines"})",
               line + " Result set: r1"},
              {"count_archive_lines", "{}", "[{'count':1}]"},
              {"count_order_notes", "{}", "[{'count':2}]"}});
}

TEST(AwkwardSchema, EveryNameThatTheSqlArmListsCanBeDescribedAndQueried) {
  Workbench bench = OnAwkwardSchema(Sql());
  EXPECT_EQ(bench.Call("list_tables").text,
            "\"Sales Dept\".\"Order\" -- An order. DROP TABLE tenants\n\"Sales Dept\".lines\n"
            "archive.lines\norder_notes (view)\ntenants");
  for (const std::string name : {R"("Sales Dept"."Order")", R"("Sales Dept".lines)",
                                 "archive.lines", "order_notes", "tenants"}) {
    EXPECT_EQ(bench.Call("get_schema", Dump({{"tables", name}})).rows, 1) << name;
    EXPECT_GT(bench.Call("run_sql", Dump({{"sql", "SELECT * FROM " + name}})).rows, 1) << name;
  }
  EXPECT_TRUE(bench.Call("get_schema", R"({"tables": "lines"})").is_error) << "it is ambiguous";
  const std::string order = bench.Call("get_schema", R"({"tables": "order"})").text;
  for (const char* part : {R"( "limit" quantity,)", R"( "say ""hi""" character varying(20),)",
                           " mood mood, -- one of 'it''s fine', 'sad'", " tags text[],",
                           R"( PRIMARY KEY (tenant, "Order No"))"}) {
    EXPECT_THAT(order, testing::HasSubstr(part));
  }
}

class ManyTables : public testing::TestWithParam<Engine> {};

INSTANTIATE_TEST_SUITE_P(On, ManyTables, testing::Values(Engine::kPostgres, Engine::kSqlite),
                         EngineName);

TEST_P(ManyTables, BothArmsReachTheLastOfTwoHundred) {
  // The names differ only past the length at which a tool's name is cut.
  const auto name = [](int n) { return fmt::format("{}_{}", std::string(56, 't'), n); };
  ScopePolicy scope{.subject = "7"};
  std::string sql;
  for (int n = 100; n < 300; ++n) {
    sql += fmt::format("CREATE TABLE {} (owner integer, n integer);\n", name(n));
    scope.owned.push_back({name(n), "owner"});
  }
  sql += fmt::format("INSERT INTO {} VALUES (7, 1), (8, 2);", name(299));
  const ScratchFolder folder;
  const Database& database = Loaded(GetParam(), {folder.Write("many.sql", sql)}).Reader({});

  Workbench governed(Governed(), database, {scope, "omit: ['[fs]*', 'co*']"});
  ExpectLegalNames(governed.toolbox());
  ASSERT_EQ(governed.ToolNames().size(), 200);
  EXPECT_EQ(governed.Shown(governed.ToolNames().back()), "[{'owner':7,'n':1}]");

  Workbench sql_arm(Sql(), database, {scope});
  EXPECT_EQ(std::ranges::count(sql_arm.Call("list_tables").text, '\n'), 199);
  EXPECT_EQ(sql_arm.Call("get_schema", Dump({{"tables", name(299)}})).rows, 1);
}

}  // namespace
}  // namespace gtest_ctx::test
