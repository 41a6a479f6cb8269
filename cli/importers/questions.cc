#include "questions.h"

#include <fmt/format.h>

#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <string_view>

#include "base/json.h"
#include "base/text.h"
#include "input/csv.h"
#include "input/text_file.h"

namespace gtest_ctx::importers {
namespace {

using Field = std::function<std::string(std::string_view name)>;

std::string FirstFilled(const Field& field, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const std::string text = input::WithUnixLineEnds(Trim(field(name)));
    if (!text.empty()) return text;
  }
  return "";
}

Entry MakeEntry(const Field& field, std::size_t number, std::string place) {
  Entry entry{.id = FirstFilled(field, {"id", "question_id"}),
              .database = FirstFilled(field, {"db_id", "db_name", "database"}),
              .ask = FirstFilled(field, {"question"}),
              .gold = FirstFilled(field, {"query", "SQL", "sql"}),
              .place = std::move(place)};
  if (entry.id.empty()) entry.id = std::to_string(number);
  if (entry.id.find_first_not_of("0123456789") == std::string::npos) entry.id.insert(0, "q");
  const std::string hint = FirstFilled(field, {"evidence", "instructions"});
  if (!entry.ask.empty() && !hint.empty()) entry.ask += "\n\n" + hint;
  const std::string tags = FirstFilled(field, {"tags", "difficulty", "query_category"});
  for (const std::string& tag : Split(ReplaceAll(tags, ";", ","), ',')) {
    if (!Trim(tag).empty()) entry.tags.emplace_back(Trim(tag));
  }
  return entry;
}

std::vector<Entry> ReadJsonEntries(const std::string& text, const std::string& file) {
  const std::optional<Json> list = ParseJson(text);
  if (!list || !list->is_array()) {
    throw BadInput({file}, "is not a JSON list; give a file like Spider's or BIRD's dev.json");
  }
  std::vector<Entry> entries;
  for (const Json& item : *list) {
    const auto field = [&](std::string_view name) {
      const Json& value = Member(item, name);
      return value.is_number() ? value.dump() : TextMember(item, name);
    };
    const std::size_t number = entries.size() + 1;
    entries.push_back(MakeEntry(field, number, fmt::format("{}, entry {}", file, number)));
  }
  return entries;
}

std::vector<Entry> ReadCsvEntries(const std::string& text, const std::string& file) {
  std::vector<Entry> entries;
  for (const input::CsvRow& row :
       input::ParseCsv(text, file, {"question|ask", "sql|query|gold|truth"})) {
    const auto field = [&](std::string_view name) { return row[name]; };
    entries.push_back(MakeEntry(field, entries.size() + 1, ToString(row.where)));
  }
  return entries;
}

}  // namespace

QuestionFile ReadQuestions(const std::filesystem::path& file) {
  const std::string text = input::ReadText(file);
  const bool is_json = Trim(text).starts_with('[') || Trim(text).starts_with('{');
  const std::string name = AsciiLower(file.filename().string());
  const bool sqlite = name.find("sqlite") != std::string::npos ||
                      (is_json && name.find("postgres") == std::string::npos);
  QuestionFile questions{
      .entries = (is_json ? ReadJsonEntries : ReadCsvEntries)(text, file.string()),
      .engine = sqlite ? Engine::kSqlite : Engine::kPostgres};
  if (questions.entries.empty()) throw BadInput({file.string()}, "has no questions; add some");

  std::set<std::string> ids;
  for (Entry& entry : questions.entries) {
    const std::string id = entry.id;
    for (int copy = 2; !ids.insert(entry.id).second; ++copy)
      entry.id = fmt::format("{}_{}", id, copy);
  }
  return questions;
}

}  // namespace gtest_ctx::importers
