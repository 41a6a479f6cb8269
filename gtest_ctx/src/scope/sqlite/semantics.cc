#include "scope/semantics.h"

#include "scope/builtins.h"
#include "scope/commands.h"
#include "scope/sqlite/dialect.h"

namespace gtest_ctx::scope {
namespace {

sql::Parsed ParseSqlite(std::string_view sql, const Schema& schema) {
  sql::Parsed parsed = AllowForNewerSyntax(sql::Parse(sql), schema);
  const std::optional<std::string> piece = SqliteDifference(sql);
  if (!piece || parsed.status == sql::Parsed::Status::kRefused) return parsed;
  return {.status = sql::Parsed::Status::kUnsupported,
          .problem = "SQLite and the judge's parser may differ on: " + *piece};
}

bool IsHarmlessSqliteCommand(std::string_view sql) {
  return !SqliteDifference(sql) && (IsSchemaPragma(sql) || IsHarmlessPostgresCommand(sql));
}

// An engine must make every choice.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"

constexpr Semantics kSqliteSemantics = {
    .read_schema = ReadSqliteSchema,
    .parse = ParseSqlite,
    .is_harmless_command = IsHarmlessSqliteCommand,
    .describes_schema = DescribesSqliteSchema,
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

const Semantics& SqliteSemantics() { return kSqliteSemantics; }

}  // namespace gtest_ctx::scope
