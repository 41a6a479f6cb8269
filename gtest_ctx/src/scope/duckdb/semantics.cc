#include "scope/semantics.h"

#include <vector>

#include "base/text.h"
#include "scope/commands.h"
#include "scope/duckdb/bind.h"
#include "sql/tokens.h"

namespace gtest_ctx::scope {
namespace {

// A PRAGMA that shows only the schema, or what is harmless on PostgreSQL too, such as BEGIN.
bool IsHarmlessDuckDbCommand(std::string_view sql) {
  static const WordSet kPragmas = WordsIn(
      "database_list show show_databases show_tables show_tables_expanded table_info version");
  std::vector<sql::Token> tokens = sql::Scan(sql).value_or(std::vector<sql::Token>());
  if (!tokens.empty() && tokens.back().text == ";") tokens.pop_back();
  if (tokens.size() < 2 || AsciiLower(tokens[0].text) != "pragma") {
    return IsHarmlessPostgresCommand(sql);
  }
  const bool has_one_name = tokens.size() == 5 && tokens[2].text == "(" && tokens[4].text == ")";
  return kPragmas.contains(AsciiLower(tokens[1].text)) && (tokens.size() == 2 || has_one_name);
}

std::string_view AdviceOnDuckDbFilter(std::string_view sql) {
  std::string previous;
  for (const sql::Token& token : sql::Scan(sql).value_or(std::vector<sql::Token>())) {
    std::string word = AsciiLower(token.text);
    if (previous == "stats" && word == "(") {
      return "But stats() describes the whole table, whatever the filter: use min() and max().";
    }
    if (word == "qualify") {
      return "QUALIFY comes after the window: filter in WHERE, or PARTITION BY the owner.";
    }
    if (word == "summarize") return "SUMMARIZE can take a query, which has room for the filter.";
    if (word == "tablesample" || (previous == "using" && word == "sample")) {
      return "A sample is drawn before WHERE: filter in a subquery, and sample that.";
    }
    previous = std::move(word);
  }
  return "";
}

// An engine must make every choice.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"

// These are for the tree that duckdb/bind.h makes, in which names are already resolved.
constexpr Semantics kDuckDbSemantics = {
    .read_schema = duckdb::ReadSchema,
    .parse = duckdb::ParseStatement,
    .is_harmless_command = IsHarmlessDuckDbCommand,
    .describes_schema = [](const QualifiedName&) { return false; },
    .may_be_unlisted_table = [](std::string_view) { return false; },
    .is_system_column = [](std::string_view column) { return column == "rowid"; },
    .ignores_name_case = true,
    .may_accept_ambiguous_names = true,
    .names_expressions_by_text = false,
    .any_clause_sees_aliases = false,
    .on_sees_later_tables = false,
    .table_name_is_a_value = false,
    .lists_every_function = false,
    .parser_resolves_names = true,
    .substitutes_aliases = false,
    .numbers_repeated_names = false,
    .has_row_ids = false,
    .has_dynamic_types = false,
    .text_column_converts_integers = false,
    .casts_to_listed_types = true,
    .like_ignores_case = false,
    .lists_share_one_type = true,
    .collate_spreads_outward = false,
    .has_standard_outer_using = true,
    .using_columns_come_first = false,
    .allows_ungrouped_columns = false,
    .wrapped_number_is_position = false,
    .set_order_only_names_columns = true,
    .common_tables_see_each_other = false,
    .resolves_common_tables_at_use = false,
    .advice_on_filter = AdviceOnDuckDbFilter,
};

#pragma GCC diagnostic pop

}  // namespace

const Semantics& DuckDbSemantics() { return kDuckDbSemantics; }

}  // namespace gtest_ctx::scope
