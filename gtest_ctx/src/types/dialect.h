// What an engine offers and how it spells things. Code asks this, and never which engine it has.
// What the judge may assume about an engine is in scope/semantics.h.
#ifndef GTEST_CTX_TYPES_DIALECT_H_
#define GTEST_CTX_TYPES_DIALECT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/database.h"
#include "sql/tokens.h"

namespace gtest_ctx {

struct Dialect {
  std::string_view key;   // In a suite, and after --engine.
  std::string_view name;  // For people and models.

  bool opens_urls;
  bool opens_files;
  // What each of its files has, and at which byte.
  std::string_view file_signature;
  std::size_t file_signature_offset;
  bool runs_setup;
  std::string_view own_keys;      // Those under `database` that only it takes, with spaces between.
  std::string_view login_advice;  // Follows the server's words when it refuses a login.
  bool bills_statements;
  bool has_settings;
  bool has_wire;  // On which we can see what another program sends.
  // A column holds values of any type. Times, booleans and JSON are kept as numbers or text, a
  // parameter does not take its column's type, and a cast turns what is not a number into 0.
  bool has_dynamic_types;
  bool folds_names_to_upper_case;
  // It reads data as it prepares a statement, so even the error of an invalid one may show some.
  bool prepares_with_data;
  bool offset_is_reserved;        // As FETCH is. If not, either may be the name of a column.
  bool has_bracketed_branches;    // (SELECT ... ORDER BY ...) is a query.
  bool has_unpivot_into;          // UNPIVOT ... INTO NAME n VALUE v, which writes nothing.
  bool can_add_key_and_comments;  // To a table that exists.
  bool has_from_first;            // A query may start with FROM or PIVOT.
  // A number is rounded to the scale of its type, which a parameter takes from its column and which
  // plain `numeric` has too.
  bool has_fixed_scales;

  std::optional<std::vector<sql::Token>> (*scan)(std::string_view sql);  // As sql::Scan.
  std::string (*quote_literal)(std::string_view text);

  // SQL, as formats for fmt.
  std::string_view text_contains;    // Whether the text {0} holds {1}.
  std::string_view list_contains;    // Whether the list {0} holds {1}.
  std::string_view row_as_text;      // Of the table {0}. Empty when there is no way.
  std::string_view time_of_column;   // A time that compares with time_of_text.
  std::string_view time_of_text;     // From ISO 8601.
  std::string_view day_of_time;      // As YYYY-MM-DD, from time_of_column.
  std::string_view day_of_epoch_ms;  // Likewise, from milliseconds since 1970.

  std::string_view reserved_words;  // Beyond those in sql_name.cc, each between spaces.
  // Those whose value follows the order in which rows are read, beyond the ones in audit/traits.cc.
  std::string_view order_dependent_functions;  // Each between spaces.
  std::string_view latest_time;  // That time_of_text reads. Empty when there is no such limit.
};

const Dialect& DialectOf(Engine engine);

std::vector<std::string_view> EngineKeys();
std::optional<Engine> FindEngine(std::string_view key);

std::vector<Engine> AllEngines();
// The names of those that have the feature, as in "SQLite and DuckDB".
std::string EnginesWith(bool Dialect::*feature);

// A statement's tokens, by the scanner that is nearest to its engine's.
inline std::optional<std::vector<sql::Token>> ScanFor(Engine engine, std::string_view text) {
  return DialectOf(engine).scan(text);
}

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_DIALECT_H_
