#include "db/duckdb/guard.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <vector>

#include "base/text.h"
#include "db/duckdb/connection.h"
#include "db/script.h"
#include "db/words.h"
#include "sql/duckdb/parse.h"
#include "sql/limits.h"

namespace gtest_ctx::db::duckdb {
namespace {

bool StartsAsQuery(std::string_view lower) {
  static const std::set<std::string_view> kWords = {
      "desc", "describe",  "from",  "pivot",   "pivot_longer", "pivot_wider", "select",
      "show", "summarize", "table", "unpivot", "values",       "with"};
  return lower.starts_with('(') ||
         kWords.contains(lower.substr(0, lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz_")));
}

// Every built-in table function but those known to be harmless, so that a new one is refused.
const std::vector<std::string>& ForbiddenFunctions() {
  static const std::vector<std::string> kNames = [] {
    // A plan holds statistics of every row, which an error can quote before anything has run.
    std::vector<std::string> names = {
        "getenv", "json_serialize_plan", "nextval", "setval", "sleep_ms", "write_log"};
    for (const auto& row : Connection(Instance({}, Instance::Mode::kLocked)).Rows(R"(
        SELECT DISTINCT function_name FROM duckdb_functions()
        WHERE function_type = 'table' AND NOT regexp_matches(function_name, '^(duckdb|pragma)_')
          AND function_name NOT IN ('generate_series', 'icu_calendar_names', 'json_each',
            'json_tree', 'pg_timezone_names', 'query_table', 'range', 'repeat', 'repeat_row',
            'summary', 'unnest') ORDER BY 1)")) {
      names.push_back(row[0]);
    }
    return names;
  }();
  return kNames;
}

// Errs towards yes: it looks inside strings, and assumes that a bracket follows any comment.
bool MayCall(std::string_view lower, std::string_view name) {
  for (std::size_t at = lower.find(name); at != std::string_view::npos;
       at = lower.find(name, at + 1)) {
    const std::string_view rest = lower.substr(at + name.size());
    const auto* const next = std::ranges::find_if(
        rest, [](unsigned char c) { return c > ' ' && c < 0x7f && c != '"' && c != '\''; });
    if (next != rest.end() && (*next == '(' || *next == '-' || *next == '/')) return true;
  }
  return false;
}

std::string TreeOf(std::string_view statement) {
  return AsciiLower(sql::duckdb::SerializeSql(statement));
}

bool HasCall(std::string_view tree, std::string_view name) {
  return tree.find(fmt::format(R"("function_name":"{}")", name)) != std::string_view::npos;
}

// Another release may spell its trees differently, and then finding no call would prove nothing.
bool CanFindCallsInTrees() {
  static const bool kCanFind = HasCall(TreeOf("SELECT nextval('s')"), "nextval") &&
                               HasCall(TreeOf("FROM query('s')"), "query");
  return kCanFind;
}

std::optional<std::string> ForbiddenCall(const std::string& statement, std::string_view lower) {
  std::string tree;
  for (const std::string& name : ForbiddenFunctions()) {
    if (!MayCall(lower, name)) continue;
    if (tree.empty()) tree = TreeOf(statement);
    // A PIVOT that finds its own columns has no tree, so there the text decides.
    const bool is_cleared =
        tree.starts_with(R"({"error":false)") && CanFindCallsInTrees() && !HasCall(tree, name);
    if (!is_cleared) return fmt::format("the function {} may not be called", name);
  }
  return std::nullopt;
}

// Such a statement would otherwise fail only as it ran, and so count as having run.
bool WritesInWithClause(const std::string& statement, std::string_view lower) {
  return (TriesToWrite(statement, Engine::kDuckDb) ||
          lower.find("copy") != std::string_view::npos) &&
         sql::duckdb::SerializeSql(statement).find(R"(_QUERY_NODE",)") != std::string::npos;
}

}  // namespace

Screened Screen(std::string_view sql) {
  if (std::optional<std::string> why = sql::PastLimits(sql)) return {.refusal = std::move(why)};
  if (sql.find('\0') != std::string_view::npos || FindNotUtf8(sql) != std::string_view::npos) {
    return {.refusal = "the statement holds a NUL or is not UTF-8"};
  }
  Script script(sql);
  std::string statement(script.Next().value_or(Script::Piece()).text);
  if (statement.ends_with(';')) statement.pop_back();
  const std::string lower = AsciiLower(statement);
  if (!StartsAsQuery(lower) || WritesInWithClause(statement, lower))
    return {.refusal = "only a SELECT may be run"};
  if (script.Next()) return {.refusal = "only one statement may be run at a time"};
  return {statement, ForbiddenCall(statement, lower)};
}

}  // namespace gtest_ctx::db::duckdb
