#include "databases.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <ostream>
#include <system_error>
#include <utility>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/error.h"
#include "types/dialect.h"
#include "types/engine_of_file.h"

namespace gtest_ctx::importers {
namespace {

namespace fs = std::filesystem;

bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool IsDump(const fs::path& file) { return AsciiLower(file.extension().string()) == ".sql"; }

// "PostgreSQL" for mini_dev_postgresql.json, or "". Of two the later, as in sqlite_to_pg.csv.
std::string_view EngineInName(const fs::path& questions) {
  const std::string_view postgres = DialectOf(Engine::kPostgres).name;
  const std::array<std::pair<std::string_view, std::string_view>, 12> spellings = {
      {{"sqlite", DialectOf(Engine::kSqlite).name},
       {"postgres", postgres},
       {"_pg_", postgres},
       {"pgsql", postgres},
       {"_psql_", postgres},
       {"_mysql_", "MySQL"},
       {"_tsql_", "SQL Server"},
       {"_mssql_", "SQL Server"},
       {"sqlserver", "SQL Server"},
       {"bigquery", "BigQuery"},
       {"snowflake", "Snowflake"},
       {"duckdb", DialectOf(Engine::kDuckDb).name}}};
  std::string name = '_' + AsciiLower(questions.filename().string()) + '_';
  std::ranges::replace_if(
      name, [](char c) { return c < 'a' || c > 'z'; }, '_');
  std::string_view engine;
  std::size_t latest = 0;
  for (const auto& [spelling, meant] : spellings) {
    const std::size_t at = name.rfind(spelling);
    if (at == std::string::npos || at < latest) continue;
    engine = meant;
    latest = at;
  }
  return engine;
}

// Nothing for SQL that does not say which engine's tool wrote it.
std::optional<Engine> EngineOfFileOrDump(const fs::path& file) {
  if (!IsDump(file)) return EngineOfFile(file).value_or(Engine::kSqlite);
  std::string start(1000, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  if (start.find("-- PostgreSQL database dump") != std::string::npos) return Engine::kPostgres;
  if (start.find("PRAGMA foreign_keys") != std::string::npos) return Engine::kSqlite;
  return std::nullopt;
}

std::vector<fs::path> FilesNamed(const std::string& name, const ImportOptions& options) {
  if (IsFile(options.database)) return {options.database};
  std::vector<fs::path> folders = {options.database};
  if (options.database.empty()) {
    const fs::path beside = options.questions.parent_path();
    folders = {beside / "database", beside / "databases", beside / "dev_databases", beside,
               beside / ".." / "databases"};
  }
  std::vector<fs::path> files;
  for (const char* ending : {".sqlite", ".sqlite3", ".db", ".duckdb", ".sql"}) {
    for (const fs::path& folder : folders) {
      for (const fs::path& file : {folder / name / (name + ending), folder / (name + ending)}) {
        if (IsFile(file)) files.push_back(file);
      }
    }
  }
  if (files.empty()) {
    throw BadInput(fmt::format(
        "found no {0}.sqlite or {0}.sql; name its folder or file with --database", name));
  }
  return files;
}

DatabaseSpec SpecOfFile(const fs::path& file, Engine for_plain_sql) {
  DatabaseSpec spec;
  spec.engine = EngineOfFileOrDump(file).value_or(for_plain_sql);
  if (IsDump(file)) {
    spec.setup = {file};
  } else {
    spec.file = file;
  }
  return spec;
}

}  // namespace

bool IsUrl(std::string_view text) {
  return text.starts_with("postgres://") || text.starts_with("postgresql://");
}

DatabaseSpec FindDatabase(const std::string& name, Engine usual, const ImportOptions& options,
                          std::ostream& log) {
  const std::string_view wanted =
      options.engine ? DialectOf(*options.engine).name : EngineInName(options.questions);
  const auto fits = [&](Engine engine) {
    return wanted.empty() || wanted == DialectOf(engine).name;
  };
  for (const std::string_view key : EngineKeys()) {
    if (!wanted.empty() && fits(*FindEngine(key))) usual = *FindEngine(key);
  }

  DatabaseSpec spec;
  std::string place = "the URL";
  if (IsUrl(options.database)) {
    spec.url = options.database;
  } else {
    const std::vector<fs::path> files = FilesNamed(name, options);
    auto file = std::ranges::find_if(
        files, [&](const fs::path& it) { return fits(SpecOfFile(it, usual).engine); });
    if (file == files.end()) file = files.begin();
    spec = SpecOfFile(*file, usual);
    place = file->string();
  }
  spec.timeout = std::chrono::seconds(30);  // BIRD's own limit.
  if (fits(spec.engine)) return spec;

  const Dialect& found = DialectOf(spec.engine);
  const std::string problem =
      fmt::format("{} says {}, but {} is for {}", options.engine ? "--engine" : "the file's name",
                  wanted, place, found.name);
  if (options.engine || !(IsUrl(options.database) || IsFile(options.database))) {
    throw BadInput(fmt::format("{}; name another with --database, or accept it with --engine {}",
                               problem, found.key));
  }
  log << Printable(
      fmt::format("warning: {}, where the same SQL can give other results\n", problem));
  return spec;
}

}  // namespace gtest_ctx::importers
