// The tools that make one selection from others.
#include <fmt/format.h>

#include <algorithm>

#include "arms/src/governed/filters.h"
#include "arms/src/governed/pages.h"
#include "arms/src/governed/result_sets.h"
#include "arms/src/governed/tools.h"

namespace gtest_ctx::arms {
namespace {

std::string ColumnList(const Entity& entity, const std::vector<std::string>& fields,
                       const Alias& alias) {
  std::vector<std::string> columns;
  for (const std::string& field : fields) columns.push_back(alias[*entity.FindField(field)]);
  return fmt::format("{}", fmt::join(columns, ", "));
}

Selection Follow(const Selection& origin, const Relationship& relationship,
                 const Collection& target) {
  const Condition is_related = [origin, &relationship, &target](SqlBuilder& builder,
                                                                const Alias& alias) {
    const Alias inner = builder.NewAlias();
    return fmt::format("({}) IN (SELECT {} {})",
                       ColumnList(target.entity, relationship.references, alias),
                       ColumnList(origin.collection->entity, relationship.via, inner),
                       builder.From(origin, inner));
  };
  return {&target, {is_related}, origin.steps};
}

// Without this, a call that names no record would start from all of them.
void RequireOrigin(const std::vector<Filter>& key, const Arguments& arguments) {
  if (arguments.Has("within")) return;
  for (const Filter& part : key) {
    if (arguments.Has(part.parameter.name)) continue;
    throw BadArgument(fmt::format("Give '{}', or a result set as 'within'.", part.parameter.name));
  }
}

Selection Combine(const std::string& operation, const Selection& left, const Selection& right) {
  if (left.collection != right.collection) {
    throw BadArgument(
        fmt::format("'left' holds {} records and 'right' holds {} records. Both must "
                    "hold the same kind.",
                    left.collection->entity.name, right.collection->entity.name));
  }
  const Condition combined = [operation, left, right](SqlBuilder& builder, const Alias& alias) {
    const std::string first = builder.Predicate(left, alias);
    const std::string second = builder.Predicate(right, alias);
    // A record for which `second` is NULL is not in that set, and NOT would lose it.
    if (operation == "except") return fmt::format("{} AND NOT coalesce({}, false)", first, second);
    return fmt::format("{} {} {}", first, operation == "union" ? "OR" : "AND", second);
  };
  return {left.collection, {combined}, left.steps + right.steps};
}

}  // namespace

std::optional<TypedTool> FollowTool(const Surface& surface, const Collection& collection) {
  const Entity& entity = collection.entity;
  Parameter choice{.name = "relationship", .required = true};
  for (const Relationship& relationship : entity.relationships) {
    if (surface.Find(relationship.to) != nullptr) choice.values.push_back(relationship.name);
  }
  if (choice.values.empty() || (entity.key.empty() && !surface.keeps_results)) return std::nullopt;

  const std::vector<Filter> key = KeyFilters(collection, /*required=*/!surface.keeps_results);
  std::vector<Parameter> parameters = ParametersOf(key);
  AddWithin(parameters, surface);
  if (entity.key.empty()) parameters.back().required = true;
  parameters.push_back(std::move(choice));
  AddPaging(parameters, surface.page_size);
  return TypedTool{
      .name = "follow_" + collection.stem,
      .description = fmt::format("Lists the records related to one {} record{}.", entity.name,
                                 surface.keeps_results ? ", or to a result set of them" : ""),
      .parameters = std::move(parameters),
      .call = [&surface, &collection, key](const Arguments& arguments, ToolContext& context) {
        RequireOrigin(key, arguments);
        Selection origin = StartingPoint(collection, arguments, context);
        Narrow(origin, key, arguments);
        const Relationship& relationship = *std::ranges::find(
            collection.entity.relationships, arguments.Text("relationship"), &Relationship::name);
        return ShowPreviews(surface, Follow(origin, relationship, *surface.Find(relationship.to)),
                            arguments, context);
      }};
}

TypedTool CombineTool(const Surface& surface) {
  std::vector<Parameter> parameters = {
      {.name = "operation", .required = true, .values = {"union", "intersect", "except"}},
      {.name = "left", .description = "a result set, such as r1", .required = true},
      {.name = "right", .description = "another", .required = true}};
  AddPaging(parameters, surface.page_size);
  return {
      .name = std::string(kCombineToolName),
      .description = "Combines two result sets of one kind, whole and not just the pages shown.",
      .parameters = std::move(parameters),
      .call = [&surface](const Arguments& arguments, ToolContext& context) {
        const Selection left = Recall(arguments.Text("left"), context);
        const Selection right = Recall(arguments.Text("right"), context);
        return ShowPreviews(surface, Combine(arguments.Text("operation"), left, right), arguments,
                            context);
      }};
}

}  // namespace gtest_ctx::arms
