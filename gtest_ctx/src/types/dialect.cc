#include "types/dialect.h"

#include <algorithm>
#include <string>

#include "sql/snowflake/tokens.h"
#include "sql/sqlite_tokens.h"

namespace gtest_ctx {
namespace {

std::optional<std::vector<sql::Token>> ScanSnowflake(std::string_view text) {
  const sql::snowflake::Tokens tokens(text);
  return tokens.is_complete() ? std::optional(tokens.all()) : std::nullopt;
}

// An engine must make every choice.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"

constexpr Dialect kPostgresDialect = {
    .key = "postgres",
    .name = "PostgreSQL",
    .opens_urls = true,
    .opens_files = false,
    .file_signature = "",
    .file_signature_offset = 0,
    .runs_setup = true,
    .own_keys = "",
    .login_advice = ". Check the user, password and database name in 'url'",
    .bills_statements = false,
    .has_settings = true,
    .has_wire = true,
    .has_dynamic_types = false,
    .folds_names_to_upper_case = false,
    .prepares_with_data = false,
    .offset_is_reserved = true,
    .has_bracketed_branches = true,
    .has_unpivot_into = false,
    .can_add_key_and_comments = true,
    .has_from_first = false,
    .has_fixed_scales = false,
    .scan = sql::Scan,
    .quote_literal = QuoteLiteral,
    .text_contains = "strpos({0}, {1}) > 0",
    .list_contains = "{1} = ANY ({0})",
    .row_as_text = "CAST(ROW({0}.*) AS text)",
    .time_of_column = "{0}",
    .time_of_text = "CAST({0} AS timestamptz)",
    .day_of_time = "to_char({0}, 'YYYY-MM-DD')",
    .day_of_epoch_ms = "to_char(to_timestamp({0} / 1000.0), 'YYYY-MM-DD')",
    .reserved_words = "",
    .order_dependent_functions = "",
    .latest_time = "",
};

constexpr Dialect kSqliteDialect = {
    .key = "sqlite",
    .name = "SQLite",
    .opens_urls = false,
    .opens_files = true,
    .file_signature = "SQLite format 3",
    .file_signature_offset = 0,
    .runs_setup = true,
    .own_keys = "",
    .login_advice = "",
    .bills_statements = false,
    .has_settings = false,
    .has_wire = false,
    .has_dynamic_types = true,
    .folds_names_to_upper_case = false,
    .prepares_with_data = false,
    .offset_is_reserved = false,
    .has_bracketed_branches = false,
    .has_unpivot_into = false,
    .can_add_key_and_comments = false,
    .has_from_first = false,
    .has_fixed_scales = false,
    .scan = sql::ScanSqlite,
    .quote_literal = QuoteLiteral,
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
    .order_dependent_functions = "",
    .latest_time = "9999-12-31T23:59:59.999",
};

constexpr Dialect kDuckDbDialect = {
    .key = "duckdb",
    .name = "DuckDB",
    .opens_urls = false,
    .opens_files = true,
    .file_signature = "DUCK",
    .file_signature_offset = 8,
    .runs_setup = true,
    .own_keys = "",
    .login_advice = "",
    .bills_statements = false,
    .has_settings = false,
    .has_wire = false,
    .has_dynamic_types = false,
    .folds_names_to_upper_case = false,
    .prepares_with_data = true,
    .offset_is_reserved = true,
    .has_bracketed_branches = true,
    .has_unpivot_into = true,
    .can_add_key_and_comments = true,
    .has_from_first = true,
    .has_fixed_scales = true,
    .scan = sql::Scan,
    .quote_literal = QuoteLiteral,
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
    .order_dependent_functions =
        " approx_quantile approx_top_k arbitrary arg_max arg_min argmax argmin first last list "
        "listagg max_by min_by mode reservoir_quantile ",
    .latest_time = "",
};

constexpr Dialect kSnowflakeDialect = {
    .key = "snowflake",
    .name = "Snowflake",
    .opens_urls = true,
    .opens_files = false,
    .file_signature = "",
    .file_signature_offset = 0,
    .runs_setup = false,
    .own_keys = "driver oauth_token private_key private_key_passphrase query_tag token",
    .login_advice = " Check the user and role in 'url', and the key or token",
    .bills_statements = true,
    .has_settings = false,
    .has_wire = false,
    .has_dynamic_types = false,
    .folds_names_to_upper_case = true,
    .prepares_with_data = false,
    .offset_is_reserved = true,
    .has_bracketed_branches = true,
    .has_unpivot_into = false,
    .can_add_key_and_comments = true,
    .has_from_first = false,
    .has_fixed_scales = true,
    .scan = ScanSnowflake,
    .quote_literal = sql::snowflake::Literal,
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
    .order_dependent_functions =
        " approx_percentile approx_top_k arrayagg listagg max_by min_by mode ",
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
  for (const Engine engine : AllEngines()) keys.push_back(DialectOf(engine).key);
  return keys;
}

std::optional<Engine> FindEngine(std::string_view key) {
  const std::vector<std::string_view> keys = EngineKeys();
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) return std::nullopt;
  return static_cast<Engine>(found - keys.begin());
}

std::vector<Engine> AllEngines() {
  std::vector<Engine> engines;
  while (FindDialect(static_cast<Engine>(engines.size())) != nullptr) {
    engines.push_back(static_cast<Engine>(engines.size()));
  }
  return engines;
}

std::string EnginesWith(bool Dialect::*feature) {
  std::string names;
  for (const Engine engine : AllEngines()) {
    if (!(DialectOf(engine).*feature)) continue;
    if (!names.empty()) names += " and ";
    names += DialectOf(engine).name;
  }
  return names;
}

}  // namespace gtest_ctx
