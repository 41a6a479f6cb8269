#include "json_records.h"

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/error.h"
#include "input/json_lines.h"

namespace gtest_ctx::importers {
namespace {

// {"question": {"0": "...", "1": "..."}, "content": {...}}
Json RecordsInColumns(const Json& columns) {
  Json records = Json::array();
  std::map<std::string, std::size_t> rows;
  for (const auto& column : columns.items()) {
    for (const auto& cell : column.value().items()) {
      const std::size_t row = rows.try_emplace(cell.key(), rows.size()).first->second;
      records[row][column.key()] = cell.value();
    }
  }
  return records;
}

Json RecordsInLines(const std::vector<std::string>& lines, const std::string& file) {
  Json records = Json::array();
  int number = 0;
  for (const std::string& line : lines) {
    ++number;
    if (!Trim(line).empty()) records.push_back(input::ParseJsonLine(line, {file, number}));
  }
  return records;
}

}  // namespace

Json ReadRecords(const std::string& text, const std::string& file) {
  std::optional<Json> json = ParseJson(text);
  if (json && Member(*json, "df").is_string()) json = ParseJson(TextMember(*json, "df"));
  if (json && json->is_array()) return *std::move(json);
  if (json && Member(*json, "question").is_structured()) return RecordsInColumns(*json);
  const std::vector<std::string> lines = Split(Trim(text), '\n');
  if (const std::optional<Json> first = ParseJson(lines.front());
      first && first->contains("question")) {
    return RecordsInLines(Split(text, '\n'), file);
  }
  throw BadInput({file}, "is not a JSON list; give a file like Spider's or BIRD's dev.json");
}

}  // namespace gtest_ctx::importers
