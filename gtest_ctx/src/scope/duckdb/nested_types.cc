#include "scope/duckdb/nested_types.h"

#include <cstddef>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/nodes.h"
#include "sql/tokens.h"

namespace gtest_ctx::scope::duckdb {
namespace {

constexpr std::string_view kStructStart = "STRUCT(";

// The name and the type of each.
std::vector<std::pair<std::string, std::string>> FieldsOf(std::string_view type) {
  std::vector<std::pair<std::string, std::string>> fields;
  if (!type.starts_with(kStructStart) || !type.ends_with(')')) return fields;
  std::size_t start = kStructStart.size();
  std::size_t space = 0;
  int depth = 0;
  for (std::size_t at = start; at < type.size(); at += sql::StepLength(type.substr(at))) {
    if (type[at] == ' ' && space <= start && at > start) space = at;
    if (depth == 0 && (type[at] == ',' || type[at] == ')')) {
      if (space <= start) return {};
      std::string_view name = type.substr(start, space - start);
      if (name.starts_with('"')) name = name.substr(1, name.size() - 2);
      fields.emplace_back(ReplaceAll(name, "\"\"", "\""), type.substr(space + 1, at - space - 1));
      start = at + 2;
    }
    if (type[at] == '(') ++depth;
    if (type[at] == ')') --depth;
  }
  return fields;
}

}  // namespace

Tree WithNestedType(Tree value, std::string_view type) {
  if (type.ends_with(']') || type.starts_with(kStructStart)) value.front()["nested_type"] = type;
  return value;
}

std::string NestedTypeOf(const Tree& value) {
  return std::string(TextAt(BodyOf(value), "nested_type"));
}

std::string ElementOf(std::string_view type) {
  return std::string(type.ends_with(']') ? type.substr(0, type.rfind('[')) : "");
}

std::vector<std::string> FieldNamesOf(std::string_view type) {
  std::vector<std::string> names;
  for (auto& field : FieldsOf(type)) names.push_back(std::move(field.first));
  return names;
}

Tree FieldOf(Tree value, std::string_view name) {
  std::string type;
  for (auto& field : FieldsOf(NestedTypeOf(value))) {
    if (AsciiLower(field.first) == AsciiLower(name)) type = std::move(field.second);
  }
  return WithNestedType(Unknown(ListOf(std::move(value))), type);
}

}  // namespace gtest_ctx::scope::duckdb
