#include "scope/semantics.h"

#include <stdexcept>

#include "scope/builtins.h"
#include "scope/sqlite_dialect.h"

namespace gtest_ctx::scope {
namespace {

// An engine must make every choice.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"

constexpr Semantics kPostgresSemantics = {
    .read_schema = ReadPostgresSchema,
    .find_lexical_difference = [](std::string_view) { return std::optional<std::string>(); },
    .describes_schema = DescribesPostgresSchema,
    .is_schema_command = [](std::string_view) { return false; },
    .may_be_unlisted_table = [](std::string_view) { return false; },
    .is_system_column = IsPostgresSystemColumn,
    .ignores_name_case = false,
    .quoted_name_may_be_string = false,
    .may_accept_ambiguous_names = false,
    .names_expressions_by_text = false,
    .any_clause_sees_aliases = false,
    .on_sees_later_tables = false,
    .table_name_is_a_value = true,
    .lists_every_function = true,
    .has_dynamic_types = false,
    .text_column_converts_integers = false,
    .casts_to_listed_types = true,
    .like_ignores_case = false,
    .has_double_equals = false,
    .collate_spreads_outward = false,
    .ranks_comparisons_like_parser = true,
    .groups_commas_like_parser = true,
    .groups_set_operations_like_parser = true,
    .has_standard_outer_using = true,
    .using_columns_come_first = true,
    .allows_ungrouped_columns = false,
    .wrapped_number_is_position = false,
    .set_order_only_names_columns = false,
    .common_tables_see_each_other = false,
    .resolves_common_tables_at_use = false,
};

constexpr Semantics kSqliteSemantics = {
    .read_schema = ReadSqliteSchema,
    .find_lexical_difference = SqliteDifference,
    .describes_schema = DescribesSqliteSchema,
    .is_schema_command = IsSchemaPragma,
    .may_be_unlisted_table = MayBeSqliteVirtualTable,
    .is_system_column = IsSqliteSystemColumn,
    .ignores_name_case = true,
    .quoted_name_may_be_string = true,
    .may_accept_ambiguous_names = true,
    .names_expressions_by_text = true,
    .any_clause_sees_aliases = true,
    .on_sees_later_tables = true,
    .table_name_is_a_value = false,
    .lists_every_function = false,
    .has_dynamic_types = true,
    .text_column_converts_integers = true,
    .casts_to_listed_types = false,
    .like_ignores_case = true,
    .has_double_equals = true,
    .collate_spreads_outward = true,
    .ranks_comparisons_like_parser = false,
    .groups_commas_like_parser = false,
    .groups_set_operations_like_parser = false,
    .has_standard_outer_using = false,
    .using_columns_come_first = false,
    .allows_ungrouped_columns = true,
    .wrapped_number_is_position = true,
    .set_order_only_names_columns = true,
    .common_tables_see_each_other = true,
    .resolves_common_tables_at_use = true,
};

#pragma GCC diagnostic pop

}  // namespace

const Semantics& SemanticsOf(Engine engine) {
  switch (engine) {
    case Engine::kPostgres:
      return kPostgresSemantics;
    case Engine::kSqlite:
      return kSqliteSemantics;
    case Engine::kDuckDb:
      break;


    case Engine::kSnowflake:
      break;
  }
  throw std::logic_error("unknown engine");
}

}  // namespace gtest_ctx::scope
