#include "scope/duckdb/builtins.h"

#include <algorithm>

#include "base/text.h"
#include "scope/builtins.h"

namespace gtest_ctx::scope::duckdb {

// Among those left out, stats() and bitstring_agg() read a column's statistics, and nextval() and
// getvariable() what was stored elsewhere.
bool IsPureFunction(std::string_view name) {
  static const WordSet kScalars = WordsIn(
      "abs acos acosh add age aggregate alias apply array_aggr array_aggregate array_apply "
      "array_cat array_concat array_contains array_cosine_distance array_cosine_similarity "
      "array_cross_product array_distance array_distinct array_dot_product array_extract "
      "array_filter array_grade_up array_has array_has_all array_has_any array_indexof "
      "array_inner_product array_intersect array_length array_negative_dot_product "
      "array_negative_inner_product array_position array_reduce array_resize array_reverse_sort "
      "array_select array_slice array_sort array_to_json array_transform array_unique array_value "
      "array_where array_zip ascii asin asinh atan atan2 atanh bar base64 bin binom bit_count "
      "bit_length bit_position bitstring cardinality cast_to_type cbrt ceil ceiling century "
      "char_length character_length chr concat concat_ws contains cos cosh cot current_database "
      "current_date current_localtime current_localtimestamp current_schema current_schemas "
      "current_setting damerau_levenshtein date_diff date_part date_sub date_trunc datediff "
      "datepart datesub datetrunc day dayname dayofmonth dayofweek dayofyear decade decode "
      "degrees divide editdist3 element_at encode ends_with enum_code enum_first enum_last "
      "enum_range enum_range_boundary epoch epoch_ms epoch_ns epoch_us equi_width_bins era error "
      "even exp factorial filter flatten floor fmod format format_bytes formatreadabledecimalsize "
      "formatreadablesize from_base64 from_binary from_hex from_json from_json_strict gamma gcd "
      "gen_random_uuid generate_series get_bit get_current_time get_current_timestamp grade_up "
      "greatest greatest_common_divisor hamming hash hex hour ilike_escape instr isfinite isinf "
      "isnan isodow isoyear jaccard jaro_similarity jaro_winkler_similarity json_array "
      "json_array_length json_contains json_deep_merge json_exists json_extract json_extract_path "
      "json_extract_path_text json_extract_string json_insert json_keys json_merge_patch "
      "json_merge_patch_diff json_normalize json_object json_pretty json_quote json_remove "
      "json_replace json_set json_strip_nulls json_structure json_transform json_transform_strict "
      "json_type json_valid json_value julian last_day lcase lcm least least_common_multiple left "
      "left_grapheme len length length_grapheme levenshtein lgamma like_escape list_aggr "
      "list_aggregate list_apply list_cat list_concat list_contains list_cosine_distance "
      "list_cosine_similarity list_distance list_distinct list_dot_product list_element "
      "list_extract list_filter list_grade_up list_has list_has_all list_has_any list_indexof "
      "list_inner_product list_intersect list_negative_dot_product list_negative_inner_product "
      "list_pack list_position list_reduce list_resize list_reverse_sort list_select list_slice "
      "list_sort list_transform list_unique list_value list_where list_zip ln log log10 log2 "
      "lower lpad ltrim make_date make_time make_timestamp make_timestamp_ms make_timestamp_ns "
      "make_timestamptz map map_concat map_contains map_entries map_extract map_extract_value "
      "map_from_entries map_keys map_values md5 md5_number microsecond millennium millisecond "
      "minute mismatches mod month monthname multiply nanosecond nextafter nfc_normalize "
      "normalized_interval not_ilike_escape not_like_escape now octet_length ord overlay "
      "parse_dirname parse_dirpath parse_filename parse_formatted_bytes parse_path path_join pi "
      "position pow power prefix printf quarter radians random range reduce regexp_escape "
      "regexp_extract regexp_extract_all regexp_full_match regexp_matches regexp_replace "
      "regexp_split_to_array repeat replace replace_type reverse right right_grapheme round "
      "round_even roundbankers row row_to_json rpad rtrim second set_bit sha1 sha256 sign signbit "
      "sin sinh split sqrt starts_with str_split str_split_regex strftime string_split "
      "string_split_regex string_to_array strip_accents strlen strpos strptime struct_concat "
      "struct_contains struct_extract struct_extract_at struct_has struct_indexof struct_insert "
      "struct_keys struct_pack struct_position struct_update struct_values substr substring "
      "substring_grapheme subtract suffix switch tan tanh time_bucket timezone timezone_hour "
      "timezone_minute to_base to_base64 to_binary to_centuries to_days to_decades to_hex "
      "to_hours to_json to_microseconds to_millennia to_milliseconds to_minutes to_months "
      "to_quarters to_seconds to_timestamp to_weeks to_years today transaction_timestamp "
      "translate trim trunc try_strptime typeof ucase unbin unhex unicode union_extract union_tag "
      "union_value upper url_decode url_encode uuid uuid_extract_timestamp uuid_extract_version "
      "uuidv4 uuidv7 variant_array_length variant_contains variant_exists variant_extract "
      "variant_extract_string variant_keys variant_normalize variant_type variant_typeof version "
      "week weekday weekofyear xor year yearweek");
  static const WordSet kOverRows = WordsIn(
      "any_value approx_count_distinct approx_quantile approx_top_k arbitrary arg_max "
      "arg_max_null arg_max_nulls_last arg_min arg_min_null arg_min_nulls_last argmax argmin "
      "array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count count_if count_star "
      "countif covar_pop covar_samp cume_dist dense_rank entropy favg fill first first_value fsum "
      "group_concat histogram histogram_exact kahan_sum kurtosis kurtosis_pop lag last last_value "
      "lead list listagg lttb mad max max_by mean median min min_by mode nth_value ntile "
      "percent_rank product quantile quantile_cont quantile_disc rank rank_dense regr_avgx "
      "regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy "
      "reservoir_quantile row_number sem skewness stddev stddev_pop stddev_samp string_agg sum "
      "sumkahan var_pop var_samp variance variant_group_object");
  return kScalars.contains(name) || kOverRows.contains(name) || IsSymbol(name);
}

bool IsSymbol(std::string_view function) {
  static const WordSet kSymbols = WordsIn(
      "!__postfix !~~ !~~* % & && * ** + - ->> / // <-> << <=> <@ >> @ @> ^ ^@ | || ~ ~~ ~~* ~~~");
  return kSymbols.contains(function);
}

bool PicksAValue(std::string_view aggregate, std::size_t arguments) {
  static const WordSet kOfOne = WordsIn("any_value arbitrary first last mode");
  static const WordSet kOfTwo = WordsIn("arg_max arg_min argmax argmin max_by min_by");
  return (arguments == 1 && kOfOne.contains(aggregate)) ||
         (arguments == 2 && kOfTwo.contains(aggregate));
}

bool IsCalledImplicitly(std::string_view function) {
  static const WordSet kImplicit = WordsIn(
      "array_extract array_slice count count_star current_localtime current_localtimestamp first "
      "get_current_time get_current_timestamp json_extract list list_filter list_value "
      "map_extract_value row row_number struct_extract struct_extract_at struct_pack union_extract "
      "unlist unnest unpivot_list variant_extract");
  return kImplicit.contains(function) || IsSessionWord(function);
}

bool IsSessionWord(std::string_view word) {
  static const WordSet kWords = WordsIn(
      "current_catalog current_date current_role current_schema current_time current_timestamp "
      "current_user localtime localtimestamp session_user user");
  return kWords.contains(word);
}

std::vector<std::string> ColumnsOfGenerator(std::string_view function) {
  if (function == "unnest" || function == "range" || function == "generate_series") {
    return {std::string(function)};
  }
  if (function != "json_each" && function != "json_tree") return {};
  return Split("key value type atom id parent fullkey path", ' ');
}

bool SummarisesTable(std::string_view function) {
  return function == "pragma_storage_info" || function == "duckdb_table_sample" ||
         function == "histogram" || function == "histogram_values";
}

bool DescribesSchema(std::string_view name) {
  static const WordSet kDescribing = WordsIn(
      "duckdb_columns duckdb_constraints duckdb_databases duckdb_dependencies duckdb_extensions "
      "duckdb_functions duckdb_indexes duckdb_keywords duckdb_schemas duckdb_settings "
      "duckdb_tables duckdb_types duckdb_views pg_attrdef pg_attribute pg_constraint pg_database "
      "pg_description pg_enum pg_index pg_indexes pg_namespace pg_proc pg_settings pg_tables "
      "pg_timezone_names pg_type pg_views pragma_collations pragma_database_list pragma_show "
      "pragma_table_info pragma_version sqlite_master sqlite_schema");
  return kDescribing.contains(name);
}

bool MayBeSystemTable(std::string_view name) {
  return name.starts_with("duckdb_") || name.starts_with("pg_") || name.starts_with("pragma_") ||
         name.starts_with("sqlite_");
}

bool MayBeFile(std::string_view name) {
  static const WordSet kEndings =
      WordsIn("csv db ddb duckdb gz json jsonl ndjson parquet tsv xlsx zst");
  return name.find_first_of("/*?") != std::string_view::npos ||
         (name.find('.') != std::string_view::npos && kEndings.contains(Split(name, '.').back()));
}

const std::map<std::string, Type, std::less<>>& ListedTypes() {
  static const auto kTypes = [] {
    std::map<std::string, Type, std::less<>> types;
    const auto add = [&](Type type, std::string_view names) {
      for (const std::string& name : Split(names, ' ')) types[name] = type;
    };
    add(Type::kInteger,
        "bigint hugeint int int1 int2 int4 int8 integer long smallint tinyint ubigint uhugeint "
        "uinteger usmallint utinyint");
    add(Type::kText, "string text varchar");
    add(Type::kUuid, "uuid");
    add(Type::kBoolean, "bool boolean");
    add(Type::kOpaque, "date float8 interval numeric time timestamp timestamptz");
    return types;
  }();
  return kTypes;
}

std::string NameOfType(std::string_view written) {
  static const std::map<std::string_view, std::string_view> kKeywords = {
      {"BIGINT", "int8"},    {"BOOLEAN", "bool"}, {"DECIMAL", "numeric"},
      {"DOUBLE", "float8"},  {"INTEGER", "int4"}, {"INTERVAL", "interval"},
      {"SMALLINT", "int2"},  {"TIME", "time"},    {"TIMESTAMP", "timestamp"},
      {"VARCHAR", "varchar"}};
  const auto found = kKeywords.find(written);
  if (found != kKeywords.end()) return "pg_catalog." + std::string(found->second);
  return ReplaceAll(AsciiLower(written), ".", "_");
}

}  // namespace gtest_ctx::scope::duckdb
