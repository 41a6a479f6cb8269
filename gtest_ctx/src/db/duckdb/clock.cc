#include "db/duckdb/clock.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <set>

#include "base/instant.h"
#include "base/text.h"
#include "db/postgres/clock.h"
#include "db/words.h"

namespace gtest_ctx::db::duckdb {
namespace {

struct ClockFunction {
  std::string_view name;
  std::string_view definition;  // Of the day {0} and the time {1}.
};

// current_timestamp, localtime and the other keywords stand for one of these.
constexpr std::array<ClockFunction, 9> kClockFunctions = {{
    {"now", "() AS TIMESTAMPTZ '{0} {1}+00'"},
    {"get_current_timestamp", "() AS TIMESTAMPTZ '{0} {1}+00'"},
    {"transaction_timestamp", "() AS TIMESTAMPTZ '{0} {1}+00'"},
    {"current_localtimestamp", "() AS TIMESTAMP '{0} {1}'"},
    {"today", "() AS DATE '{0}'"},
    {"current_date", "() AS DATE '{0}'"},
    {"get_current_time", "() AS TIMETZ '{1}+00'"},
    {"current_localtime", "() AS TIME '{1}'"},
    {"age", "(a) AS system.main.age(TIMESTAMP '{0}', a), (a, b) AS system.main.age(a, b)"},
}};

}  // namespace

std::string ClockMacros(const Connection& database, const Clock& clock) {
  if (!clock) return "";
  std::set<std::string> taken;
  for (const auto& row :
       database.Rows("SELECT lower(function_name) FROM duckdb_functions() "
                     "WHERE database_name = current_database() AND schema_name = 'main' "
                     "AND function_type = 'macro'")) {
    taken.insert(row[0]);
  }
  const std::string instant = FormatInstant(*clock);
  std::string sql;
  for (const ClockFunction& function : kClockFunctions) {
    if (taken.contains(std::string(function.name))) continue;
    sql += fmt::format("CREATE TEMP MACRO {}{};", QuoteIdentifier(function.name),
                       fmt::format(fmt::runtime(function.definition), instant.substr(0, 10),
                                   instant.substr(11, 8)));
  }
  return sql;
}

bool ReadsClock(std::string_view sql) {
  if (postgres::ReadsClock(sql)) return true;  // DuckDB has its keywords and age() too.
  const Words words(sql);
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words.MatchesAt(at, {"ago", "("})) return true;
    if (words.MatchesAt(at + 1, {"(", ")"}) &&
        std::ranges::count(kClockFunctions, words.Meaning(at), &ClockFunction::name) > 0) {
      return true;
    }
  }
  return false;
}

bool ReadsRealClock(std::string_view sql) {
  const std::string lower = AsciiLower(sql);
  if (lower.find("system") == std::string::npos) return false;
  const Words words(lower);
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!words.IsName(at) || words.Meaning(at) != "system" || !words.Is(at + 1, {"."})) continue;
    const std::size_t name = words.Is(at + 3, {"."}) ? at + 4 : at + 2;
    for (const ClockFunction& function : kClockFunctions) {
      if (words.Meaning(name) == function.name && words.Is(name + 1, {"("})) return true;
    }
  }
  return false;
}

std::vector<std::string> ViewsAndMacrosWhere(const Connection& database,
                                             bool (*test)(std::string_view sql)) {
  std::vector<std::string> readers;
  for (const auto& row : database.Rows(R"(
      SELECT 'view ' || view_name, sql FROM duckdb_views() WHERE NOT internal AND NOT temporary
      UNION SELECT 'macro ' || function_name, macro_definition FROM duckdb_functions()
      WHERE NOT internal AND database_name = current_database() ORDER BY 1)")) {
    if (test(row[1])) readers.push_back(row[0]);
  }
  return readers;
}

}  // namespace gtest_ctx::db::duckdb
