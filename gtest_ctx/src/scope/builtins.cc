#include "scope/builtins.h"

#include <vector>

#include "base/text.h"

namespace gtest_ctx::scope {
namespace {

WordSet WordsIn(std::string_view text) {
  const std::vector<std::string> words = Split(text, ' ');
  return {words.begin(), words.end()};
}

}  // namespace

bool IsHarmlessBuiltIn(std::string_view function) {
  static const WordSet kHarmless = WordsIn(
      "age array_to_json array_to_string clock_timestamp col_description concat concat_ws convert "
      "convert_from convert_to current_database current_schema current_schemas current_setting "
      "date date_add date_part date_subtract date_trunc enum_first enum_last enum_range extract "
      "format format_type gen_random_uuid generate_series json_agg json_build_array "
      "json_build_object json_object_agg json_populate_record json_populate_recordset "
      "json_to_record json_to_recordset json_to_tsvector jsonb_agg jsonb_build_array "
      "jsonb_build_object jsonb_object_agg jsonb_populate_record jsonb_populate_recordset "
      "jsonb_to_record jsonb_to_recordset jsonb_to_tsvector length make_timestamptz money now "
      "numeric obj_description overlaps pg_get_constraintdef pg_get_expr pg_get_indexdef "
      "pg_get_viewdef pg_sleep pg_typeof phraseto_tsquery plainto_tsquery quote_literal "
      "quote_nullable random row_to_json statement_timestamp text time timeofday timestamp "
      "timestamptz timetz timezone to_char to_date to_json to_jsonb to_number to_timestamp "
      "to_tsquery to_tsvector transaction_timestamp ts_headline version websearch_to_tsquery");
  return kHarmless.contains(function);
}

bool IgnoresNulls(std::string_view aggregate) {
  static const WordSet kIgnoring = WordsIn(
      "avg bool_and bool_or count every max min stddev stddev_pop stddev_samp sum variance");
  return kIgnoring.contains(aggregate);
}

bool DescribesPostgresSchema(const QualifiedName& table) {
  static const WordSet kDescribing = WordsIn(
      "pg_attrdef pg_attribute pg_constraint pg_description pg_enum pg_index pg_indexes "
      "pg_inherits pg_matviews pg_namespace pg_policies pg_proc pg_tables pg_type pg_views");
  return table.schema == "information_schema" ||
         (table.schema == "pg_catalog" && kDescribing.contains(table.name));
}

bool HoldsStatistics(const QualifiedName& table) {
  static const WordSet kStatistics = WordsIn(
      "pg_stat_all_tables pg_stat_user_tables pg_statistic pg_statistic_ext_data pg_stats "
      "pg_stats_ext pg_stats_ext_exprs");
  return table.schema == "pg_catalog" && kStatistics.contains(table.name);
}

bool IsPostgresSystemColumn(std::string_view column) {
  static const WordSet kColumns = WordsIn("cmax cmin ctid tableoid xmax xmin");
  return kColumns.contains(column);
}

bool DescribesSqliteSchema(const QualifiedName& table) {
  return table.name == "sqlite_master" || table.name == "sqlite_schema";
}

bool IsSqliteSystemColumn(std::string_view column) {
  return column == "_rowid_" || column == "oid" || column == "rowid";
}

bool MayBeSqliteVirtualTable(std::string_view table) {
  return table.starts_with("sqlite_") || table.starts_with("pragma_") || table == "dbstat";
}

const WordSet& SqliteAggregates() {
  static const WordSet kAggregates = WordsIn(
      "avg count group_concat json_group_array json_group_object max min string_agg sum total");
  return kAggregates;
}

const WordSet& SqliteScalarFunctions() {
  static const WordSet kFunctions = WordsIn(
      "abs ceil ceiling char concat concat_ws cume_dist date datetime dense_rank exp first_value "
      "floor format glob hex ifnull iif instr json json_array json_array_length json_extract "
      "json_object json_type json_valid julianday lag last_value lead length like ln log log10 "
      "log2 lower ltrim max min mod nth_value ntile percent_rank pi pow power printf quote random "
      "rank replace round row_number rtrim sign sqrt strftime substr substring time trim trunc "
      "typeof unicode unixepoch upper");
  return kFunctions;
}

}  // namespace gtest_ctx::scope
