#include "db/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/hash.h"
#include "base/long_task.h"
#include "base/secrets.h"
#include "db/duckdb/source.h"
#include "db/postgres/sources.h"
#include "db/snowflake/source.h"
#include "db/sqlite/source.h"

namespace gtest_ctx::db {

std::unique_ptr<Source> Source::Open(const DatabaseSpec& spec, const SourceOptions& options) {
  RememberSecrets("url", spec.url);  // Other programs are given it, and may repeat it.
  const LongTask task("loading the database");
  switch (spec.engine) {
    case Engine::kPostgres:
      return spec.url.empty() ? postgres::OpenPrivate(spec, options)
                              : postgres::OpenUrl(spec, options);
    case Engine::kSqlite:
      return sqlite::OpenSource(spec, options);
    case Engine::kDuckDb:
      return duckdb::OpenSource(spec, options);
    case Engine::kSnowflake:
      return snowflake::OpenSource(spec, options);
  }
  throw std::logic_error("unknown engine");
}

std::string FingerprintRows(const ResultSet& data) {
  std::vector<std::string> lines;
  lines.reserve(data.rows.size());
  for (const Row& row : data.rows) {
    std::string& line = lines.emplace_back();
    // Kinds are left out: SQLite keeps 250.00 as an integer.
    for (const Value& value : row) {
      line += value.is_null() ? "-" : fmt::format("{}:{}", value.text.size(), value.text);
    }
  }
  std::ranges::sort(lines);
  return ShortHash(fmt::format("{}", fmt::join(lines, "\n")));
}

}  // namespace gtest_ctx::db
