// Functions and table macros in FROM, and the statements that describe a table.
#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/builtins.h"
#include "scope/duckdb/nested_types.h"
#include "scope/duckdb/search.h"

namespace gtest_ctx::scope::duckdb {
namespace {

BoundColumn AnyColumns(Tree value) { return {"", std::move(value), BoundColumn::Kind::kOpen}; }

std::string AliasOr(const Tree& node, const std::string& name) {
  return TextAt(node, "alias").empty() ? name : std::string(TextAt(node, "alias"));
}

// One row, or several, that is computed from all the rows of the source.
BoundQuery SummaryOf(BoundSource source, const BindContext& context) {
  Tree all = FuncCall("count", ListOf(Unknown(ValuesOf(source.sources.columns, context))));
  return SelectOf({AnyColumns(std::move(all))}, std::move(source.item));
}

// It is never cleared, but a table or a query that is spelt out can still be found unscoped.
BoundQuery BindOpaque(const std::string& name, const Tree& node, const BindContext& context) {
  const Tree arguments = ArgumentsOf(At(node, "function"));
  Tree doubt = OpaqueCall(name, Tree::array(), LocationOf(node), context);
  std::optional<std::string> text = arguments.empty() ? std::nullopt : StringIn(arguments[0]);
  if (!arguments.empty() && At(arguments[0], "column_names").size() == 1) {
    text = At(arguments[0], "column_names")[0].get<std::string>();
  }
  const bool passes_rows = name == "query" || name == "query_table";
  if (!text || (!passes_rows && !SummarisesTable(name))) {
    return SelectOf({AnyColumns(std::move(doubt))});
  }
  BoundQuery query = BindText(name == "query" ? *text : "FROM " + *text, LocationOf(node), context);
  if (!passes_rows) query = SummaryOf(AsSource(std::move(query), "", {}, context), context);
  query.select = SelectAll(Subselect(std::move(query.select)));
  query.select["whereClause"] = std::move(doubt);
  return query;
}

// One of those that make rows from their arguments alone.
BoundSource BindGenerator(const std::string& name, const std::vector<std::string>& columns,
                          const Tree& node, const BindContext& context) {
  const Tree arguments = BindArguments(At(node, "function"), context);
  const std::string alias = AliasOr(node, name);
  const Tree& names = At(node, "column_name_alias");
  const bool is_single = columns.size() == 1;
  BoundColumns entries;
  for (const std::string& column : columns)
    entries.push_back({is_single ? alias : column, Unknown()});
  if (name == "unnest" && arguments.size() == 1) {
    entries[0].value = WithNestedType(Unknown(), ElementOf(NestedTypeOf(arguments[0])));
  }
  if (TextAt(node, "with_ordinality") != "WITHOUT_ORDINALITY") {
    entries.push_back({"ordinality", Unknown()});
  }
  BoundQuery query = SelectOf(std::move(entries));
  query.select["whereClause"] = Unknown(arguments);
  BoundSource source = AsSource(std::move(query), alias, names, context);
  // A lone column goes by the function's name as well as the alias. JSON has columns that * omits.
  for (BoundColumns* list : {&source.sources.columns, &source.sources.named[0].columns}) {
    if (is_single) (*list)[0].second_name = columns[0];
    if (!name.starts_with("json_")) continue;
    (*list)[0].second_name = "json";
    (*list)[1].second_name = "root";
    (*list)[2].second_name = "rowid";
  }
  return source;
}

}  // namespace

BoundSource BindTableFunction(const Tree& node, const BindContext& context) {
  const Tree& call = At(node, "function");
  const std::vector<std::string> path = TextsOf(At(At(call, "qualified_name"), "path"));
  if (path.empty()) throw Undecidable("FROM has an unusual expression");
  const std::string name = AsciiLower(path.back());
  const auto as_source = [&](BoundQuery query) {
    return AsSource(std::move(query), AliasOr(node, name), At(node, "column_name_alias"), context);
  };
  if (const std::vector<Macro>* macro = FindMacro(path, /*is_table=*/true, context)) {
    if (TextAt(node, "with_ordinality") != "WITHOUT_ORDINALITY") {
      throw Undecidable("the judge has no rule for a macro WITH ORDINALITY");
    }
    Tree located = call;
    located["query_location"] = At(node, "query_location");
    const BindContext as_written{context.binding, context.layer};
    BoundSource source = as_source(BindQuery(ExpandMacro(*macro, located, as_written), context));
    source.item.front()["through"] = fmt::format("the macro {}()", name);
    source.item.front()["location"] = LocationOf(node);
    return source;
  }
  if (!context.binding.objects.built_ins.contains(name)) {
    throw Invalid(fmt::format("there is no table function '{}'", fmt::join(path, ".")));
  }
  if (const std::vector<std::string> columns = ColumnsOfGenerator(name); !columns.empty()) {
    return BindGenerator(name, columns, node, context);
  }
  if (!DescribesSchema(name)) return as_source(BindOpaque(name, node, context));
  return SchemaSource(name, BindArguments(call, context), node, context);
}

BoundSource SchemaSource(const std::string& name, Tree arguments, const Tree& node,
                         const BindContext& context) {
  BoundSource source = AsSource(SelectOf({AnyColumns(Unknown(std::move(arguments)))}),
                                AliasOr(node, name), At(node, "column_name_alias"), context);
  if (name == "duckdb_tables") {
    source.sources.columns.push_back({"estimated_size", {}});
    source.sources.named[0].columns = source.sources.columns;
  }
  return source;
}

BoundQuery BindShow(const Tree& node, const BindContext& context) {
  const std::string_view type = TextAt(node, "show_type");
  const Tree& query = At(node, "query");
  if (type == "SUMMARY" && !query.is_null()) {
    return SummaryOf(AsSource(BindQuery(query, context), "", {}, context), context);
  }
  if (type != "DESCRIBE" && !type.starts_with("SHOW")) {
    throw Undecidable(fmt::format("the judge has no rule for {}", type));
  }
  if (!query.is_null()) {  // It is not run, unless that is how its columns are found.
    const std::size_t doubts = context.binding.doubts;
    BindQuery(query, context);
    if (context.binding.doubts != doubts) {
      throw Undecidable("the columns that it describes may depend on the data");
    }
  }
  return SelectOf({AnyColumns(Unknown())});
}

}  // namespace gtest_ctx::scope::duckdb
