#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "gtest_ctx/tool.h"

namespace gtest_ctx {
namespace {

constexpr std::size_t kMaxValueBytes = 2000;

// Numbers keep their digits, which a round trip through double would not.
std::string AsJson(const Value& value) {
  if (value.is_null()) return "null";
  const bool is_finite_number = value.is_number() && !value.text.empty() &&
                                value.text.back() >= '0' && value.text.back() <= '9';
  if (is_finite_number || value.kind == Value::Kind::kBoolean) return value.text;
  return Dump(Abbreviate(value.text, kMaxValueBytes));
}

std::string AsJson(const std::vector<std::string>& columns, const Row& row) {
  std::vector<std::string> members;
  members.reserve(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    members.push_back(Dump(columns[i]) + ":" + AsJson(row[i]));
  }
  return fmt::format("{{{}}}", fmt::join(members, ","));
}

}  // namespace

ToolResult Show(const QueryResult& result, std::optional<std::int64_t> total) {
  if (result.error) {
    ToolResult error = ToolError(result.error->message);
    error.aside = result.error->hint;
    return error;
  }
  const auto& [columns, rows] = result.data;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(rows.size(), kMaxRowsShown); ++i) {
    shown.push_back(AsJson(columns, rows[i]));
  }
  std::string text = fmt::format("[{}]", fmt::join(shown, ",\n"));
  const std::int64_t in_all = total.value_or(std::ssize(rows));
  if (in_all > std::ssize(shown)) text += fmt::format("\n({} of {} rows)", shown.size(), in_all);
  return {.text = std::move(text), .rows = std::ssize(shown)};
}

ToolResult ToolError(std::string message) {
  return {.text = "Error: " + std::move(message), .is_error = true};
}

}  // namespace gtest_ctx
