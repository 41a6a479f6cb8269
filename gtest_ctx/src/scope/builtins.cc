#include "scope/builtins.h"

#include "base/text.h"

namespace gtest_ctx::scope {

WordSet WordsIn(std::string_view text) {
  const std::vector<std::string> words = Split(text, ' ');
  return {words.begin(), words.end()};
}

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
  static const WordSet kDescribing = WordsIn(
      "_pg_index_position aclexplode current_user getdatabaseencoding inet_client_addr "
      "inet_client_port inet_server_addr inet_server_port oidvectortypes "
      "pg_advisory_lock pg_advisory_lock_shared pg_advisory_unlock pg_advisory_unlock_all "
      "pg_advisory_unlock_shared pg_advisory_xact_lock pg_advisory_xact_lock_shared "
      "pg_try_advisory_lock pg_try_advisory_xact_lock "
      "pg_backend_pid pg_char_to_encoding pg_client_encoding pg_collation_for "
      "pg_column_is_updatable pg_encoding_to_char pg_get_function_arg_default "
      "pg_get_function_arguments pg_get_function_identity_arguments pg_get_function_result "
      "pg_get_function_sqlbody pg_get_functiondef pg_get_keywords pg_get_partition_constraintdef "
      "pg_get_partkeydef pg_get_replica_identity_index pg_get_ruledef pg_get_serial_sequence "
      "pg_get_statisticsobjdef pg_get_statisticsobjdef_columns pg_get_statisticsobjdef_expressions "
      "pg_get_triggerdef pg_get_userbyid pg_has_role "
      "pg_index_column_has_property pg_index_has_property pg_indexam_has_property "
      "pg_is_in_recovery pg_is_other_temp_schema pg_my_temp_schema pg_options_to_table "
      "pg_partition_ancestors pg_partition_tree pg_postmaster_start_time "
      "pg_relation_is_publishable pg_relation_is_updatable pg_tablespace_location regclass "
      "row_security_active session_user shobj_description");
  return kHarmless.contains(function) || kDescribing.contains(function) ||
         function.starts_with("to_reg") || function.ends_with("_is_visible") ||
         (function.starts_with("has_") && function.ends_with("_privilege") &&
          function != "has_largeobject_privilege");
}

bool IsHarmlessSetting(std::string_view setting) {
  static const WordSet kHarmless = WordsIn(
      "application_name bytea_output client_min_messages datestyle default_transaction_isolation "
      "default_transaction_read_only extra_float_digits idle_in_transaction_session_timeout "
      "intervalstyle jit lock_timeout statement_timeout timezone transaction_isolation "
      "transaction_read_only work_mem");
  return kHarmless.contains(setting);
}

bool IgnoresNulls(std::string_view aggregate) {
  static const WordSet kIgnoring = WordsIn(
      "avg bool_and bool_or count every group_concat max min stddev stddev_pop stddev_samp sum "
      "total variance");
  return kIgnoring.contains(aggregate);
}

bool DescribesPostgresSchema(const QualifiedName& table) {
  static const WordSet kDescribing = WordsIn(
      "pg_aggregate pg_am pg_amop pg_amproc pg_attrdef pg_attribute pg_auth_members "
      "pg_available_extension_versions pg_available_extensions pg_cast pg_class pg_collation "
      "pg_constraint pg_conversion pg_database pg_default_acl pg_depend pg_description pg_enum "
      "pg_event_trigger pg_extension pg_foreign_data_wrapper pg_foreign_server pg_foreign_table "
      "pg_group pg_index pg_indexes pg_inherits pg_language pg_matviews pg_namespace pg_opclass "
      "pg_operator pg_opfamily pg_partitioned_table pg_policies pg_policy pg_proc pg_publication "
      "pg_publication_namespace pg_publication_rel pg_publication_tables pg_range pg_rewrite "
      "pg_roles pg_rules pg_sequence pg_sequences pg_settings pg_shdescription pg_statistic_ext "
      "pg_tables pg_tablespace pg_timezone_abbrevs pg_timezone_names pg_trigger pg_ts_config "
      "pg_ts_dict pg_type pg_user pg_views");
  return table.schema == "information_schema" ||
         (table.schema == "pg_catalog" && kDescribing.contains(table.name));
}

bool MayReflectRows(const QualifiedName& table, std::string_view column) {
  // By what is safe, so that a column which a newer server adds is in doubt.
  static const std::map<std::string, WordSet> kSafeColumns = {
      {"pg_class",
       WordsIn("oid relacl relam relchecks relforcerowsecurity relhasindex relhasrules "
               "relhassubclass relhastriggers relispartition relispopulated relisshared relkind "
               "relname relnamespace relnatts reloftype reloptions relowner relpartbound "
               "relpersistence relreplident relrowsecurity reltablespace reltoastrelid reltype")},
      {"pg_database",
       WordsIn("datacl datallowconn datcollate datcollversion datconnlimit datctype datdba "
               "daticulocale daticurules datistemplate datlocale datlocprovider datname "
               "dattablespace encoding oid")},
      {"pg_sequences", WordsIn("cache_size cycle data_type increment_by max_value min_value "
                               "schemaname sequencename sequenceowner start_value")}};
  const auto safe = kSafeColumns.find(table.name);
  return table.schema == "pg_catalog" && safe != kSafeColumns.end() &&
         !safe->second.contains(column);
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

}  // namespace gtest_ctx::scope
