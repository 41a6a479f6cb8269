// The tools that read one entity's records.
#include <fmt/format.h>

#include "arms/src/governed/filters.h"
#include "arms/src/governed/pages.h"
#include "arms/src/governed/result_sets.h"
#include "arms/src/governed/tools.h"
#include "base/text.h"

namespace gtest_ctx::arms {
namespace {

// Looks for the text itself, so that no character of it is a wildcard.
Condition Contains(const std::vector<const Field*>& fields, const std::string& text) {
  return [fields, text](SqlBuilder& builder, const Alias& alias) {
    const std::string needle = builder.Bind(text);
    const auto lowered = [](const std::string& sql) { return "lower(CAST(" + sql + " AS text))"; };
    std::vector<std::string> tests;
    for (const Field* field : fields) {
      tests.push_back(fmt::format(fmt::runtime(builder.dialect().text_contains),
                                  lowered(alias[*field]), lowered(needle)));
    }
    return fmt::format("{}", fmt::join(tests, " OR "));
  };
}

}  // namespace

std::optional<TypedTool> GetTool(const Surface& surface, const Collection& collection) {
  if (collection.entity.key.empty()) return std::nullopt;
  const std::vector<Filter> key = KeyFilters(collection, /*required=*/true);
  return TypedTool{
      .name = "get_" + collection.stem,
      .description = fmt::format("Gets one {} record, with every field.", collection.entity.name),
      .parameters = ParametersOf(key),
      .call = [&surface, &collection, key](const Arguments& arguments, ToolContext& context) {
        Selection selection{&collection};
        Narrow(selection, key, arguments);
        return ShowWholeRecords(surface, selection, context);
      }};
}

std::optional<TypedTool> ListTool(const Surface& surface, const Collection& collection) {
  std::vector<Parameter> parameters;
  AddSorting(parameters, collection);
  AddPaging(parameters, surface.page_size);
  return TypedTool{
      .name = "list_" + collection.stem,
      .description = fmt::format("Lists {} records, a page at a time.", collection.entity.name),
      .parameters = std::move(parameters),
      .call = [&surface, &collection](const Arguments& arguments, ToolContext& context) {
        return ShowPreviews(surface, {&collection}, arguments, context);
      }};
}

std::optional<TypedTool> FilterTool(const Surface& surface, const Collection& collection) {
  const std::vector<Filter> filters = FieldFilters(collection);
  if (filters.empty()) return std::nullopt;
  std::vector<Parameter> parameters = ParametersOf(filters);
  AddWithin(parameters, surface);
  AddSorting(parameters, collection);
  AddPaging(parameters, surface.page_size);
  return TypedTool{
      .name = "filter_" + collection.stem,
      .description = fmt::format("Lists the {} records that match, and says how many there are.",
                                 collection.entity.name),
      .parameters = std::move(parameters),
      .call = [&surface, &collection, filters](const Arguments& arguments, ToolContext& context) {
        Selection selection = StartingPoint(collection, arguments, context);
        Narrow(selection, filters, arguments);
        return ShowPreviews(surface, selection, arguments, context);
      }};
}

std::optional<TypedTool> CountTool(const Surface& surface, const Collection& collection) {
  const std::vector<Filter> filters = FieldFilters(collection);
  std::vector<Parameter> parameters = ParametersOf(filters);
  AddWithin(parameters, surface);
  return TypedTool{
      .name = "count_" + collection.stem,
      .description = fmt::format("Counts the {} records that match.", collection.entity.name),
      .parameters = std::move(parameters),
      .call = [&surface, &collection, filters](const Arguments& arguments, ToolContext& context) {
        Selection selection = StartingPoint(collection, arguments, context);
        Narrow(selection, filters, arguments);
        SqlBuilder builder(surface, context);
        const std::string from = builder.From(selection, builder.NewAlias());
        return Show(builder.Run("SELECT count(*) " + from, {"count"}));
      }};
}

std::optional<TypedTool> SearchTool(const Surface& surface, const Collection& collection) {
  std::vector<const Field*> fields;
  std::vector<std::string> names;
  for (const Field* field : collection.open_fields) {
    if (!field->search) continue;
    fields.push_back(field);
    names.push_back(field->name);
  }
  if (fields.empty()) return std::nullopt;
  std::vector<Parameter> parameters = {
      {.name = "text",
       .description = fmt::format("looked for in {}", fmt::join(names, ", ")),
       .required = true}};
  AddPaging(parameters, surface.page_size);
  return TypedTool{
      .name = "search_" + collection.stem,
      .description = fmt::format("Lists the {} records that contain some text, ignoring case.",
                                 collection.entity.name),
      .parameters = std::move(parameters),
      .call = [&surface, &collection, fields](const Arguments& arguments, ToolContext& context) {
        const std::string text = arguments.Text("text");
        if (Trim(text).empty()) throw BadArgument("'text' is empty. Give something to look for.");
        return ShowPreviews(surface, {&collection, {Contains(fields, text)}}, arguments, context);
      }};
}

}  // namespace gtest_ctx::arms
