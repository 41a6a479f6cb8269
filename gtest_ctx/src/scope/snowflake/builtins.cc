// Snowflake's functions that read nothing but their arguments. A call of any other is in doubt.
#include "scope/builtins.h"

#include <limits>

#include "scope/snowflake/dialect.h"

namespace gtest_ctx::scope::snowflake {

void AddBuiltInFunctions(Schema& schema) {
  const auto add = [&](const std::string& place, std::string_view names, bool is_aggregate) {
    for (const std::string& name : WordsIn(names)) {
      schema.functions[{place, name}] = {
          {.kind = Function::Kind::kPure,
           .is_built_in = true,
           .is_aggregate = is_aggregate,
           .max_arguments = std::numeric_limits<std::size_t>::max()}};
    }
  };
  const std::string& own = schema.search_path.front();
  add(own,
      "any_value approx_count_distinct approx_percentile array_agg array_unique_agg avg "
      "booland_agg boolor_agg corr count count_if covar_pop covar_samp listagg max max_by median "
      "min min_by mode object_agg percentile_cont percentile_disc stddev stddev_pop stddev_samp "
      "sum var_pop var_samp variance",
      /*is_aggregate=*/true);
  add(own,
      "cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank "
      "ratio_to_report row_number "
      "abs cbrt ceil div0 div0null exp floor ln log mod pow power round sign sqrt square trunc "
      "truncate width_bucket "
      "decode equal_null iff ifnull nullifzero nvl nvl2 zeroifnull "
      "ascii charindex chr concat concat_ws contains editdistance endswith initcap left len length "
      "lower lpad ltrim md5 regexp_count regexp_instr regexp_like regexp_replace regexp_substr "
      "repeat replace reverse right rpad rtrim sha2 split split_part startswith substr substring "
      "translate upper "
      "add_months convert_timezone date date_from_parts date_part date_trunc dateadd datediff day "
      "dayname dayofmonth dayofweek dayofweekiso dayofyear getdate hour last_day minute month "
      "monthname months_between quarter second sysdate time_slice timeadd timediff "
      "timestamp_from_parts timestampadd timestampdiff week weekiso weekofyear year "
      "to_boolean to_char to_date to_decimal to_double to_number to_numeric to_time to_timestamp "
      "to_timestamp_ltz to_timestamp_ntz to_timestamp_tz to_varchar to_variant try_to_boolean "
      "try_to_date try_to_decimal try_to_double try_to_number try_to_timestamp "
      "array_construct array_contains array_size array_to_string get get_path "
      "json_extract_path_text object_construct parse_json to_json try_parse_json typeof",
      /*is_aggregate=*/false);
  // The parser's names for syntax that both have.
  add("pg_catalog", "btrim extract like_escape position substring", /*is_aggregate=*/false);
}

bool TakesDatePart(std::string_view function) {
  static const WordSet kFunctions =
      WordsIn("date_part date_trunc dateadd datediff timeadd timediff timestampadd timestampdiff");
  return kFunctions.contains(function);
}

bool IsDatePart(std::string_view word) {
  static const WordSet kParts = WordsIn(
      "day days dayofweek dayofyear dow epoch_second hour hours millisecond minute minutes month "
      "months quarter quarters second seconds week weeks year years");
  return kParts.contains(word);
}

}  // namespace gtest_ctx::scope::snowflake
