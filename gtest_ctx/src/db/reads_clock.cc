#include "db/reads_clock.h"

#include <stdexcept>

#include "db/duckdb/clock.h"
#include "db/postgres/clock.h"
#include "db/snowflake/clock.h"
#include "db/sqlite/clock.h"

namespace gtest_ctx::db {

bool ReadsClockOn(Engine engine, std::string_view sql) {
  switch (engine) {
    case Engine::kPostgres:
      return postgres::ReadsClock(sql);
    case Engine::kSqlite:
      return sqlite::ReadsClock(sql);
    case Engine::kDuckDb:
      return duckdb::ReadsClock(sql);
    case Engine::kSnowflake:
      return snowflake::ReadsClock(sql);
  }
  throw std::logic_error("unknown engine");
}

}  // namespace gtest_ctx::db
