// What an engine offers and how it spells things. Code asks this, and never which engine it has.
// What the judge may assume about an engine is in scope/semantics.h.
#ifndef GTEST_CTX_TYPES_DIALECT_H_
#define GTEST_CTX_TYPES_DIALECT_H_

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "gtest_ctx/database.h"

namespace gtest_ctx {

struct Dialect {
  std::string_view key;   // In a suite, and after --engine.
  std::string_view name;  // For people and models.

  bool opens_urls;
  bool opens_files;
  bool runs_setup;
  std::string_view own_keys;  // Those under `database` that only it takes, with spaces between.
  bool has_settings;
  bool has_wire;  // On which we can see what another program sends.
  // A column holds values of any type. Times, booleans and JSON are kept as numbers or text, a
  // parameter does not take its column's type, and a cast turns what is not a number into 0.
  bool has_dynamic_types;
  bool folds_names_to_upper_case;
  bool has_slash_comments;        // With // and backslash escapes, as in sql/snowflake/tokens.h.
  bool has_bracketed_names;       // [name] and `name`.
  bool can_add_key_and_comments;  // To a table that exists.
  bool has_from_first;            // A query may start with FROM or PIVOT.
  // A number is rounded to the scale of its type, which a parameter takes from its column and which
  // plain `numeric` has too.
  bool has_fixed_scales;

  // SQL, as formats for fmt.
  std::string_view text_contains;    // Whether the text {0} holds {1}.
  std::string_view list_contains;    // Whether the list {0} holds {1}.
  std::string_view row_as_text;      // Of the table {0}. Empty when there is no way.
  std::string_view time_of_column;   // A time that compares with time_of_text.
  std::string_view time_of_text;     // From ISO 8601.
  std::string_view day_of_time;      // As YYYY-MM-DD, from time_of_column.
  std::string_view day_of_epoch_ms;  // Likewise, from milliseconds since 1970.

  std::string_view reserved_words;  // Beyond those in sql_name.cc, each between spaces.
  std::string_view latest_time;     // That time_of_text reads. Empty when there is no such limit.
};

const Dialect& DialectOf(Engine engine);

std::vector<std::string_view> EngineKeys();
std::optional<Engine> FindEngine(std::string_view key);

// Whose database the file is, by its first bytes. Nothing for any other file.
std::optional<Engine> EngineOfFile(const std::filesystem::path& file);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_DIALECT_H_
