#include "questions.h"

#include <fmt/format.h>

#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "arms/src/one_shot/sql_in_reply.h"
#include "base/json.h"
#include "base/text.h"
#include "input/csv.h"
#include "input/text_file.h"
#include "json_records.h"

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
  // Vanna keeps what a model replied, which may wrap its SQL in prose or have none.
  if (entry.gold.empty())
    entry.gold = arms::SqlInReply(FirstFilled(field, {"content", "answer"})).value_or("");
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

void AddRow(const Field& field, std::size_t number, std::string place, QuestionFile& questions) {
  const std::string type = FirstFilled(field, {"training_data_type"});
  if (type.empty() || type == "sql") {
    questions.entries.push_back(MakeEntry(field, number, std::move(place)));
  } else {
    ++questions.notes;
  }
}

QuestionFile ReadJsonQuestions(const std::string& text, const std::string& file) {
  QuestionFile questions{.engine = Engine::kSqlite};
  std::size_t number = 0;
  for (const Json& item : ReadRecords(text, file)) {
    const auto field = [&](std::string_view name) {
      const Json& value = Member(item, name);
      return value.is_number() ? value.dump() : TextMember(item, name);
    };
    ++number;
    AddRow(field, number, fmt::format("{}, entry {}", file, number), questions);
  }
  return questions;
}

// Vanna's headers come second, since beside a column of SQL an answer is only its result.
std::vector<input::CsvRow> ReadCsvRows(const std::string& text, const std::string& file) {
  try {
    return input::ParseCsv(text, file, {"question|ask", "sql|query|gold|truth"});
  } catch (const BadInput&) {
    const std::string headers = AsciiLower(text.substr(0, text.find('\n')));
    if (headers.find("content") == std::string::npos && headers.find("answer") == std::string::npos)
      throw;
    return input::ParseCsv(text, file, {"question|ask", "content|answer"});
  }
}

QuestionFile ReadCsvQuestions(const std::string& text, const std::string& file) {
  QuestionFile questions{.engine = Engine::kPostgres};
  std::size_t number = 0;
  for (const input::CsvRow& row : ReadCsvRows(text, file)) {
    const auto field = [&](std::string_view name) { return row[name]; };
    AddRow(field, ++number, ToString(row.where), questions);
  }
  return questions;
}

}  // namespace

QuestionFile ReadQuestions(const std::filesystem::path& file) {
  const std::string text = input::ReadText(file);
  const bool is_json = Trim(text).starts_with('[') || Trim(text).starts_with('{');
  QuestionFile questions = (is_json ? ReadJsonQuestions : ReadCsvQuestions)(text, file.string());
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
