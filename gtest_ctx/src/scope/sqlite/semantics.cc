#include "scope/semantics.h"

#include <any>
#include <array>

#include "scope/sqlite/builtins.h"
#include "scope/sqlite/parse.h"

namespace gtest_ctx::scope {
namespace {

sql::Parsed ParseSqlite(std::string_view sql, const Schema& schema) {
  return sqlite::ParseQuery(sql, std::any_cast<const sqlite::Quirks&>(schema.parser_state));
}

bool DescribesSqliteSchema(const QualifiedName& table) {
  return sqlite::SchemaTables().contains(table.name);
}

bool MayBeSqliteVirtualTable(std::string_view table) {
  return table.starts_with("sqlite_") || table.starts_with("pragma_") ||
         table.starts_with("json_") || table == "dbstat";
}

bool IsSqliteSystemColumn(std::string_view column) {
  return column == "_rowid_" || column == "oid" || column == "rowid";
}

Type TypeOfSqliteCast(std::string_view affinity) {
  if (affinity == "text") return Type::kText;
  return affinity == "integer" ? Type::kInteger : Type::kOpaque;
}

constexpr std::array kSqlitePlannerHints = {"likely", "unlikely"};

// An engine must make every choice.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"

constexpr Semantics kSqliteSemantics = {
    .read_schema = ReadSqliteSchema,
    .parse = ParseSqlite,
    .is_harmless_command = sqlite::IsHarmlessCommand,
    .describes_schema = DescribesSqliteSchema,
    .may_be_unlisted_table = MayBeSqliteVirtualTable,
    .is_system_column = IsSqliteSystemColumn,
    .ignores_name_case = true,
    .may_accept_ambiguous_names = true,
    .names_expressions_by_text = true,
    .any_clause_sees_aliases = true,
    .on_sees_later_tables = true,
    .table_name_is_a_value = false,
    .lists_every_function = false,
    .parser_resolves_names = false,
    .substitutes_aliases = true,
    .numbers_repeated_names = true,
    .has_row_ids = true,
    .has_dynamic_types = true,
    .text_column_converts_integers = true,
    .casts_to_listed_types = false,
    .like_ignores_case = true,
    .lists_share_one_type = false,
    .collate_spreads_outward = true,
    .has_standard_outer_using = true,
    .using_columns_come_first = false,
    .allows_ungrouped_columns = true,
    .wrapped_number_is_position = true,
    .set_order_only_names_columns = true,
    .common_tables_see_each_other = true,
    .resolves_common_tables_at_use = true,
    .planner_hints = kSqlitePlannerHints,
    .unary_plus_keeps_value = true,
    .type_of_cast = TypeOfSqliteCast,
};

#pragma GCC diagnostic pop

}  // namespace

const Semantics& SqliteSemantics() { return kSqliteSemantics; }

}  // namespace gtest_ctx::scope
