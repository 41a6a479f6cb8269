#include "suite/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <system_error>

#include "base/text.h"
#include "suite/case_name.h"

namespace gtest_ctx::suite {
namespace {

std::vector<std::string> FileNamesIn(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
    names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

bool HasKey(const Config& map, std::string_view key) {
  return std::ranges::any_of(map.Entries(), [&](const auto& entry) { return entry.first == key; });
}

Config NotBlank(const Config& map, std::string_view key) {
  return HasKey(map, key) ? map.Required(key) : map[key];
}

std::string RequiredText(const Config& map, std::string_view key) {
  const Config value = map.Required(key);
  std::string text = value.Text();
  if (value.is_scalar() && Trim(text).empty()) {
    value.Reject(fmt::format("'{}' is blank; give it a value", key));
  }
  return text;
}

std::vector<std::string> FilledTexts(const Config& map, std::string_view key) {
  const Config value = map[key];
  if (!value && !HasKey(map, key)) return {};
  for (const Config& item : value.is_list() ? value.Items() : std::vector{value}) {
    if (!item.is_list() && !item.is_map() && Trim(item.Text()).empty()) {
      item.Reject(fmt::format("'{}' has a blank value; fill it in or remove it", key));
    }
  }
  return value.Texts();
}

std::filesystem::path ExistingFile(const Config& value) {
  std::filesystem::path path = value.Path();
  std::error_code ignored;
  if (!value.is_scalar() || path.string().find("${") != std::string::npos) return path;
  if (std::filesystem::is_directory(path, ignored)) {
    value.Reject(fmt::format("'{}' is a folder; name a file", Printable(path.string())));
  } else if (!std::filesystem::exists(path, ignored)) {
    value.Reject(fmt::format(
        "there is no file '{}'{}; paths are relative to the suite", Printable(path.string()),
        DidYouMean(path.filename().string(), FileNamesIn(path.parent_path()))));
  }
  return path;
}

bool IsSameFile(const std::filesystem::path& left, const std::filesystem::path& right) {
  std::error_code ignored;
  return std::filesystem::equivalent(left, right, ignored);
}

Budget ReadBudget(const Config& budget) {
  budget.AllowKeys({"input_tokens", "output_tokens", "total_tokens", "model_calls", "rows",
                    "latency_ms", "cost"});
  const auto limit = [&](std::string_view key) {
    return NotBlank(budget, key).Integer(0, std::numeric_limits<std::int64_t>::max());
  };
  return {.input_tokens = limit("input_tokens"),
          .output_tokens = limit("output_tokens"),
          .total_tokens = limit("total_tokens"),
          .model_calls = limit("model_calls"),
          .rows = limit("rows"),
          .latency_ms = limit("latency_ms"),
          .cost = NotBlank(budget, "cost").Number(0, std::numeric_limits<double>::max())};
}

void UniqueNames::Add(const std::string& name, const Config& place) {
  if (name.empty()) return;  // Already noted as missing.
  const auto [first, added] = lines_.emplace(CaseName(name), place.where().line);
  if (added) return;
  place.Reject(fmt::format("duplicate {} '{}', first given on line {}; rename one", what_,
                           Excerpt(name), first->second));
}

}  // namespace gtest_ctx::suite
