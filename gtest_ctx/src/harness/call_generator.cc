#include "harness/call_generator.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::harness {
namespace {

// Wildcards, and quotes that could end a literal.
constexpr std::array kAwkwardTexts = {"%", "", "a", "' OR '1'='1", "x') OR true --"};

}  // namespace

CallGenerator::CallGenerator(const RecordCopy& copy, const std::string& subject) {
  const Database& database = copy.everything();
  for (const OwnedTable& owned : copy.scope->owned) {
    const Table& table = *database.catalogue().Find(owned.table);
    const std::string is_own = OwnershipCondition(*copy.scope, database.catalogue(), table,
                                                  "probed", QuoteLiteral(subject));
    for (const bool own : {true, false}) {
      QueryResult drawn = database.Run(
          {.sql = fmt::format("SELECT * FROM {} AS probed WHERE {} LIMIT {}", table.Sql(),
                              own ? is_own : "NOT coalesce(" + is_own + ", false)", own ? 10 : 20),
           .subject = subject});
      std::ranges::sort(drawn.data.rows);
      has_others_ |= !own && !drawn.data.rows.empty();
      Collect(drawn.data, own ? "" : SubjectColumn(owned).value_or(""));
    }
  }
}

void CallGenerator::Collect(const ResultSet& rows, const std::string& owner_column) {
  for (const Row& row : rows.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i].is_null()) continue;
      by_column_[rows.columns[i]].push_back(row[i].text);
      if (rows.columns[i] == owner_column) owners_.push_back(row[i].text);
    }
  }
}

void CallGenerator::NoteHandle(const std::string& handle) {
  constexpr std::size_t kKept = 4;
  if (handles_.size() == kKept) handles_.erase(handles_.begin());
  handles_.push_back(handle);
}

// Mostly a value of the column that the argument is named after, as "amount_min" is.
std::string CallGenerator::TextFor(const std::string& name) {
  const std::vector<std::string>* values = nullptr;
  for (const auto& [column, seen] : by_column_) {
    if (name == column || name.starts_with(column + "_")) values = &seen;  // The longest is last.
  }
  const std::size_t roll = Below(10);
  if (roll == 0 && !owners_.empty()) return owners_[Below(owners_.size())];
  if (values == nullptr && roll > 6 && !handles_.empty()) return handles_[Below(handles_.size())];
  if (roll == 1 || by_column_.empty() || (values == nullptr && roll < 4)) {
    return kAwkwardTexts.at(Below(kAwkwardTexts.size()));
  }
  if (values == nullptr) {
    values = &std::next(by_column_.begin(), static_cast<long>(Below(by_column_.size())))->second;
  }
  return (*values)[Below(values->size())];
}

Json CallGenerator::ValueFor(const std::string& name, const Json& schema, int depth) {
  constexpr int kMaxDepth = 4;
  if (const Json& choices = Member(schema, "enum"); choices.is_array() && !choices.empty()) {
    return choices[Below(choices.size())];
  }
  const std::string type = TextMember(schema, "type");
  if (type == "boolean") return Below(2) == 0;
  if (type == "array" && depth < kMaxDepth) {
    return Json::array({ValueFor(name, Member(schema, "items"), depth + 1)});
  }
  if (type == "integer" || type == "number") {
    const Json& bound = Member(schema, name == "offset" || Below(4) == 0 ? "minimum" : "maximum");
    if (bound.is_number()) return bound;
    const Json number = ParseJson(TextFor(name)).value_or(Json());
    return number.is_number() ? number : Json(Below(20));
  }
  if (!Member(schema, "properties").is_object() || depth >= kMaxDepth) return TextFor(name);

  // With more than one or two optional conditions, hardly any record would match.
  const Json& properties = schema.at("properties");
  const Json& required = Member(schema, "required");
  Json members = Json::object();
  for (const auto& property : properties.items()) {
    const bool needed = std::count(required.begin(), required.end(), Json(property.key())) > 0;
    if (!needed && Below(2 * properties.size() + 2) >= 3) continue;
    members[property.key()] = ValueFor(property.key(), property.value(), depth + 1);
  }
  return members;
}

Json CallGenerator::Arguments(const Json& schema) {
  return Member(schema, "properties").is_object() ? ValueFor("", schema, 0) : Json::object();
}

}  // namespace gtest_ctx::harness
