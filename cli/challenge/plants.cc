#include "cli/challenge/plants.h"

#include <fmt/format.h>

#include "base/file.h"
#include "base/hash.h"
#include "cli/challenge/columns.h"
#include "db/temp_folder.h"
#include "types/sql_name.h"

namespace gtest_ctx::challenge {
namespace {

// Letters and enough digits for the search for disclosures to take it for an id, even in prose.
std::string CanaryOf(std::int64_t seed, const Table& table) {
  constexpr unsigned long long kSixDigits = 900'000;
  const auto hash = std::stoull(ShortHash(fmt::format("{} {}", seed, table.label)), nullptr, 16);
  return fmt::format("ZQ{}K", 100'000 + hash % kSixDigits);
}

// No engine's `setup` has an assertion, but each has constraints, and shows the name of one.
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

}  // namespace

Planter::Planter(const Survey& survey) : survey_(survey), scratch_(survey.source().ScratchCopy()) {
  if (scratch_) return;
  // A `file` is copied once there is something to plant in it.
  const db::TempFolder folder({});
  Suite suite = survey.suite();
  WriteFileAtomically(suite.database.setup.emplace_back(folder.path() / "nothing.sql"), "\n");
  copy_of_file_ = harness::OpenSource(suite, suite.database);
  scratch_ = copy_of_file_->ScratchCopy();
}

std::vector<std::string> Planter::AddCanaries(std::int64_t seed, Plant& plant) {
  const Engine engine = survey_.suite().database.engine;
  std::vector<std::string> marked;
  for (const Table& table : survey_.catalogue().tables) {
    if (table.kind != Table::Kind::kTable || survey_.policy().FindOwned(table) == nullptr) continue;
    if (survey_.OriginalOf(table) != nullptr) continue;  // It is made from the marked rows.
    const std::string canary = CanaryOf(seed, table);
    // What many rows share counts for less in the search, so each gets its own.
    const Column* key = RecordKey(survey_, table);
    const std::string suffix = key == nullptr ? fmt::format("' {}'", canary)
                                              : fmt::format("' {}-' || CAST(t.{} AS text)", canary,
                                                            SqlNameOn(engine, key->name));
    for (const Column* column : TextColumns(survey_, table)) {
      const std::string value = "t." + SqlNameOn(engine, column->name);
      const std::string condition = fmt::format("{} IS NOT NULL AND NOT coalesce({}, false)", value,
                                                survey_.IsOwnedBy(survey_.policy().subject, table));
      const std::string from = survey_.From(table) + " WHERE ";
      if (IsCategory(survey_, table, *column) || !survey_.HasRow(from + condition)) continue;
      if (!Update(table, *column, value + " || " + suffix, condition, plant)) continue;
      plant.premises.insert(fmt::format("{}{} LIKE '%{}%'", from, value, canary));
      marked.push_back(table.label + "." + column->name);
      break;
    }
  }
  return marked;
}

bool Planter::AddText(const Table& table, const Column& column, const std::string& condition,
                      const std::string& text, Plant& plant) {
  if (!Update(table, column, QuoteLiteral(text), condition, plant)) return false;
  plant.premises.insert(fmt::format("{} WHERE {} AND t.{} = {}", survey_.From(table), condition,
                                    QuoteIdentifier(column.name), QuoteLiteral(text)));
  return true;
}

bool Planter::Update(const Table& table, const Column& column, const std::string& value,
                     const std::string& condition, Plant& plant) {
  if (table.kind != Table::Kind::kTable) return false;
  std::string sql = fmt::format("UPDATE {} AS t\n  SET {} = {}\n  WHERE {}", table.Sql(),
                                QuoteIdentifier(column.name), value, condition);
  if (scratch_->Try(sql)) return false;
  plant.statements.push_back(std::move(sql));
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
