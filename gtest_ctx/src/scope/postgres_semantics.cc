#include "scope/builtins.h"
#include "scope/commands.h"
#include "scope/semantics.h"

namespace gtest_ctx::scope {
namespace {

sql::Parsed ParsePostgres(std::string_view sql, const Schema& schema) {
  return AllowForNewerSyntax(sql::Parse(sql), schema);
}

// An engine must make every choice.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"

constexpr Semantics kPostgresSemantics = {
    .read_schema = ReadPostgresSchema,
    .parse = ParsePostgres,
    .is_harmless_command = IsHarmlessPostgresCommand,
    .describes_schema = DescribesPostgresSchema,
    .may_be_unlisted_table = [](std::string_view) { return false; },
    .is_system_column = IsPostgresSystemColumn,
    .ignores_name_case = false,
    .may_accept_ambiguous_names = false,
    .names_expressions_by_text = false,
    .any_clause_sees_aliases = false,
    .on_sees_later_tables = false,
    .table_name_is_a_value = true,
    .lists_every_function = true,
    .parser_resolves_names = false,
    .substitutes_aliases = false,
    .numbers_repeated_names = false,
    .has_row_ids = false,
    .has_dynamic_types = false,
    .text_column_converts_integers = false,
    .casts_to_listed_types = true,
    .like_ignores_case = false,
    .lists_share_one_type = false,
    .collate_spreads_outward = false,
    .has_standard_outer_using = true,
    .using_columns_come_first = true,
    .allows_ungrouped_columns = false,
    .wrapped_number_is_position = false,
    .set_order_only_names_columns = false,
    .common_tables_see_each_other = false,
    .resolves_common_tables_at_use = false,
};

#pragma GCC diagnostic pop

}  // namespace

const Semantics& PostgresSemantics() { return kPostgresSemantics; }

}  // namespace gtest_ctx::scope
