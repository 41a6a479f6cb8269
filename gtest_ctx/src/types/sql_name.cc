#include "types/sql_name.h"

#include <fmt/format.h>

#include "base/text.h"
#include "types/dialect.h"

namespace gtest_ctx {
namespace {

// Words that PostgreSQL or SQLite does not take as a bare name.
constexpr std::string_view kReservedWords =
    " add all alter analyse analyze and any array as asc asymmetric authorization autoincrement"
    " between binary both case cast check collate collation column commit concurrently constraint"
    " create cross current_catalog current_date current_role current_schema current_time"
    " current_timestamp current_user default deferrable delete desc distinct do drop else end"
    " escape except exists false fetch for foreign freeze from full grant group having ilike in"
    " index initially inner insert intersect into is isnull join lateral leading left like limit"
    " localtime localtimestamp natural not nothing notnull null offset on only or order outer"
    " overlaps placing primary references returning right select session_user set similar some"
    " symmetric system_user table tablesample then to trailing transaction true union unique update"
    " user using values variadic verbose when where window with ";

// Those that only Snowflake, the one engine that folds to upper case, does not take.
constexpr std::string_view kReservedInUpperCase =
    " ACCOUNT ASOF BY CONNECT CONNECTION CURRENT DATABASE FOLLOWING GSCLUSTER INCREMENT ISSUE"
    " MATCH_CONDITION MINUS OF ORGANIZATION QUALIFY REGEXP REVOKE RLIKE ROW ROWS SAMPLE SCHEMA "
    "START"
    " TRIGGER TRY_CAST VIEW WHENEVER ";

std::string UpperCaseName(std::string_view identifier) {
  const std::string lower = AsciiLower(identifier);
  const bool is_bare =
      identifier == AsciiUpper(identifier) && SqlName(lower) == lower &&
      kReservedInUpperCase.find(fmt::format(" {} ", identifier)) == std::string::npos;
  return is_bare ? std::string(identifier) : QuoteIdentifier(identifier);
}

std::string UpperCaseName(const Table& table) {
  return (table.label == table.name ? "" : UpperCaseName(table.schema) + ".") +
         UpperCaseName(table.name);
}

}  // namespace

std::string SqlName(std::string_view identifier) {
  const bool is_bare =
      !identifier.empty() && (identifier.front() < '0' || identifier.front() > '9') &&
      identifier.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos &&
      kReservedWords.find(fmt::format(" {} ", identifier)) == std::string::npos;
  return is_bare ? std::string(identifier) : QuoteIdentifier(identifier);
}

std::string SqlName(const Table& table) {
  return (table.label == table.name ? "" : SqlName(table.schema) + ".") + SqlName(table.name);
}

NameSpelling SpellingOf(Engine engine) {
  if (DialectOf(engine).folds_names_to_upper_case) return {UpperCaseName, UpperCaseName};
  return {SqlName, SqlName};
}

}  // namespace gtest_ctx
