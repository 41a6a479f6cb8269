#include "types/dialect.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <fstream>
#include <string>
#include <system_error>

namespace gtest_ctx {
namespace {

// An engine must make every choice.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"

constexpr Dialect kPostgresDialect = {
    .key = "postgres",
    .name = "PostgreSQL",
    .opens_urls = true,
    .opens_files = false,
    .runs_setup = true,
    .own_keys = "",
    .has_settings = true,
    .has_wire = true,
    .has_dynamic_types = false,
    .folds_names_to_upper_case = false,
    .has_slash_comments = false,
    .has_bracketed_names = false,
    .can_add_key_and_comments = true,
    .has_from_first = false,
    .has_fixed_scales = false,
    .text_contains = "strpos({0}, {1}) > 0",
    .list_contains = "{1} = ANY ({0})",
    .row_as_text = "CAST(ROW({0}.*) AS text)",
    .time_of_column = "{0}",
    .time_of_text = "CAST({0} AS timestamptz)",
    .day_of_time = "to_char({0}, 'YYYY-MM-DD')",
    .day_of_epoch_ms = "to_char(to_timestamp({0} / 1000.0), 'YYYY-MM-DD')",
    .reserved_words = "",
    .latest_time = "",
};

constexpr Dialect kSqliteDialect = {
    .key = "sqlite",
    .name = "SQLite",
    .opens_urls = false,
    .opens_files = true,
    .runs_setup = true,
    .own_keys = "",
    .has_settings = false,
    .has_wire = false,
    .has_dynamic_types = true,
    .folds_names_to_upper_case = false,
    .has_slash_comments = false,
    .has_bracketed_names = true,
    .can_add_key_and_comments = false,
    .has_from_first = false,
    .has_fixed_scales = false,
    .text_contains = "instr({0}, {1}) > 0",
    .list_contains = "{1} IN (SELECT CAST(value AS text) FROM json_each({0}))",
    .row_as_text = "",
    // A time is kept as text in several layouts, as a Julian day or as Unix seconds.
    .time_of_column =
        "CASE typeof({0}) WHEN 'integer' THEN julianday({0}, 'unixepoch') ELSE julianday({0}) END",
    .time_of_text = "julianday({0})",
    .day_of_time = "date({0})",
    .day_of_epoch_ms = "date({0} / 1000.0, 'unixepoch')",
    .reserved_words = "",
    .latest_time = "9999-12-31T23:59:59.999",
};

constexpr Dialect kDuckDbDialect = {
    .key = "duckdb",
    .name = "DuckDB",
    .opens_urls = false,
    .opens_files = true,
    .runs_setup = true,
    .own_keys = "",
    .has_settings = false,
    .has_wire = false,
    .has_dynamic_types = false,
    .folds_names_to_upper_case = false,
    .has_slash_comments = false,
    .has_bracketed_names = false,
    .can_add_key_and_comments = true,
    .has_from_first = true,
    .has_fixed_scales = true,
    .text_contains = "strpos({0}, {1}) > 0",
    .list_contains = "list_contains(CAST({0} AS text[]), {1})",
    .row_as_text = "",
    .time_of_column = "{0}",
    .time_of_text = "CAST({0} AS timestamptz)",
    .day_of_time = "strftime({0}, '%Y-%m-%d')",
    .day_of_epoch_ms = "strftime(epoch_ms(CAST({0} AS bigint)), '%Y-%m-%d')",
    .reserved_words =
        " anti asof at by columns describe generated glob lambda map pivot pivot_longer pivot_wider"
        " positional qualify semi show struct summarize try_cast tuple unpack unpivot ",
    .latest_time = "",
};

constexpr Dialect kSnowflakeDialect = {
    .key = "snowflake",
    .name = "Snowflake",
    .opens_urls = true,
    .opens_files = false,
    .runs_setup = false,
    .own_keys = "driver oauth_token private_key private_key_passphrase query_tag token",
    .has_settings = false,
    .has_wire = false,
    .has_dynamic_types = false,
    .folds_names_to_upper_case = true,
    .has_slash_comments = true,
    .has_bracketed_names = false,
    .can_add_key_and_comments = true,
    .has_from_first = false,
    .has_fixed_scales = true,
    .text_contains = "CONTAINS({0}, {1})",
    .list_contains = "ARRAY_CONTAINS(TO_VARIANT({1}), {0})",
    .row_as_text = "",
    .time_of_column = "{0}",
    .time_of_text = "CAST({0} AS TIMESTAMP_TZ)",
    .day_of_time = "TO_CHAR(CAST({0} AS TIMESTAMP_LTZ), 'YYYY-MM-DD')",
    .day_of_epoch_ms = "TO_CHAR(TO_TIMESTAMP({0}, 3), 'YYYY-MM-DD')",
    .reserved_words =
        " account asof by connect connection current database following gscluster increment issue "
        "match_condition minus of organization qualify regexp revoke rlike row rows sample schema "
        "start trigger try_cast view whenever ",
    .latest_time = "9999-12-31T23:59:59.999",
};

#pragma GCC diagnostic pop

// Null past the last engine.
const Dialect* FindDialect(Engine engine) {
  switch (engine) {
    case Engine::kPostgres:
      return &kPostgresDialect;
    case Engine::kSqlite:
      return &kSqliteDialect;
    case Engine::kDuckDb:
      return &kDuckDbDialect;
    case Engine::kSnowflake:
      return &kSnowflakeDialect;
  }
  return nullptr;
}

}  // namespace

const Dialect& DialectOf(Engine engine) { return *FindDialect(engine); }

std::vector<std::string_view> EngineKeys() {
  std::vector<std::string_view> keys;
  while (const Dialect* next = FindDialect(static_cast<Engine>(keys.size()))) {
    keys.push_back(next->key);
  }
  return keys;
}

std::optional<Engine> FindEngine(std::string_view key) {
  const std::vector<std::string_view> keys = EngineKeys();
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) return std::nullopt;
  return static_cast<Engine>(found - keys.begin());
}

std::optional<Engine> EngineOfFile(const std::filesystem::path& file) {
  struct Signature {
    Engine engine;
    std::size_t offset;
    std::string_view text;
  };
  constexpr std::array<Signature, 2> kSignatures = {
      {{Engine::kSqlite, 0, "SQLite format 3"}, {Engine::kDuckDb, 8, "DUCK"}}};
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
  std::string start(32, ' ');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.find('\0') == std::string::npos) return std::nullopt;  // Text, whatever it says.
  for (const auto& [engine, offset, text] : kSignatures) {
    if (start.compare(offset, text.size(), text) == 0) return engine;
  }
  return std::nullopt;
}

}  // namespace gtest_ctx
