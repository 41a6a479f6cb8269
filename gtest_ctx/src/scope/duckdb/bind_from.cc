// The items of FROM.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/builtins.h"
#include "scope/duckdb/nested_types.h"
#include "scope/duckdb/search.h"

namespace gtest_ctx::scope::duckdb {
namespace {

// DuckDB calls a second `id` `id_1`.
void NameColumns(BoundColumns& columns, const Tree& names, const std::string& alias) {
  const auto open = std::ranges::find(columns, BoundColumn::Kind::kOpen, &BoundColumn::kind);
  if (std::ssize(names) > open - columns.begin()) {
    if (open != columns.end()) throw Undecidable("it renames columns that are not known");
    throw Invalid(fmt::format("'{}' is given more names than it has columns", alias));
  }
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    BoundColumn& column = columns[i];
    if (i < names.size()) column = {names[i].get<std::string>(), std::move(column.value)};
    if (column.kind != BoundColumn::Kind::kNamed) continue;
    const std::string base = column.name;
    for (int& next = uses[AsciiLower(base)]; uses[AsciiLower(column.name)] > 0;) {
      column.name = fmt::format("{}_{}", base, next++);
    }
    uses[AsciiLower(column.name)] = 1;
  }
}

// Gives the item's columns their ids. Each column comes with a value of its nested type.
BoundSource WithColumnIds(Tree item, NamedSource source, const std::string& shown_alias,
                          const Tree& names, const BindContext& context) {
  context.binding.effort.Spend(64 * source.columns.size());
  NameColumns(source.columns, names, source.name);
  std::vector<std::string> ids;
  Tree open = Tree::array();
  for (BoundColumn& column : source.columns) {
    ids.push_back(context.binding.NewId());
    column.is_alias = false;
    column.source = source.name;
    column.second_name.clear();
    if (column.value.is_null()) continue;
    column.value = WithNestedType(ColumnRef(ids.back()), NestedTypeOf(column.value));
    if (!open.empty()) {  // One of those may have taken its name.
      Tree meanings = context.binding.Copy(open);
      meanings.push_back(std::move(column.value));
      column.value = Unknown(std::move(meanings));
    }
    if (column.kind == BoundColumn::Kind::kOpen) open.push_back(ColumnRef(ids.back()));
  }
  item.front()["alias"] = Node("aliasname", shown_alias);
  item.front()["alias"]["colnames"] = WordList(ids);
  Sources sources{.columns = source.columns};
  sources.named.push_back(std::move(source));
  return {std::move(item), std::move(sources)};
}

const CommonQuery* FindCommonQuery(const std::string& name, const BindContext& context) {
  for (const Layer* layer = context.layer; layer != nullptr; layer = layer->outer) {
    if (layer->common_queries == nullptr) continue;
    const auto found = layer->common_queries->find(name);
    if (found != layer->common_queries->end()) return &found->second;
  }
  return nullptr;
}

const Relation* FindRelation(std::vector<std::string> name, const Binding& binding) {
  const auto& relations = binding.schema.relations;
  if (name.size() > 1 && name.front() == binding.objects.database &&
      !relations.contains({name[0], name[1]})) {
    name.erase(name.begin());
  }
  if (name.size() > 2) return nullptr;
  return FindOnPath(relations, {name.size() == 2 ? name[0] : "", name.back()}, binding.path);
}

// For a name that is no table of the user's.
void RequireSchemaTable(const std::vector<std::string>& name) {
  const std::string written = fmt::format("{}", fmt::join(name, "."));
  const std::string schema = name.size() > 1 ? name[name.size() - 2] : "";
  if (schema == "information_schema" || DescribesSchema(name.back())) return;
  if (MayBeSystemTable(name.back())) {
    throw Undecidable(fmt::format("'{}' may reflect other subjects' rows", written));
  }
  if (MayBeFile(written)) {
    throw Undecidable(fmt::format("the judge cannot see what the file '{}' holds", written));
  }
  throw Invalid(fmt::format("there is no table '{}'", written));
}

BoundQuery BindRows(const Tree& rows, const BindContext& context) {
  BoundQuery query;
  for (const Tree& row : rows) {
    query.select["valuesLists"].push_back(ItemList(BindValues(row, context)));
  }
  for (std::size_t i = 0; i < rows.at(0).size(); ++i) {
    query.columns.push_back({fmt::format("col{}", i), Tree::object()});
  }
  return query;
}

BoundSource BindItem(const Tree& node, const BindContext& context) {
  const std::string_view type = TextAt(node, "type");
  if (type == "EMPTY") return {};
  if (type == "JOIN") return BindJoin(node, context);
  if (type == "TABLE_FUNCTION") return BindTableFunction(node, context);
  if (type == "BASE_TABLE") {
    return BindTable(TextsOf(At(At(node, "qualified_name"), "path")), node, context);
  }
  BoundQuery query;
  std::string alias(TextAt(node, "alias"));
  if (type == "SUBQUERY") {
    query = BindQuery(At(At(node, "subquery"), "node"), context);
    if (alias.empty()) alias = "unnamed_subquery";
  } else if (type == "EXPRESSION_LIST") {
    query = BindRows(At(node, "values"), context);
  } else if (type == "PIVOT") {
    query = BindPivot(node, context);
  } else if (type == "SHOW_REF") {
    query = BindShow(node, context);
  } else {
    throw Undecidable(fmt::format("the judge has no rule for '{}' in FROM", type));
  }
  return AsSource(std::move(query), alias, At(node, "column_name_alias"), context);
}

}  // namespace

