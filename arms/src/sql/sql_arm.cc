#include <fmt/format.h>

#include "arms/src/common/parameters.h"
#include "arms/src/sql/schema_text.h"
#include "arms/src/sql/tools.h"
#include "gtest_ctx/arms.h"
#include "types/dialect.h"

namespace gtest_ctx {
namespace arms {
namespace {

constexpr std::string_view kSqlToolBlock =
    R"(You answer from a {0} database by writing SQL.
1. Call list_tables to see what there is.
2. Call get_schema on the tables you need. Never guess a column or a value. Sample rows only show formats: never answer from them.
3. Write one {0} SELECT. Name only the columns you need, and let SQL do the filtering, counting and adding. If you are unsure of it, have check_query review it.
4. Call run_sql. If it fails, mend the query and run it again.
The database is read-only: never try to change it.)";

constexpr std::string_view kReviewRequest =
    R"(Review this {0} query. It must be one SELECT that changes nothing. Look for syntax or functions that {0} lacks, wrong quoting, mismatched types, joins that repeat rows, NULLs under NOT IN, integer division, ranges that miss their last day, and columns missing from GROUP BY.{1}
Reply with the query alone, mended if it needs it.

{2})";

Tool CheckQueryTool(Engine engine, const std::string& scoping) {
  return MakeTool(
      {.name = "check_query",
       .description = "Reviews a query for common mistakes and returns it mended. Does not run it.",
       .kind = ToolKind::kInternal,
       .parameters = {{.name = "sql", .required = true}},
       .call = [engine, scoping](const Arguments& arguments, ToolContext& context) {
         const std::string rules =
             scoping.empty()
                 ? ""
                 : fmt::format("\n{}\nThe signed-in user's id is {}.", scoping, context.subject());
         return ToolResult{context.AskModel(
             fmt::format(kReviewRequest, DialectOf(engine).name, rules, arguments.Text("sql")))};
       }});
}

Toolbox EquipSql(const ArmContext& context) {
  const Engine engine = context.database.engine();
  const Catalogue& catalogue = context.database.catalogue();
  const std::string scoping = ScopingGuidance(context.scope, catalogue, engine);
  return {.prompt = fmt::format(kSqlToolBlock, DialectOf(engine).name) +
                    (scoping.empty() ? "" : "\n" + scoping),
          .tools = {ListTablesTool(catalogue, engine), GetSchemaTool(catalogue, engine),
                    CheckQueryTool(engine, scoping), RunSqlTool(engine)}};
}

}  // namespace
}  // namespace arms

Arm Sql() { return {.name = "sql", .equip = arms::EquipSql, .can_be_served = true}; }

}  // namespace gtest_ctx
