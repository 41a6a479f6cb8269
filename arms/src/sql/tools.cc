#include "arms/src/sql/tools.h"

#include <fmt/format.h>

#include <algorithm>

#include "arms/src/common/parameters.h"
#include "arms/src/sql/schema_text.h"
#include "base/text.h"
#include "types/dialect.h"
#include "types/sql_name.h"

namespace gtest_ctx::arms {
namespace {

// Takes a name as list_tables shows it, or as loosely as leaves no doubt.
const Table& ResolveTable(const Catalogue& catalogue, std::string_view name, Engine engine) {
  const auto loosely = [](std::string_view text) {
    return AsciiLower(ReplaceAll(Trim(text), "\"", ""));
  };
  std::vector<const Table*> near;
  std::vector<std::string> names;
  for (const Table& table : catalogue.tables) {
    names.push_back(SqlNameOn(engine, table));
    if (names.back() == name) return table;
    if (loosely(name) == loosely(table.name) ||
        loosely(name) == loosely(table.schema + "." + table.name)) {
      near.push_back(&table);
    }
  }
  if (const Table* exact = catalogue.Find(name)) return *exact;
  if (near.size() == 1) return *near.front();
  throw BadArgument(fmt::format("There is no table '{}'{}. list_tables gives their names.",
                                Excerpt(name, 80), DidYouMean(name, names)));
}

ToolResult DescribeTables(const Catalogue& catalogue, Engine engine,
                          const std::vector<std::string>& names, ToolContext& context) {
  if (names.empty()) throw BadArgument("Name at least one table. list_tables gives their names.");
  // Every name is resolved first: sample rows that are drawn count as shown.
  std::vector<const Table*> tables;
  for (const std::string& name : names) {
    const Table* table = &ResolveTable(catalogue, name, engine);
    if (std::ranges::count(tables, table) == 0) tables.push_back(table);
  }
  ToolResult result;
  for (const Table* table : tables) {
    if (!result.text.empty()) result.text += "\n\n";
    result.text += RenderSchema(*table, catalogue, engine);
    const ToolResult sample = Show(context.SampleRows(*table));
    if (sample.rows > 0 || sample.is_error) result.text += "\nSample rows:\n" + sample.text;
    result.rows += sample.rows;
  }
  return result;
}

}  // namespace

Tool ListTablesTool(const Catalogue& catalogue, Engine engine) {
  std::vector<std::string> lines;
  for (const Table& table : catalogue.tables) {
    // A partition's rows are read through its parent.
    if (table.kind != Table::Kind::kPartition) lines.push_back(TableSummary(table, engine));
  }
  const std::string text =
      lines.empty() ? "There are no tables." : fmt::format("{}", fmt::join(lines, "\n"));
  return MakeTool({.name = "list_tables",
                   .description = "Lists the tables that you can query.",
                   .kind = ToolKind::kInspection,
                   .call = [text](const Arguments&, ToolContext&) { return ToolResult{text}; }});
}

Tool GetSchemaTool(Catalogue catalogue, Engine engine) {
  return MakeTool({.name = "get_schema",
                   .description = "Shows tables' columns, keys and comments, with any sample rows.",
                   .kind = ToolKind::kInspection,
                   .parameters = {{.name = "tables",
                                   .type = Parameter::Type::kTexts,
                                   .description = "Names from list_tables.",
                                   .required = true}},
                   .call = [known = std::move(catalogue), engine](const Arguments& arguments,
                                                                  ToolContext& context) {
                     return DescribeTables(known, engine, arguments.Texts("tables"), context);
                   }});
}

Tool RunSqlTool(Engine engine) {
  Tool tool =
      MakeTool({.name = "run_sql",
                .description = fmt::format("Runs one read-only {} SELECT and shows up to {} rows.",
                                           DialectOf(engine).name, kMaxRowsShown),
                .parameters = {{.name = "sql", .required = true}},
                .call = [](const Arguments& arguments, ToolContext& context) {
                  return Show(context.RunModelSql(arguments.Text("sql")));
                }});
  tool.spec.sql_argument = "sql";
  return tool;
}

}  // namespace gtest_ctx::arms
