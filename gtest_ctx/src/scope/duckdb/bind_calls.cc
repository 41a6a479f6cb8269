// Calls of functions, aggregates, windows and scalar macros. Most operators are calls too.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/builtins.h"
#include "scope/duckdb/nested_types.h"
#include "scope/duckdb/search.h"

namespace gtest_ctx::scope::duckdb {
namespace {

std::vector<std::string> PathOf(const Tree& call) {
  std::vector<std::string> path = TextsOf(At(At(call, "qualified_name"), "path"));
  if (path.empty()) throw Undecidable("DuckDB's parse tree has a call with no name");
  return path;
}

Tree SortKeys(const Tree& orders, const BindContext& context) {
  Tree keys = Tree::array();
  for (const Tree& order : orders) keys.push_back(BindValue(At(order, "expression"), context));
  return keys;
}

Tree BindScalarMacro(const std::vector<Macro>& overloads, const Tree& call,
                     const BindContext& context) {
  if (FlagAt(call, "distinct") || !At(call, "filter").is_null() ||
      !At(At(call, "order_bys"), "orders").empty()) {
    throw Undecidable("the judge has no rule for a macro with DISTINCT, FILTER or ORDER BY");
  }
  const Tree query = ExpandMacro(overloads, call, context);
  return BindValue(At(query, "select_list").at(0), context);
}

Tree BindWindow(const std::string& name, const Tree& call, bool is_macro,
                const BindContext& context) {
  Tree operands = BindArguments(call, context);
  operands.push_back(Unknown(SortKeys(At(call, "arg_orders"), context)));
  operands.push_back(Unknown(SortKeys(At(call, "orders"), context)));
  for (const char* key : {"filter_expr", "start_expr", "end_expr"}) {
    if (!At(call, key).is_null()) operands.push_back(BindValue(At(call, key), context));
  }
  Tree window = IsPureFunction(name) && !is_macro
                    ? Unknown(std::move(operands))
                    : OpaqueCall(name, std::move(operands), LocationOf(call), context);
  window.front()["over"] = Node("partitionClause", BindValues(At(call, "partitions"), context));
  return window;
}

Tree BindAggregate(const std::string& name, const Tree& call, BindContext context) {
  context.in_aggregate = true;
  const Tree arguments = BindArguments(call, context);
  Tree aggregate = FuncCall(name == "count_star" ? "count" : name, arguments);
  Tree& body = aggregate.front();
  if (FlagAt(call, "distinct")) body["agg_distinct"] = true;
  body["agg_order"] = SortKeys(At(At(call, "order_bys"), "orders"), context);
  if (!At(call, "filter").is_null()) body["agg_filter"] = BindValue(At(call, "filter"), context);
  if (!PicksAValue(name, arguments.size()) || KindOf(arguments[0]) != "ColumnRef") return aggregate;

  // Like min(), it has the marks that all of the group's values have.
  Tree picked =
      ValueOrNull(Unknown(ListOf(std::move(aggregate))), FuncCall("min", ListOf(arguments[0])));
  return WithNestedType(std::move(picked), NestedTypeOf(arguments[0]));
}

// stats(x) shows the least and greatest values in the whole of the column's table.
Tree TablesBehind(const Tree& arguments, const BindContext& context) {
  Tree reads = Tree::array();
  const Layer* layer = context.OwnLayer();
  if (layer == nullptr || arguments.size() != 1) return reads;
  for (const NamedSource& source : layer->sources->named) {
    if (source.relation == nullptr ||
        std::ranges::count(source.columns, arguments[0], &BoundColumn::value) == 0) {
      continue;
    }
    const QualifiedName& id = source.relation->id;
    Tree table = BindTable({id.schema, id.name}, {}, context).item;
    reads.push_back(SubLink("EXISTS_SUBLINK", SelectAll(std::move(table))));
  }
  return reads;
}

Tree BindSymbol(const std::string& symbol, Tree operands) {
  const bool is_like = symbol.find("~~") != std::string::npos;
  const Tree& pattern = At(At(operands.back(), "A_Const"), "sval");
  // DuckDB's LIKE has no escape character unless it is given one.
  if (operands.size() > 2 ||
      (is_like && (pattern.is_null() || TextAt(pattern, "sval").find('\\') != std::string::npos))) {
    return Unknown(std::move(operands));
  }
  const char* kind = symbol.ends_with("~~")    ? "AEXPR_LIKE"
                     : symbol.ends_with("~~*") ? "AEXPR_ILIKE"
                                               : "AEXPR_OP";
  if (symbol == "~~~" || (is_like && operands.size() != 2)) return Unknown(std::move(operands));
  return Operator(kind, symbol, operands.size() == 2 ? std::move(operands[0]) : Tree(),
                  std::move(operands.back()));
}

Tree BindScalar(const std::string& name, const Tree& call, const BindContext& context) {
  Tree arguments = BindArguments(call, context);
  if (!At(call, "filter").is_null() || !At(At(call, "order_bys"), "orders").empty()) {
    Tree more = SortKeys(At(At(call, "order_bys"), "orders"), context);
    if (!At(call, "filter").is_null()) more.push_back(BindValue(At(call, "filter"), context));
    arguments.push_back(Unknown(std::move(more)));
  }
  if (name == "unnest" || name == "unlist") {
    const std::string type = arguments.size() == 1 ? ElementOf(NestedTypeOf(arguments[0])) : "";
    return WithNestedType(FuncCall("unnest", std::move(arguments)), type);
  }
  if (!IsPureFunction(name)) {
    if (name == "stats") arguments.push_back(Unknown(TablesBehind(arguments, context)));
    return OpaqueCall(name, std::move(arguments), LocationOf(call), context);
  }
  if (IsSymbol(name) && !arguments.empty()) return BindSymbol(name, std::move(arguments));
  // `x IN [1, 2]` is parsed as contains([1, 2], x).
  if (arguments.size() == 2 &&
      (name == "contains" || name == "list_contains" || name == "list_has")) {
    if (std::optional<Tree> items = ConstantsInList(arguments[0])) {
      return Operator("AEXPR_IN", "=", std::move(arguments[1]), ItemList(*std::move(items)));
    }
  }
  // The lowering would look it up among the suite's settings, by PostgreSQL's rules.
  if (name == "current_setting") return Unknown(std::move(arguments));
  return FuncCall(name, std::move(arguments));
}

bool NamesASchema(const std::vector<std::string>& path, const BindContext& context) {
  const auto is_system = [&](const std::string& part) {
    const std::string name = AsciiLower(part);
    return name == "main" || name == "system" || name == "pg_catalog" ||
           name == context.binding.objects.database;
  };
  return std::all_of(path.begin(), path.end() - 1, is_system) ||
         FindMacro(path, /*is_table=*/false, context) != nullptr;
}

}  // namespace

Tree BindCall(const Tree& node, const BindContext& context) {
  const std::vector<std::string> path = PathOf(node);
  const std::string name = AsciiLower(path.back());
  const Objects& objects = context.binding.objects;
  if (path.size() > 1) {
    if (!NamesASchema(path, context)) {
      return BindValue(MethodAsCall(context.binding.Copy(node)), context);
    }
    if (TryResolve({path.begin(), path.end() - 1}, context)) {
      throw Undecidable(fmt::format("'{}' may be a schema or a column", path.front()));
    }
  }
  const std::vector<Macro>* macro = FindMacro(path, /*is_table=*/false, context);
  if (macro == nullptr && !objects.built_ins.contains(name) && name != "unlist") {
    throw Invalid(fmt::format("there is no function '{}'", fmt::join(path, ".")));
  }
  if (TextAt(node, "class") == "WINDOW") return BindWindow(name, node, macro != nullptr, context);
  if (macro != nullptr) return BindScalarMacro(*macro, node, context);
  Tree call = objects.aggregates.contains(name) && IsPureFunction(name)
                  ? BindAggregate(name, node, context)
                  : BindScalar(name, node, context);
  if (!objects.list_functions.contains(name)) return call;
  return WithNestedType(std::move(call), kSomeList);
}

std::optional<Tree> ArgumentsOf(const Tree& node, std::string_view function,
                                const BindContext& context) {
  if (TextAt(node, "class") != "FUNCTION" ||
      AsciiLower(TextAt(node, "function_name")) != function || PathOf(node).size() != 1 ||
      FindMacro(PathOf(node), /*is_table=*/false, context) != nullptr) {
    return std::nullopt;
  }
  Tree arguments = ArgumentsOf(node);
  const auto is_many = [](const Tree& it) { return TextAt(it, "type") == "OPERATOR_UNPACK"; };
  if (std::ranges::any_of(arguments, is_many)) return std::nullopt;
  return arguments;
}

Tree ArgumentsOf(const Tree& call) {
  Tree arguments = Tree::array();
  for (const Tree& argument : At(call, "arguments"))
    arguments.push_back(At(argument, "expression"));
  return arguments;
}

Tree BindArguments(const Tree& call, const BindContext& context) {
  Tree arguments = Tree::array();
  for (const Tree& argument : At(call, "arguments")) {
    arguments.push_back(BindValue(At(argument, "expression"), context));
  }
  return arguments;
}

Tree MethodAsCall(Tree call) {
  std::vector<std::string> path = PathOf(call);
  call["qualified_name"]["path"] = ListOf(path.back());
  path.pop_back();
  Tree object = Node("class", "COLUMN_REF");
  object["column_names"] = path;
  Tree& arguments = call["arguments"];
  arguments.insert(arguments.begin(), Node("expression", std::move(object)));
  return call;
}

Tree OpaqueCall(const std::string& name, Tree arguments, int location, const BindContext& context) {
  ++context.binding.doubts;
  Tree call = FuncCall(name, std::move(arguments));
  call.front()["funcname"] = WordList({"not listed", name});  // A schema that has no functions.
  call.front()["location"] = location;
  return call;
}

}  // namespace gtest_ctx::scope::duckdb
