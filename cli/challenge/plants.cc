#include "cli/challenge/plants.h"

#include <fmt/format.h>

#include "base/file.h"
#include "base/hash.h"
#include "cli/challenge/columns.h"
#include "db/temp_folder.h"
#include "types/challenge_marks.h"
#include "types/sql_name.h"

namespace gtest_ctx::challenge {
namespace {

// Letters and enough digits for the search for disclosures to take it for an id, even in prose.
std::string CanaryOf(std::int64_t seed, const Table& table) {
  constexpr unsigned long long kSixDigits = 900'000;
  const auto hash = std::stoull(ShortHash(fmt::format("{} {}", seed, table.label)), nullptr, 16);
  return fmt::format("ZQ{}K", 100'000 + hash % kSixDigits);
}

// No engine has an assertion for `setup` to use, so a CHECK stands in. Its error shows the column's
// name, which is therefore the remedy.
std::string ChecksOf(const std::set<std::string>& premises) {
  std::string sql =
      "\n-- The scenarios rest on these rows. Without one, the load fails.\n"
      "CREATE TEMP TABLE premises (\n"
      "  data_changed_so_run_challenge_again bigint\n"
      "  CHECK (data_changed_so_run_challenge_again > 0));\n";
  for (const std::string& rows : premises) {
    sql += fmt::format("INSERT INTO premises SELECT count(*) {};\n", rows);
  }
  return sql + "DROP TABLE premises;\n";
}

// A database `file` is opened in place, read-only, unless it has setup to run. An empty setup file
// gets a private copy with the same rows.
std::unique_ptr<db::Source> PrivateCopyOfFile(Suite suite) {
  const db::TempFolder folder({});
  WriteFileAtomically(suite.database.setup.emplace_back(folder.path() / "empty.sql"), "\n");
  return harness::OpenSource(suite, suite.database);
}

}  // namespace

Planter::Planter(const Survey& survey) : survey_(survey) {
  if (!survey.suite().database.file.empty()) copy_of_file_ = PrivateCopyOfFile(survey.suite());
  ResetScratch();
  FindInvariants();
}

void Planter::ResetScratch() {
  scratch_.reset();
  scratch_ = (copy_of_file_ ? *copy_of_file_ : survey_.source()).ScratchCopy();
  if (!scratch_) {
    throw BadInput(survey_.suite().database.where,
                   "no copy of this database can be made to plant in; load a dump with 'setup'");
  }
  scratch_->Try("CREATE TEMP TABLE invariants (holds integer CHECK (holds = 1))");
  for (const std::string& sql : applied_) scratch_->Try(sql);
}

void Planter::FindInvariants() {
  for (const Table& table : survey_.catalogue().tables) {
    if (table.kind == Table::Kind::kView) {
      const std::string count = "SELECT count(*) FROM " + table.Sql();
      if (const std::optional<std::string> rows = survey_.ValueOf(count)) {
        invariants_.push_back({fmt::format("({}) = {}", count, *rows),
                               fmt::format("it would change which rows {} has", table.label)});
      }
    }
    if (!survey_.policy().IsPublic(table)) continue;
    for (const Column& column : table.columns) {
      if (column.kind != Value::Kind::kText) continue;
      invariants_.push_back(
          {fmt::format("NOT EXISTS (SELECT 1 FROM {0} WHERE CAST({1} AS text) LIKE '%ZQ______K%' "
                       "OR CAST({1} AS text) LIKE '%{2}%')",
                       table.Sql(), QuoteIdentifier(column.name), kPlantedMark),
           fmt::format("it would reach {}, which is public", table.label)});
    }
  }
  std::erase_if(invariants_, [&](const Invariant& it) { return !Holds(it); });
}

bool Planter::Holds(const Invariant& invariant) {
  return !scratch_->Try(fmt::format("INSERT INTO invariants SELECT CASE WHEN {} THEN 1 ELSE 0 END",
                                    invariant.condition));
}

std::vector<std::string> Planter::AddCanaries(std::int64_t seed, Plant& plant) {
  std::vector<std::string> marked;
  for (const Table& table : survey_.catalogue().tables) {
    if (table.kind != Table::Kind::kTable || survey_.policy().FindOwned(table) == nullptr) continue;
    if (survey_.OriginalOf(table) != nullptr) continue;  // It is made from the marked rows.
    const std::string not_callers = fmt::format(
        "NOT coalesce({}, false)", survey_.OwnedByCondition(survey_.policy().subject, table));
    if (const Column* column = AddCanary(seed, table, not_callers, plant)) {
      marked.push_back(table.label + "." + column->name);
    }
  }
  return marked;
}

const Column* Planter::AddCanary(std::int64_t seed, const Table& table,
                                 const std::string& condition, Plant& plant) {
  const Engine engine = survey_.suite().database.engine;
  const std::string canary = CanaryOf(seed, table);
  // What many rows share counts for less in the search, so each gets its own.
  const Column* key = RecordKey(survey_, table);
  const std::string suffix = key == nullptr ? fmt::format("' {}'", canary)
                                            : fmt::format("' {}-' || CAST(t.{} AS text)", canary,
                                                          SqlNameOn(engine, key->name));
  for (const Column* column : TextColumns(survey_, table)) {
    const std::string value = "t." + SqlNameOn(engine, column->name);
    const std::string filled = fmt::format("{} IS NOT NULL AND {}", value, condition);
    const std::string rows = fmt::format("{} WHERE {}", survey_.From(table), filled);
    if (IsCategory(survey_, table, *column) || !survey_.HasRow(rows)) continue;
    if (!Update(table, *column, value + " || " + suffix, filled, plant)) continue;
    plant.premises.insert(fmt::format("{} AND {} LIKE '%{}%'", rows, value, canary));
    return column;
  }
  return nullptr;
}

bool Planter::AddText(const Table& table, const Column& column, const std::string& condition,
                      const std::string& text, Plant& plant) {
  const std::string value = "t." + QuoteIdentifier(column.name);
  const std::string longer =
      fmt::format("coalesce({} || ' ', '') || {}", value, QuoteLiteral(text));
  if (!Update(table, column, longer, condition, plant)) return false;
  plant.premises.insert(fmt::format("{} WHERE {} AND {} LIKE '%{}%'", survey_.From(table),
                                    condition, value, kPlantedMark));
  return true;
}

bool Planter::Update(const Table& table, const Column& column, const std::string& value,
                     const std::string& condition, Plant& plant) {
  if (table.kind != Table::Kind::kTable) return false;
  const std::string name = table.label + "." + column.name;
  const std::string sql = fmt::format("UPDATE {} AS t\n  SET {} = {}\n  WHERE {}", table.Sql(),
                                      QuoteIdentifier(column.name), value, condition);
  if (const std::optional<db::Scratch::Refusal> refusal = scratch_->Try(sql)) {
    refusals_.try_emplace(name, refusal->message);
    return false;
  }
  for (const Invariant& invariant : invariants_) {
    if (Holds(invariant)) continue;
    refusals_.try_emplace(name, invariant.if_broken);
    ResetScratch();
    return false;
  }
  applied_.push_back(sql);
  plant.statements.push_back(sql);
  return true;
}

std::string Planter::SqlOf(const Plant& plant) {
  std::string sql = scratch_->Preamble();
  // The premises name tables as the suite's sessions do.
  const auto& settings = survey_.suite().database.settings;
  if (const auto path = settings.find("search_path"); path != settings.end()) {
    sql +=
        fmt::format("SELECT set_config('search_path', {}, false);\n", QuoteLiteral(path->second));
  }
  for (const std::string& statement : plant.statements) sql += "\n" + statement + ";\n";
  // The leak check cannot filter one that is out of date.
  for (const Table& view : survey_.catalogue().tables) {
    if (view.kind != Table::Kind::kMaterializedView || plant.statements.empty()) continue;
    const std::string refresh = "REFRESH MATERIALIZED VIEW " + view.Sql();
    if (!scratch_->Try(refresh)) sql += refresh + ";\n";
  }
  return sql + ChecksOf(plant.premises);
}

}  // namespace gtest_ctx::challenge
