#include "arms/src/governed/pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "arms/src/governed/result_sets.h"

namespace gtest_ctx::arms {
namespace {

constexpr std::int64_t kMaxOffset = 1'000'000;

struct Sorting {
  std::string field;  // "" for the key.
  bool descending;
};

// The key breaks ties. Unless it is the table's primary key, every field shown then breaks those
// that remain, so that no query plan can change a page.
std::string TotalOrder(const Collection& collection, const Alias& alias, const Sorting& sorting,
                       const std::vector<std::string>& shown) {
  const Entity& entity = collection.entity;
  const auto as_text = [&](const Field& field) { return "CAST(" + alias[field] + " AS text)"; };
  std::vector<std::string> terms;
  if (const Field* field = entity.FindField(sorting.field)) {
    terms.push_back(field->type == Field::Type::kJson ? as_text(*field) : alias[*field]);
  }
  std::vector<std::string> key_columns;
  for (const std::string& name : entity.key) {
    key_columns.push_back(entity.FindField(name)->column);
    terms.push_back(alias[*entity.FindField(name)]);
  }
  if (key_columns.empty() || key_columns != collection.table.primary_key) {
    for (const std::string& name : shown) {
      const Field& field = *entity.FindField(name);
      terms.push_back(field.is_number() || field.is_time() ? alias[field] : as_text(field));
    }
  }
  for (std::string& term : terms) term += sorting.descending ? " DESC NULLS LAST" : " NULLS LAST";
  return fmt::format("{}", fmt::join(terms, ", "));
}

std::vector<std::string> EveryField(const Entity& entity) {
  std::vector<std::string> names;
  for (const Field& field : entity.fields) names.push_back(field.name);
  return names;
}

ToolResult ShowFields(SqlBuilder builder, const Selection& selection,
                      const std::vector<std::string>& shown, const Sorting& sorting, Page page) {
  const Collection& collection = *selection.collection;
  const Alias alias = builder.NewAlias();
  std::vector<std::string> items;
  for (const std::string& name : shown) items.push_back(alias[*collection.entity.FindField(name)]);
  const std::string select =
      fmt::format("SELECT {} {}", fmt::join(items, ", "), builder.From(selection, alias));
  return ShowPage(builder, select, TotalOrder(collection, alias, sorting, shown), shown, page);
}

}  // namespace

void AddPaging(std::vector<Parameter>& parameters, std::int64_t default_limit) {
  parameters.push_back({.name = "limit",
                        .type = Parameter::Type::kInteger,
                        .description = fmt::format("default {}", default_limit),
                        .min = 1,
                        .max = kMaxRowsShown});
  parameters.push_back(
      {.name = "offset", .type = Parameter::Type::kInteger, .min = 0, .max = kMaxOffset});
}

Page ReadPage(const Arguments& arguments, std::int64_t default_limit) {
  return {arguments.Integer("limit", default_limit), arguments.Integer("offset", 0)};
}

void AddSorting(std::vector<Parameter>& parameters, const Collection& collection) {
  const Entity& entity = collection.entity;
  Parameter sort{.name = "sort",
                 .description = entity.sort.empty() ? "" : "default " + entity.sort};
  for (const Field* field : collection.open_fields) {
    const bool has_order = field->values.empty() && field->type != Field::Type::kList &&
                           field->type != Field::Type::kBoolean;
    if ((field->filter && has_order) || field->name == entity.sort) {
      sort.values.push_back(field->name);
    }
  }
  if (!sort.values.empty()) parameters.push_back(std::move(sort));
  parameters.push_back({.name = "order",
                        .description = entity.descending ? "default desc" : "default asc",
                        .values = {"asc", "desc"}});
}

ToolResult ShowPage(SqlBuilder& builder, const std::string& select, const std::string& order_by,
                    std::vector<std::string> columns, Page page) {
  const QueryResult rows = builder.Run(
      fmt::format("{} ORDER BY {} LIMIT {} OFFSET {}", select, order_by, page.limit, page.offset),
      std::move(columns));
  if (rows.error || (page.offset == 0 && std::ssize(rows.data.rows) < page.limit)) {
    return Show(rows);
  }
  const QueryResult total =
      builder.Run(fmt::format("SELECT count(*) FROM ({}) AS found", select), {"count"});
  if (total.error) return Show(total);
  return Show(rows, std::stoll(total.data.rows.at(0).at(0).text));
}

ToolResult ShowPreviews(const Surface& surface, const Selection& selection,
                        const Arguments& arguments, ToolContext& context) {
  const Entity& entity = selection.collection->entity;
  const std::string handle = surface.keeps_results ? Remember(selection, context) : "";
  const Sorting sorting = {
      arguments.Text("sort", entity.sort),
      arguments.Has("order") ? arguments.Text("order") == "desc" : entity.descending};
  ToolResult result = ShowFields(SqlBuilder(surface, context), selection,
                                 entity.preview.empty() ? EveryField(entity) : entity.preview,
                                 sorting, ReadPage(arguments, surface.page_size));
  if (handle.empty() || result.is_error) return result;
  result.text += "\nResult set: " + handle;
  result.handle = handle;
  return result;
}

ToolResult ShowWholeRecords(const Surface& surface, const Selection& selection,
                            ToolContext& context) {
  const Entity& entity = selection.collection->entity;
  return ShowFields(SqlBuilder(surface, context), selection, EveryField(entity),
                    {entity.sort, entity.descending}, {surface.page_size, 0});
}

}  // namespace gtest_ctx::arms
