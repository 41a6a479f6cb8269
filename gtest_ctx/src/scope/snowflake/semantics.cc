#include "scope/semantics.h"

#include "scope/snowflake/dialect.h"

namespace gtest_ctx::scope {
namespace {

// An engine must make every choice.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"

constexpr Semantics kSnowflakeSemantics = {
    .read_schema = snowflake::ReadSchema,
    .parse = snowflake::Parse,
    .is_harmless_command = [](std::string_view) { return false; },  // SHOW TABLES counts rows.
    .describes_schema = [](const QualifiedName& it) { return it.schema == "information_schema"; },
    .may_be_unlisted_table = [](std::string_view) { return true; },
    .is_system_column = [](std::string_view it) { return it.starts_with("metadata$"); },
    .ignores_name_case = true,  // Its parser refuses names that differ only in that.
    .may_accept_ambiguous_names = true,
    .names_expressions_by_text = true,
    .any_clause_sees_aliases = true,
    .on_sees_later_tables = true,
    .table_name_is_a_value = false,
    .lists_every_function = false,
    .parser_resolves_names = false,
    .substitutes_aliases = false,
    .numbers_repeated_names = false,
    .has_row_ids = false,
    .has_dynamic_types = false,
    .text_column_converts_integers = false,  // It converts the text, so '01' = 1.
    .casts_to_listed_types = false,
    .like_ignores_case = false,
    .lists_share_one_type = true,
    .collate_spreads_outward = true,
    .has_standard_outer_using = false,
    .using_columns_come_first = true,
    .allows_ungrouped_columns = false,
    .wrapped_number_is_position = true,
    .set_order_only_names_columns = false,
    .common_tables_see_each_other = false,
    .resolves_common_tables_at_use = true,
};

#pragma GCC diagnostic pop

}  // namespace

const Semantics& SnowflakeSemantics() { return kSnowflakeSemantics; }

}  // namespace gtest_ctx::scope