BoundSource BindFrom(const Tree& node, const BindContext& context) {
  const Effort::Level level(context.binding.effort);
  BoundSource source = BindItem(node, context);
  source.item = Sampled(std::move(source.item), At(node, "sample"));
  return source;
}

BoundSource AsSource(BoundQuery query, const std::string& alias, const Tree& names,
                     const BindContext& context) {
  return WithColumnIds(Subselect(std::move(query.select)),
                       {AsciiLower(alias), std::move(query.columns)}, alias, names, context);
}

Tree SomeRowsOf(Tree item) {
  Tree select = SelectAll(std::move(item));
  select["limitCount"] = Unknown();
  return Subselect(std::move(select));
}

// A sample is taken before WHERE.
Tree Sampled(Tree item, const Tree& sample) {
  if (sample.is_null() || item.is_null()) return item;
  if (!FlagAt(sample, "is_percentage") || TextAt(sample, "method") == "Reservoir") {
    return SomeRowsOf(std::move(item));
  }
  return Node("RangeTableSample", Node("relation", std::move(item)));
}

BoundSource BindTable(const std::vector<std::string>& name, const Tree& node,
                      const BindContext& context) {
  const std::vector<std::string> folded = context.binding.schema.FoldAll(name);
  if (folded.empty()) throw Undecidable("DuckDB's parse tree has a table with no name");
  const std::string alias(TextAt(node, "alias"));
  const Tree& names = At(node, "column_name_alias");
  NamedSource source{.name = alias.empty() ? folded.back() : AsciiLower(alias),
                     .columns = {},
                     .is_aliased = !alias.empty()};
  Tree reference = Node("location", LocationOf(node));
  if (const CommonQuery* query = name.size() == 1 ? FindCommonQuery(folded[0], context) : nullptr) {
    reference["relname"] = query->id;
    source.columns = query->columns;
  } else if (const auto* relation = FindRelation(folded, context.binding)) {
    source.relation = relation;
    reference["schemaname"] = source.relation->id.schema;
    reference["relname"] = source.relation->id.name;
    for (const DeclaredColumn& column : context.binding.objects.columns.at(source.relation->id)) {
      source.columns.push_back(
          {column.name, column.calls_macro ? Tree() : WithNestedType(Unknown(), column.type)});
    }
  } else {
    RequireSchemaTable(folded);
    return SchemaSource(folded.back(), Tree::array(), node, context);
  }
  return WithColumnIds(Node("RangeVar", std::move(reference)), std::move(source), alias, names,
                       context);
}

}  // namespace gtest_ctx::scope::duckdb
