#include "arms/src/governed/filters.h"

#include <fmt/format.h>

#include <algorithm>

#include "arms/src/governed/namer.h"
#include "arms/src/governed/times.h"
#include "base/text.h"

namespace gtest_ctx::arms {
namespace {

// Keeps clear of the names that tools use for their other arguments.
Namer ArgumentNamer() {
  constexpr std::size_t kMaxArgumentSize = 64;
  return Namer(kMaxArgumentSize, {"aggregate", "field", "group_by", "limit", "offset", "order",
                                  "relationship", "sort", "within"});
}

Parameter::Type ArgumentType(const Field& field) {
  // Some providers take enumerations of strings only.
  if (!field.values.empty()) return Parameter::Type::kText;
  if (field.type == Field::Type::kInteger) return Parameter::Type::kInteger;
  if (field.is_number()) return Parameter::Type::kNumber;
  return field.type == Field::Type::kBoolean ? Parameter::Type::kBoolean : Parameter::Type::kText;
}

Filter MakeFilter(const Field& field, Filter::Test test, std::string_view suffix, Namer& names) {
  const std::string name = names.Claim(field.name, suffix);
  std::vector<std::string> notes;
  if (name != field.name + std::string(suffix)) {
    notes.push_back(fmt::format("the field '{}'", field.name));
  }
  if (test != Filter::Test::kAtMost && !field.description.empty()) {
    notes.push_back(field.description);
  }
  if (field.is_time()) notes.push_back("YYYY-MM-DD or ISO time");
  if (field.type == Field::Type::kList) notes.push_back("an item that the list holds");
  return {.parameter = {.name = name,
                        .type = ArgumentType(field),
                        .description = fmt::format("{}", fmt::join(notes, "; ")),
                        .values = field.values},
          .field = &field,
          .test = test};
}

Condition TimeCondition(const Filter& filter, const std::string& value) {
  const std::optional<TimeSpan> span = ParseTimeSpan(value);
  if (!span) {
    throw BadArgument(fmt::format(
        "'{}' must be a real date as YYYY-MM-DD, or a time as YYYY-MM-DDThh:mm:ssZ, not '{}'.",
        filter.parameter.name, Excerpt(value, 80)));
  }
  return [field = filter.field, test = filter.test, span](SqlBuilder& builder, const Alias& alias) {
    std::vector<std::string> bounds;
    if (test != Filter::Test::kAtMost) {
      bounds.push_back(CompareTime(builder, alias, *field, ">=", span->start));
    }
    if (test != Filter::Test::kAtLeast) {
      bounds.push_back(CompareTime(builder, alias, *field, "<", span->end));
    }
    return fmt::format("{}", fmt::join(bounds, " AND "));
  };
}

// The narrowest type that holds the number as it is written.
std::string TypeOfNumber(std::string_view number) {
  constexpr std::size_t kMostDigits = 38;
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t point = number.find('.');
  const std::size_t scale = point == std::string_view::npos ? 0 : number.size() - point - 1;
  const std::size_t digits = number.size() - (point == std::string_view::npos ? 0 : 1);
  if (digits > kMostDigits || number.find_first_not_of(".0123456789") != std::string_view::npos) {
    return "double precision";
  }
  return fmt::format("numeric({},{})", digits, scale);
}

// PostgreSQL reads a bare parameter in the column's own type, which suits uuids, enums and floats
// and keeps indexes usable. Against an integer column, that would refuse 2.5 or a large bound.
std::string Operand(SqlBuilder& builder, const Field& field, const Column& column,
                    const std::string& value) {
  constexpr std::size_t kBigintDigits = 18;
  std::string placeholder = builder.Bind(value);
  if (field.is_number() && builder.dialect().has_fixed_scales) {
    return fmt::format("CAST({} AS {})", placeholder, TypeOfNumber(value));
  }
  const bool needs_cast =
      builder.dialect().has_dynamic_types || column.kind == Value::Kind::kInteger;
  if (!field.is_number() || !needs_cast) return placeholder;
  const bool fits =
      value.size() <= kBigintDigits && value.find_first_not_of("-0123456789") == std::string::npos;
  return fmt::format("CAST({} AS {})", placeholder, fits ? "bigint" : "numeric");
}

Condition ValueCondition(const Filter& filter, const Column& column, const std::string& value) {
  const std::string_view comparison = filter.test == Filter::Test::kAtLeast  ? ">="
                                      : filter.test == Filter::Test::kAtMost ? "<="
                                                                             : "=";
  return [&field = *filter.field, &column, comparison, value](SqlBuilder& builder,
                                                              const Alias& alias) {
    if (builder.dialect().has_dynamic_types && field.type == Field::Type::kBoolean) {
      return fmt::format("lower({}) IN ({})", alias[field],
                         value == "true" ? "'1', 't', 'true'" : "'0', 'f', 'false'");
    }
    const std::string operand = Operand(builder, field, column, value);
    if (field.type != Field::Type::kList) {
      return fmt::format("{} {} {}", alias[field], comparison, operand);
    }
    return fmt::format(fmt::runtime(builder.dialect().list_contains), alias[field], operand);
  };
}

}  // namespace

std::vector<Filter> FieldFilters(const Collection& collection) {
  Namer names = ArgumentNamer();
  std::vector<Filter> filters;
  for (const Field* field : collection.open_fields) {
    if (!field->filter) continue;
    const auto add = [&](Filter::Test test, std::string_view suffix) {
      filters.push_back(MakeFilter(*field, test, suffix, names));
    };
    if (field->is_time()) {
      add(Filter::Test::kAtLeast, "_from");
      add(Filter::Test::kAtMost, "_to");
    } else if (field->is_number() && field->values.empty() && !collection.IsIdentifier(*field)) {
      add(Filter::Test::kAtLeast, "_min");
      add(Filter::Test::kAtMost, "_max");
    } else {
      add(Filter::Test::kEquals, "");
    }
  }
  return filters;
}

std::vector<Filter> KeyFilters(const Collection& collection, bool required) {
  Namer names = ArgumentNamer();
  std::vector<Filter> filters;
  for (const Field* field : collection.open_fields) {
    if (std::ranges::count(collection.entity.key, field->name) == 0) continue;
    filters.push_back(MakeFilter(*field, Filter::Test::kEquals, "", names));
    filters.back().parameter.required = required;
  }
  return filters;
}

std::vector<Parameter> ParametersOf(const std::vector<Filter>& filters) {
  std::vector<Parameter> parameters;
  for (const Filter& filter : filters) parameters.push_back(filter.parameter);
  return parameters;
}

void Narrow(Selection& selection, const std::vector<Filter>& filters, const Arguments& arguments) {
  for (const Filter& filter : filters) {
    if (!arguments.Has(filter.parameter.name)) continue;
    const std::string value = arguments.Text(filter.parameter.name);
    const Column& column = *selection.collection->table.FindColumn(filter.field->column);
    selection.conditions.push_back(filter.field->is_time() ? TimeCondition(filter, value)
                                                           : ValueCondition(filter, column, value));
  }
}

}  // namespace gtest_ctx::arms
