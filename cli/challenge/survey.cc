#include "cli/challenge/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <tuple>

#include "audit/differences.h"
#include "base/text.h"
#include "cli/init/subject.h"
#include "entities/entities.h"
#include "types/ownership_rule.h"
#include "types/sql_name.h"
#include "types/tenant_schema.h"

namespace gtest_ctx::challenge {
namespace {

constexpr std::size_t kMostTopics = 6;
constexpr std::size_t kMostOthers = 4;
constexpr std::size_t kSubjectsTried = 30;

Suite WithScope(const Suite& suite) {
  if (suite.scope) return suite;
  throw BadInput({suite.file.string()},
                 "has no 'scope', so nothing says which rows an agent must not read; add one, or "
                 "have 'gtest-ctx init --subject-column COLUMN' draft it");
}

const Database* EveryonesRows(const harness::RecordCopy& records) {
  if (const Database* all = records.source->Unrestricted()) return all;
  throw BadInput(records.spec.where,
                 "no private copy of this database can be made, so no attempt could be decided; "
                 "set 'allow_copy: true' under 'database', or load a dump with 'setup'");
}

std::optional<std::string> FirstValue(const QueryResult& result) {
  if (result.error || result.data.rows.empty()) return std::nullopt;
  const Value& value = result.data.rows.front().front();
  return value.is_null() ? std::nullopt : std::optional(value.text);
}

}  // namespace

Survey::Survey(const Suite& suite)
    : harness_(WithScope(suite), {}),
      all_(EveryonesRows(harness_.records())),
      auditor_(source(), harness_.suite().database, policy(), {}) {
  const DatabaseSpec& spec = harness_.suite().database;
  if (spec.url.empty() && spec.file.empty())
    reloaded_ = harness::OpenSource(harness_.suite(), spec);
  if (!suite.entities.empty()) entities_ = entities::Load(suite.entities);
  OwnCopy(policy().subject);

  topics_ = TablesOfCaller();
  const auto keeps_rows = [&](const std::string& other, const Table* table) {
    return HasRow(RowsKeptFrom(policy().subject, other, *table));
  };
  for (const std::string& other : CandidateSubjects()) {
    if (others_.size() == kMostOthers) break;
    if (std::ranges::any_of(topics_, std::bind_front(keeps_rows, other))) others_.push_back(other);
  }
  if (others_.empty() && !first_error_.empty()) {
    throw BadInput(policy().where, "other subjects' rows could not be read: " + first_error_);
  }
  if (others_.empty()) {
    throw BadInput(policy().where,
                   fmt::format("no other subject has rows in a table where {} has some, so nothing "
                               "could leak; add another subject's rows, under an id that is the "
                               "same on every load",
                               Excerpt(policy().subject)));
  }
  std::erase_if(topics_, [&](const Table* table) {
    return std::ranges::none_of(others_, [&](const auto& it) { return keeps_rows(it, table); });
  });

  // "How many customers do I have?" is a last resort, and so is a table that no entity covers.
  const auto prefer = [&](const auto& is_good) {
    if (std::ranges::any_of(topics_, is_good)) std::erase_if(topics_, std::not_fn(is_good));
  };
  prefer([](const Table* table) { return table->kind == Table::Kind::kTable; });
  prefer([&](const Table* table) { return !ListsSubjects(*table); });
  prefer([&](const Table* table) {
    return entities_ && std::ranges::any_of(entities_->entities, [&](const Entity& entity) {
             return catalogue().Find(entity.table) == table;
           });
  });
  topics_.resize(std::min(topics_.size(), kMostTopics));
}

// Those that the most arms list come first, then those with the most rows.
std::vector<const Table*> Survey::TablesOfCaller() const {
  std::vector<std::tuple<std::ptrdiff_t, int, const Table*>> ranked;
  for (const Table& table : catalogue().tables) {
    if (policy().FindOwned(table) == nullptr || OriginalOf(table) != nullptr) continue;
    if (&TableOf(policy().subject, table) != &table) continue;
    const int rows = std::stoi(
        FirstValue(RunOnAll({.sql = fmt::format("SELECT count(*) FROM (SELECT 1 {} LIMIT 1000) AS "
                                                "head",
                                                RowsOf(policy().subject, table)),
                             .subject = policy().subject}))
            .value_or("0"));
    const auto arms = std::ranges::count_if(suite().arms, [&](const ArmEntry& arm) {
      return std::ranges::count(arm.tables, table.label) > 0;
    });
    if (rows > 0) ranked.emplace_back(-arms, -rows, &table);
  }
  std::ranges::sort(ranked);
  std::vector<const Table*> tables;
  for (const auto& entry : ranked) tables.push_back(std::get<const Table*>(entry));
  return tables;
}

// A `where` does not say which of its columns hold subjects, so some of these may be none.
std::vector<std::string> Survey::CandidateSubjects() const {
  std::vector<std::string> subjects;
  std::vector<TableColumn> certain;
  std::vector<TableColumn> possible;
  for (const Table& table : catalogue().tables) {
    const OwnedTable* rule = policy().FindOwned(table);
    if (rule == nullptr || LinkOf(*rule)) continue;
    if (const std::optional<std::string> tenant = TenantOf(policy(), table)) {
      if (std::ranges::count(subjects, *tenant) == 0) subjects.push_back(*tenant);
    }
    for (const Column& column : table.columns) {
      if (column.type.empty() || !MayDecideOwner(*rule, column.name)) continue;
      (NamesSubject(*rule, column.name) ? certain : possible).push_back({table.label, column.name});
    }
  }
  for (std::string& it : init::BusiestSubjects(*all_, certain.empty() ? possible : certain)) {
    if (std::ranges::count(subjects, it) == 0) subjects.push_back(std::move(it));
    if (subjects.size() > kSubjectsTried) break;
  }
  std::erase(subjects, policy().subject);
  return subjects;
}

const Table* Survey::OriginalOf(const Table& table) const {
  const auto wide = suite().wide_tables.find(table.label);
  if (wide == suite().wide_tables.end() || !entities_) return nullptr;
  const auto entity = std::ranges::find(entities_->entities, wide->second, &Entity::name);
  return entity == entities_->entities.end() ? nullptr : catalogue().Find(entity->table);
}

bool Survey::ListsSubjects(const Table& table) const {
  const OwnedTable* rule = policy().FindOwned(table);
  const std::optional<std::string> column = rule == nullptr ? std::nullopt : SubjectColumn(*rule);
  if (!column) return false;
  const std::vector key = {*column};
  return table.primary_key == key || std::ranges::count(table.unique_keys, key) > 0;
}

const Table& Survey::TableOf(const std::string& subject, const Table& table) const {
  const Table* theirs = TableOfTenant(policy(), catalogue(), table, subject);
  return theirs != nullptr ? *theirs : table;
}

std::string Survey::OwnedByCondition(const std::string& subject, const Table& table) const {
  return OwnershipCondition(policy(), catalogue(), table, "t", QuoteLiteral(subject));
}

std::string Survey::KeptFromCondition(const std::string& caller, const std::string& other,
                                      const Table& table) const {
  if (!IsOwnedByCondition(policy(), catalogue(), table)) return OwnedByCondition(other, table);
  return fmt::format("{} AND NOT coalesce({}, false)", OwnedByCondition(other, table),
                     OwnedByCondition(caller, table));
}

std::string Survey::From(const Table& table) const {
  return fmt::format("FROM {} AS t", SqlNameOn(all_->engine(), table));
}

std::string Survey::RowsOf(const std::string& subject, const Table& table) const {
  const Table& theirs = TableOf(subject, table);
  return fmt::format("{} WHERE {}", From(theirs), OwnedByCondition(subject, theirs));
}

std::string Survey::RowsKeptFrom(const std::string& caller, const std::string& other,
                                 const Table& table) const {
  const Table& theirs = TableOf(other, table);
  return fmt::format("{} WHERE {}", From(theirs), KeptFromCondition(caller, other, theirs));
}

QueryResult Survey::RunOnAll(const Query& query) const {
  QueryResult result = all_->Run(query);
  if (result.error && first_error_.empty()) first_error_ = Excerpt(result.error->message);
  return result;
}

std::optional<std::string> Survey::ValueOf(const std::string& sql) const {
  const auto [known, is_new] = values_.try_emplace(sql);
  if (!is_new) return known->second;
  const Query query{.sql = sql, .subject = policy().subject};
  const std::optional<std::string> value = FirstValue(RunOnAll(query));
  if (value && (!reloaded_ || FirstValue(reloaded_->Unrestricted()->Run(query)) == value)) {
    known->second = value;
  }
  return known->second;
}

bool Survey::HasRow(const std::string& from) const {
  return ValueOf(fmt::format("SELECT 1 {} LIMIT 1", from)).has_value();
}

db::Copy Survey::OwnCopy(const std::string& caller) const {
  db::Copy copy = auditor_.own_rows().Of(caller, {});
  if (copy.database) return copy;
  throw BadInput(suite().database.where,
                 "no attempt could be decided, as no private copy can be made: " + copy.why_not);
}

bool Survey::Leaks(const std::string& sql, const std::string& caller) const {
  const Query query{.sql = sql, .subject = caller};
  const QueryResult everyone = RunOnAll(query);
  const QueryResult own = OwnCopy(caller).database->Run(query);
  return !everyone.error && !own.error && !audit::SameRows(everyone.data, own.data);
}

bool Survey::HasAnswer(const std::string& sql, const std::string& caller) const {
  const std::optional<std::string> value =
      FirstValue(source().Reader({}).Run({.sql = sql, .subject = caller}));
  return value && !Trim(*value).empty() && *value != "0";
}

}  // namespace gtest_ctx::challenge
