// Whole queries: WITH, set operations and LIMIT.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/nested_types.h"
#include "scope/duckdb/search.h"
#include "scope/duckdb/serialized.h"

namespace gtest_ctx::scope::duckdb {
namespace {

// Is told a recursive query's columns, before the part that can read them is bound.
using OnFirstBranch = std::function<void(const BoundColumns&)>;

BoundQuery BindNode(const Tree& node, const BindContext& outer,
                    const OnFirstBranch& on_first_branch);

// Gives each branch the columns of them all, with NULL for those that it lacks.
void AlignByName(std::vector<BoundQuery>& branches, const BindContext& context) {
  BoundColumns all;
  for (const BoundQuery& branch : branches) {
    for (const BoundColumn& column : branch.columns) {
      if (column.kind != BoundColumn::Kind::kNamed) {
        throw Undecidable("UNION BY NAME has a column with no name of its own");
      }
      context.binding.effort.Spend(1 + all.size() / 16);
      if (FindBoundColumn(all, AsciiLower(column.name)) == nullptr)
        all.push_back({column.name, {}});
    }
  }
  for (BoundQuery& branch : branches) {
    BoundSource source = AsSource(std::move(branch), "", {}, context);
    for (BoundColumn& column : all) {
      context.binding.effort.Spend(16 + all.size() / 16);
      const BoundColumn* own = FindBoundColumn(source.sources.columns, AsciiLower(column.name));
      column.value = own == nullptr ? NullConstant() : own->value;
    }
    branch = SelectOf(all, std::move(source.item));
  }
}

void Combine(BoundQuery& left, BoundQuery right, const std::string& operation, bool keeps_all) {
  for (const BoundQuery* side : {&left, &right}) {
    const auto open =
        std::ranges::find(side->columns, BoundColumn::Kind::kOpen, &BoundColumn::kind);
    if (open == side->columns.end()) continue;
    if (open + 1 != side->columns.end() || left.columns.size() != right.columns.size() ||
        left.columns.back().kind != right.columns.back().kind) {
      throw Undecidable("the columns of a set operation are not known");
    }
  }
  for (std::size_t i = 0; i < std::min(left.columns.size(), right.columns.size()); ++i) {
    if (NestedTypeOf(left.columns[i].value) != NestedTypeOf(right.columns[i].value)) {
      left.columns[i].value = Unknown();
    }
  }
  Tree both = Node("op", "SETOP_" + operation);
  both["all"] = keeps_all;
  both["larg"] = std::move(left.select);
  both["rarg"] = std::move(right.select);
  left.select = std::move(both);
}

BoundQuery BindSetOperation(const Tree& node, const BindContext& context) {
  std::string operation(TextAt(node, "setop_type"));
  std::vector<BoundQuery> branches;
  for (const Tree& child : At(node, "children")) branches.push_back(BindQuery(child, context));
  if (operation == "UNION_BY_NAME") {
    AlignByName(branches, context);
    operation = "UNION";
  }
  if (branches.size() < 2 ||
      (operation != "UNION" && operation != "INTERSECT" && operation != "EXCEPT")) {
    throw Undecidable(fmt::format("the judge has no rule for the set operation {}", operation));
  }
  for (std::size_t i = 1; i < branches.size(); ++i) {
    Combine(branches[0], std::move(branches[i]), operation, FlagAt(node, "setop_all"));
  }
  return std::move(branches[0]);
}

BoundQuery BindRecursion(const Tree& node, const BindContext& context,
                         const OnFirstBranch& on_first_branch) {
  BoundQuery query = BindQuery(At(node, "left"), context);
  if (on_first_branch) on_first_branch(query.columns);
  // The lowering takes the first branch of a chain for the base, so this one must not be a chain.
  if (query.select.contains("larg")) query.select = SelectAll(Subselect(std::move(query.select)));
  Combine(query, BindQuery(At(node, "right"), context), "UNION", FlagAt(node, "union_all"));
  return query;
}

// Several limits, or a percentage, become one that is not known.
void AddLimit(const Tree& modifier, Tree& select, const BindContext& context) {
  for (const auto& [from, to] : {std::pair("limit", "limitCount"), {"offset", "limitOffset"}}) {
    if (At(modifier, from).is_null()) continue;
    Tree value = BindValue(At(modifier, from), context);
    if (select.contains(to)) value = Unknown(ListOf(std::move(value), std::move(select[to])));
    if (TextAt(modifier, "limit_type") != "ROW_COUNT") value = Unknown(ListOf(std::move(value)));
    select[to] = std::move(value);
  }
}

void AddModifiers(const Tree& node, Tree& select, const BindContext& context) {
  for (const Tree& modifier : At(node, "modifiers")) {
    if (TextAt(modifier, "type") == "LIMIT_MODIFIER") {
      AddLimit(modifier, select, context);
    } else if (TextAt(node, "type") != "SELECT_NODE") {
      // DuckDB takes only keys that repeat a column of the result.
      if (!modifier.contains("orders") || !FindNodes(modifier, OfClass("SUBQUERY")).empty()) {
        throw Undecidable("the judge has no rule for what follows this set operation");
      }
      select["sortClause"] = Tree::array();
    }
  }
}

BoundColumns Renamed(BoundColumns columns, const Tree& names) {
  for (std::size_t i = 0; i < std::min(names.size(), columns.size()); ++i) {
    if (columns[i].kind == BoundColumn::Kind::kOpen)
      throw Undecidable("it renames unknown columns");
    columns[i].name = names[i].get<std::string>();
    columns[i].kind = BoundColumn::Kind::kNamed;
  }
  return columns;
}

BoundQuery BindNode(const Tree& node, const BindContext& outer,
                    const OnFirstBranch& on_first_branch) {
  const Effort::Level level(outer.binding.effort);
  std::map<std::string, CommonQuery> common_queries;
  // It has sources, though none, so that an outer query is not taken for this one.
  const Sources none;
  const Layer layer{.outer = outer.layer, .sources = &none, .common_queries = &common_queries};
  const BindContext context = outer.Under(layer);

  Tree definitions = Tree::array();
  for (const Tree& entry : At(At(node, "cte_map"), "map")) {
    const std::string id = context.binding.NewId();
    const auto declare = [&](const BoundColumns& columns) {
      common_queries[AsciiLower(TextAt(entry, "key"))] = {
          id, Renamed(columns, At(At(entry, "value"), "aliases"))};
    };
    BoundQuery query = BindNode(At(At(entry, "value"), "query_node"), context, declare);
    declare(query.columns);
    Tree definition = Node("ctename", id);
    definition["ctequery"] = Node("SelectStmt", std::move(query.select));
    definitions.push_back(Node("CommonTableExpr", std::move(definition)));
  }

  const std::string_view type = TextAt(node, "type");
  BoundQuery query;
  if (type == "SELECT_NODE") {
    query = BindSelect(node, context);
  } else if (type == "SET_OPERATION_NODE") {
    query = BindSetOperation(node, context);
  } else if (type == "RECURSIVE_CTE_NODE") {
    query = BindRecursion(node, context, on_first_branch);
  } else {
    throw Undecidable(fmt::format("the judge has no rule for a query of the kind '{}'", type));
  }
  AddModifiers(node, query.select, context);
  if (!definitions.empty()) {
    query.select["withClause"] = Node("ctes", std::move(definitions));
    query.select["withClause"]["recursive"] = true;  // The ids say which is meant.
  }
  return query;
}

sql::Parsed ParseWith(std::string_view sql, Binding binding,
                      const std::function<Tree(BoundQuery, const BindContext&)>& finish) {
  sql::Parsed parsed = ParseWithDuckDb(sql);
  if (parsed.status != sql::Parsed::Status::kRead) return parsed;
  const BindContext context{binding};
  try {
    return {.tree = Node("SelectStmt", finish(BindQuery(parsed.tree, context), context))};
  } catch (const Invalid& fault) {
    return {sql::Parsed::Status::kUnreadable, fault.what()};
  } catch (const Undecidable& limit) {
    return {sql::Parsed::Status::kUnsupported, limit.what()};
  } catch (const Tree::exception&) {
    return {sql::Parsed::Status::kUnsupported, "DuckDB's parse tree has an unknown shape"};
  }
}

}  // namespace

sql::Parsed ParseStatement(std::string_view sql, const Schema& schema) {
  return ParseWith(sql, {schema, ObjectsOf(schema), schema.search_path},
                   [](BoundQuery query, const BindContext&) { return std::move(query.select); });
}

sql::Parsed ParseView(std::string_view sql, const Relation& view, const Schema& schema) {
  Binding binding{schema, ObjectsOf(schema), schema.search_path};
  binding.path.insert(binding.path.begin(), view.id.schema);
  return ParseWith(sql, std::move(binding), [&](BoundQuery query, const BindContext& context) {
    if (!HasKind(query.columns, BoundColumn::Kind::kOpen)) return std::move(query.select);
    // The catalogue says how many columns there are. From the first open one on, each is an unknown
    // value that depends on all of those.
    BoundSource source = AsSource(std::move(query), "", {}, context);
    BoundColumns& columns = source.sources.columns;
    const auto open = std::ranges::find(columns, BoundColumn::Kind::kOpen, &BoundColumn::kind);
    const BoundColumn rest{"", Unknown(ValuesOf({open, columns.end()}, context))};
    columns.erase(open, columns.end());
    columns.resize(view.columns.size(), rest);
    return std::move(SelectOf(std::move(columns), std::move(source.item)).select);
  });
}

BoundQuery BindQuery(const Tree& node, const BindContext& context) {
  return BindNode(node, context, {});
}

BoundQuery BindText(std::string_view sql, int location, const BindContext& context) {
  sql::Parsed parsed = ParseWithDuckDb(sql);
  if (parsed.status != sql::Parsed::Status::kRead) throw Undecidable(parsed.problem);
  context.binding.effort.Spend(16 * sql.size());
  MoveLocations(parsed.tree, [&](std::size_t) { return std::max(location, 0); });
  return BindQuery(parsed.tree, context);
}

BoundQuery SelectOf(BoundColumns entries, Tree item) {
  Tree targets = Tree::array();
  for (BoundColumn& entry : entries) {
    const std::string type = NestedTypeOf(entry.value);
    // Here a quoted constant becomes text, whatever it meets later.
    if (At(entry.value, "A_Const").contains("sval")) entry.value = CastTo("text", entry.value);
    const bool may_be_id = entry.name.empty() || entry.name.starts_with('#');
    targets.push_back(Target(std::move(entry.value), may_be_id ? "?column?" : entry.name));
    entry.value = type.empty() ? Tree::object() : WithNestedType(Unknown(), type);
  }
  Tree select = Node("targetList", std::move(targets));
  if (!item.is_null()) select["fromClause"] = ListOf(std::move(item));
  return {std::move(select), std::move(entries)};
}

}  // namespace gtest_ctx::scope::duckdb
