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

std::string SqlNameOn(Engine engine, std::string_view identifier) {
  const Dialect& dialect = DialectOf(engine);
  const std::string lower = AsciiLower(identifier);
  const bool is_bare =
      identifier == (dialect.folds_names_to_upper_case ? AsciiUpper(identifier) : lower) &&
      SqlName(lower) == lower &&
      dialect.reserved_words.find(fmt::format(" {} ", lower)) == std::string_view::npos;
  return is_bare ? std::string(identifier) : QuoteIdentifier(identifier);
}

std::string SqlNameOn(Engine engine, const Table& table) {
  return (table.label == table.name ? "" : SqlNameOn(engine, table.schema) + ".") +
         SqlNameOn(engine, table.name);
}

std::string SqlNamesOn(Engine engine, const std::vector<std::string>& identifiers) {
  std::string list;
  for (const std::string& identifier : identifiers) {
    list += (list.empty() ? "" : ", ") + SqlNameOn(engine, identifier);
  }
  return list;
}

}  // namespace gtest_ctx
