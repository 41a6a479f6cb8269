#include "cli/init/source.h"

#include <algorithm>
#include <fstream>
#include <system_error>

#include "base/environment.h"
#include "base/file.h"
#include "base/text.h"
#include "db/postgres/url.h"
#include "types/dialect.h"
#include "types/engine_of_file.h"

namespace gtest_ctx::init {
namespace {

bool IsAddress(const std::string& source) {
  std::error_code ignored;
  const bool has_keywords = source.find('=') != std::string::npos && !source.ends_with(".sql");
  return (has_keywords || source.find("://") != std::string::npos) &&
         !std::filesystem::exists(source, ignored);
}

// Enough of the file to tell its format. Throws BadInput for one that cannot be loaded.
std::string OpeningOf(const std::string& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) {
    throw BadInput({file}, "is a folder; have the glob match the SQL files in it");
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw BadInput({file}, "cannot be read: " + LastSystemError());
  if (!std::filesystem::is_regular_file(file, ignored)) {
    throw BadInput({file}, "is not a regular file, and every run loads it again; save it first");
  }
  std::string opening(32, '\0');
  stream.read(opening.data(), std::ssize(opening));
  if (opening.starts_with("PGDMP")) {
    throw BadInput({file}, "is an archive; make it plain SQL with 'pg_restore -f dump.sql " +
                               ShellQuoted(file) + "'");
  }
  if (opening.starts_with("PAR1") || file.ends_with(".csv")) {
    throw BadInput({file},
                   "holds rows, not SQL; give init --engine duckdb and a SQL file that says "
                   "CREATE TABLE t AS FROM " +
                       QuoteLiteral(file));
  }
  if (opening.starts_with("\x1f\x8b")) throw BadInput({file}, "is compressed; gunzip it first");
  return opening;
}

DatabaseSpec ReadAddress(const std::vector<std::string>& sources, std::optional<Engine> engine) {
  if (sources.size() > 1) throw BadInput("give a URL alone, with no files beside it");
  DatabaseSpec spec;
  spec.engine = engine.value_or(spec.engine);
  if (const Dialect& dialect = DialectOf(spec.engine); !dialect.opens_urls) {
    throw BadInput("--engine " + std::string(dialect.key) + " takes files, not a URL");
  }
  spec.url = sources.front();
  return spec;
}

}  // namespace

Sources ReadSources(const std::vector<std::string>& sources, std::optional<Engine> engine) {
  if (std::ranges::count(sources, "") > 0) {
    throw BadInput("the database's name is empty; if it came from a variable, set that");
  }
  if (engine == Engine::kSnowflake || std::ranges::any_of(sources, [](const std::string& source) {
        return source.starts_with("snowflake://");
      })) {
    throw BadInput("init cannot draft a suite for Snowflake; write one as docs/snowflake.md shows");
  }
  if (std::ranges::any_of(sources, IsAddress)) return {ReadAddress(sources, engine)};

  const std::vector<SetupEntry> entries = SetupEntriesFor(sources);
  std::vector<std::string> files;
  for (const SetupEntry& entry : entries) {
    for (const std::filesystem::path& file : entry.Files()) files.push_back(file);
  }
  DatabaseSpec spec;
  for (const std::string& source : files) {
    const std::string opening = OpeningOf(source);
    if (const std::optional<Engine> owner = EngineOfFile(source)) {
      spec.engine = *owner;
      if (files.size() > 1 || engine.value_or(spec.engine) != spec.engine) {
        throw BadInput({source}, "is a " + std::string(DialectOf(*owner).name) +
                                     " database; give it alone, without --engine");
      }
      spec.file = source;
      return {spec};
    }
    // As the .dump command of sqlite3 begins, with a warning if there are virtual tables.
    if (opening.starts_with("PRAGMA ") || opening.starts_with("/* WARNING: Script requires"))
      spec.engine = Engine::kSqlite;
    if (std::ranges::count(spec.setup, std::filesystem::path(source)) == 0)
      spec.setup.emplace_back(source);
  }
  spec.engine = engine.value_or(spec.engine);
  return {spec, entries};
}

bool BelongsInVariable(const std::string& url) {
  const db::postgres::ParsedUrl parsed = db::postgres::ParseUrl(url, {});
  return !parsed.password.empty() ||
         parsed.without_password.find("sslpassword=") != std::string::npos ||
         url == Environment("DATABASE_URL");
}

}  // namespace gtest_ctx::init
