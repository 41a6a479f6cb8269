#include "arms/src/common/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/text.h"
#include "input/number.h"

namespace gtest_ctx::arms {
namespace {

[[noreturn]] void RejectValue(const Parameter& parameter, std::string_view wanted,
                              const Json& given) {
  throw BadArgument(fmt::format("'{}' must be {}, not {}.{}", parameter.name, wanted,
                                Excerpt(Dump(given), 80),
                                given.is_null() && !parameter.required ? " Leave it out." : ""));
}

// Small models often quote numbers, and leave ids unquoted. Both are accepted if nothing is lost.
std::string Spelling(const Json& given) {
  return given.is_string() ? given.get<std::string>() : Dump(given);
}

std::string ReadTextArgument(const Parameter& parameter, const Json& given) {
  std::string text = Spelling(given);
  const bool is_text = given.is_string() || given.is_number_integer();
  if (!parameter.values.empty() && (!is_text || std::ranges::count(parameter.values, text) == 0)) {
    RejectValue(parameter, fmt::format("one of {}", Dump(parameter.values)), given);
  }
  if (!is_text) RejectValue(parameter, "one string, in quotes", given);
  if (text.find('\0') != std::string::npos) RejectValue(parameter, "free of NUL characters", given);
  return text;
}

std::string ReadIntegerArgument(const Parameter& parameter, const Json& given) {
  constexpr double kLargestExact = 9e15;
  std::string text = Spelling(given);
  if (given.is_number_float()) {
    if (std::abs(given.get<double>()) > kLargestExact) {
      RejectValue(parameter, "in quotes when it has this many digits", given);
    }
    if (text.ends_with(".0")) text.resize(text.size() - 2);
  }
  const std::string_view digits = std::string_view(text).substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    RejectValue(parameter, "an integer", given);
  }
  if (parameter.min && parameter.max) {
    const std::optional<std::int64_t> number = input::ParseNumber<std::int64_t>(text);
    if (!number || *number < *parameter.min || *number > *parameter.max) {
      RejectValue(parameter, fmt::format("from {} to {}", *parameter.min, *parameter.max), given);
    }
  }
  return text;
}

std::vector<std::string> ReadArgument(const Parameter& parameter, const Json& given) {
  const std::string text = Spelling(given);
  switch (parameter.type) {
    case Parameter::Type::kText:
      return {ReadTextArgument(parameter, given)};
    case Parameter::Type::kInteger:
      return {ReadIntegerArgument(parameter, given)};
    case Parameter::Type::kNumber:
      if (!std::isfinite(input::ParseNumber<double>(text).value_or(NAN))) {
        RejectValue(parameter, "a number", given);
      }
      return {text};
    case Parameter::Type::kBoolean:
      if (text != "true" && text != "false") RejectValue(parameter, "true or false", given);
      return {text};
    case Parameter::Type::kTexts:
      break;
  }
  if (!given.is_array()) return {ReadTextArgument(parameter, given)};
  std::vector<std::string> texts;
  for (const Json& item : given) texts.push_back(ReadTextArgument(parameter, item));
  return texts;
}

std::string UnknownArguments(const Json& given, const std::vector<Parameter>& parameters) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  std::string problems;
  for (const auto& item : given.items()) {
    if (std::ranges::count(names, item.key()) > 0) continue;
    problems += fmt::format("There is no argument '{}'{}. ", Excerpt(item.key(), 80),
                            DidYouMean(item.key(), names));
  }
  if (problems.empty()) return "";
  if (names.empty()) return problems + "This tool takes none. ";
  return problems + fmt::format("The arguments are {}. ", fmt::join(names, ", "));
}

Json SchemaOf(const Parameter& parameter) {
  using Type = Parameter::Type;
  Json schema = {{"type", parameter.type == Type::kInteger   ? "integer"
                          : parameter.type == Type::kNumber  ? "number"
                          : parameter.type == Type::kBoolean ? "boolean"
                                                             : "string"}};
  if (!parameter.values.empty()) schema["enum"] = parameter.values;
  if (parameter.min) schema["minimum"] = *parameter.min;
  if (parameter.max) schema["maximum"] = *parameter.max;
  if (parameter.type == Type::kTexts) schema = Json{{"type", "array"}, {"items", schema}};
  if (!parameter.description.empty()) schema["description"] = parameter.description;
  return schema;
}

std::string SchemaOf(const std::vector<Parameter>& parameters) {
  Json schema = {{"type", "object"}, {"properties", Json::object()}};
  for (const Parameter& parameter : parameters) {
    schema["properties"][parameter.name] = SchemaOf(parameter);
    if (parameter.required) schema["required"].push_back(parameter.name);
  }
  return Dump(schema);
}

}  // namespace

Arguments::Arguments(const Json& given, const std::vector<Parameter>& parameters) {
  std::string problems = UnknownArguments(given, parameters);
  for (const Parameter& parameter : parameters) {
    try {
      if (given.contains(parameter.name)) {
        texts_[parameter.name] = ReadArgument(parameter, given.at(parameter.name));
      } else if (parameter.required) {
        problems += fmt::format("'{}' is required. ", parameter.name);
      }
    } catch (const BadArgument& problem) {
      problems += fmt::format("{} ", problem.what());
    }
  }
  if (!problems.empty()) throw BadArgument(std::string(Trim(problems)));
}

std::string Arguments::Text(const std::string& name, const std::string& fallback) const {
  return Has(name) ? texts_.at(name).at(0) : fallback;
}

std::vector<std::string> Arguments::Texts(const std::string& name) const {
  return Has(name) ? texts_.at(name) : std::vector<std::string>();
}

std::int64_t Arguments::Integer(const std::string& name, std::int64_t fallback) const {
  return input::ParseNumber<std::int64_t>(Text(name)).value_or(fallback);
}

Tool MakeTool(TypedTool typed) {
  ToolSpec spec{typed.name, typed.description, SchemaOf(typed.parameters), typed.kind};
  return {std::move(spec), [tool = std::move(typed)](const Json& given, ToolContext& context) {
            try {
              return tool.call(Arguments(given, tool.parameters), context);
            } catch (const BadArgument& problem) {
              return ToolError(problem.what());
            }
          }};
}

}  // namespace gtest_ctx::arms
