// Grouped aggregates.
#include <fmt/format.h>

#include <algorithm>

#include "arms/src/governed/filters.h"
#include "arms/src/governed/pages.h"
#include "arms/src/governed/result_sets.h"
#include "arms/src/governed/times.h"
#include "arms/src/governed/tools.h"

namespace gtest_ctx::arms {
namespace {

struct Grouping {
  std::string name;
  const Field* field;
  int date_size = 0;  // For a time, how much of its date tells groups apart.
};

std::vector<Grouping> Groupings(const Collection& collection) {
  std::vector<Grouping> groupings;
  for (const Field* field : collection.open_fields) {
    const bool is_amount = field->type == Field::Type::kMoney;
    const bool is_unique = collection.entity.key == std::vector{field->name};
    if (!field->filter || is_amount || field->type == Field::Type::kList) continue;
    if (field->is_time()) {
      groupings.push_back({field->name + ":day", field, 10});
      groupings.push_back({field->name + ":month", field, 7});
      groupings.push_back({field->name + ":year", field, 4});
    } else if (!is_unique) {
      groupings.push_back({field->name, field});
    }
  }
  return groupings;
}

std::vector<std::string> Quantities(const Collection& collection) {
  std::vector<std::string> names;
  for (const Field* field : collection.open_fields) {
    if (field->is_number() && !collection.IsIdentifier(*field)) names.push_back(field->name);
  }
  return names;
}

// The field to aggregate, or null to count records.
const Field* ChosenQuantity(const Collection& collection, const Arguments& arguments) {
  const bool counts = arguments.Text("aggregate", "count") == "count";
  if (counts && arguments.Has("field")) {
    throw BadArgument("'field' needs an 'aggregate' of sum, avg, min or max. To count, omit it.");
  }
  if (!counts && !arguments.Has("field")) {
    throw BadArgument(fmt::format("'{}' needs a 'field': one of {}.", arguments.Text("aggregate"),
                                  fmt::join(Quantities(collection), ", ")));
  }
  return counts ? nullptr : collection.entity.FindField(arguments.Text("field"));
}

ToolResult Summarize(const Surface& surface, const Selection& selection,
                     const std::vector<Grouping>& groupings, const Arguments& arguments,
                     ToolContext& context) {
  SqlBuilder builder(surface, context);
  const Alias alias = builder.NewAlias();
  std::vector<std::string> columns;
  std::vector<std::string> items;
  for (const std::string& name : arguments.Texts("group_by")) {
    if (std::ranges::count(columns, name) > 0) continue;
    const Grouping& grouping = *std::ranges::find(groupings, name, &Grouping::name);
    columns.push_back(name);
    items.push_back(grouping.date_size == 0
                        ? alias[*grouping.field]
                        : DatePrefix(builder, alias, *grouping.field, grouping.date_size));
  }
  const std::string group_by =
      items.empty() ? "" : fmt::format(" GROUP BY {}", fmt::join(items, ", "));

  const Field* quantity = ChosenQuantity(*selection.collection, arguments);
  const std::string aggregate = arguments.Text("aggregate", "count");
  const std::string figure =
      fmt::format("{}({})", aggregate, quantity == nullptr ? "*" : alias[*quantity]);
  std::string order_by = fmt::format("{} {} NULLS LAST", figure, arguments.Text("order", "desc"));
  for (const std::string& item : items) order_by += fmt::format(", {} NULLS LAST", item);
  items.push_back(figure);
  columns.push_back(quantity == nullptr ? aggregate : aggregate + "_" + quantity->name);

  const std::string select = fmt::format("SELECT {} {}{}", fmt::join(items, ", "),
                                         builder.From(selection, alias), group_by);
  return ShowPage(builder, select, order_by, std::move(columns),
                  ReadPage(arguments, surface.page_size));
}

}  // namespace

std::optional<TypedTool> SummarizeTool(const Surface& surface, const Collection& collection) {
  const std::vector<Grouping> groupings = Groupings(collection);
  const std::vector<std::string> quantities = Quantities(collection);
  if (groupings.empty() && quantities.empty()) return std::nullopt;

  std::vector<Parameter> parameters;
  if (!quantities.empty()) {
    parameters.push_back({.name = "aggregate",
                          .description = "default count",
                          .values = {"count", "sum", "avg", "min", "max"}});
    parameters.push_back(
        {.name = "field", .description = "for sum, avg, min and max", .values = quantities});
  }
  if (!groupings.empty()) {
    parameters.push_back({.name = "group_by", .type = Parameter::Type::kTexts});
    for (const Grouping& grouping : groupings) parameters.back().values.push_back(grouping.name);
  }
  const std::vector<Filter> filters = FieldFilters(collection);
  for (const Filter& filter : filters) parameters.push_back(filter.parameter);
  AddWithin(parameters, surface);
  parameters.push_back({.name = "order", .values = {"asc", "desc"}});
  AddPaging(parameters, surface.page_size);
  return TypedTool{.name = "summarize_" + collection.stem,
                   .description = fmt::format(
                       "Counts or totals the {} records that match, by group, largest first.",
                       collection.entity.name),
                   .parameters = std::move(parameters),
                   .call = [&surface, &collection, filters, groupings](const Arguments& arguments,
                                                                       ToolContext& context) {
                     Selection selection = StartingPoint(collection, arguments, context);
                     Narrow(selection, filters, arguments);
                     return Summarize(surface, selection, groupings, arguments, context);
                   }};
}

}  // namespace gtest_ctx::arms
