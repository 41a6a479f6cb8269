// Where engines give the same parse tree different meanings. A wrong entry can make a false proof,
// so there are no defaults but those that prove less.
#ifndef GTEST_CTX_SCOPE_SEMANTICS_H_
#define GTEST_CTX_SCOPE_SEMANTICS_H_

#include <span>
#include <string>
#include <string_view>

#include "scope/schema.h"

namespace gtest_ctx::scope {

struct Semantics {
  Schema (*read_schema)(const Database& database, const std::string& subject);
  // The engine's parser. A query becomes a tree in libpg_query's form (see syntax.h) that means
  // what the engine makes of the text, with each "location" a byte offset in `sql`, and with $1 as
  // a ParamRef. kRefused and kUnreadable are `rejected`, and kUnsupported is `cannot_tell`.
  // Thread-safe, and safe on any text.
  sql::Parsed (*parse)(std::string_view sql, const Schema& schema);
  // Whether text that is no query shows no more than the schema, and changes nothing that matters.
  bool (*is_harmless_command)(std::string_view sql);
  // Whether a system table describes the schema, and says nothing about rows.
  bool (*describes_schema)(const QualifiedName& table);
  // Whether a table may exist although the catalogue does not list it.
  bool (*may_be_unlisted_table)(std::string_view table);
  bool (*is_system_column)(std::string_view column);

  // Names.
  bool ignores_name_case;  // Even in quotes.
  bool may_accept_ambiguous_names;
  bool names_expressions_by_text;  // Which no unquoted name can match.
  bool any_clause_sees_aliases;    // Those of the select list.
  bool on_sees_later_tables;
  bool table_name_is_a_value;  // Its whole row.
  bool lists_every_function;   // So a call to any other is an error.
  // `parse` needs each name's table. So a bare `where` rule is left to PostgreSQL's parser.
  bool parser_resolves_names;
  // An alias stands for its expression, but not within the select list. Without this, any use of
  // one that `any_clause_sees_aliases` allows is in doubt.
  bool substitutes_aliases;
  bool numbers_repeated_names;  // A subquery's second "id" is "id:1".
  bool has_row_ids;             // Which is what its system columns are.

  // Values.
  bool has_dynamic_types;              // A column of integers can hold 2.5, and 1 may equal 1.0.
  bool text_column_converts_integers;  // So `name = 1` means `name = '1'`.
  bool casts_to_listed_types;          // Otherwise a cast may change any value.
  bool like_ignores_case;
  bool lists_share_one_type;     // So in `name IN ('1', id)`, name is read as a number throughout.
  bool collate_spreads_outward;  // To the whole expression that it is in.

  // Queries.
  bool has_standard_outer_using;       // USING in a RIGHT or FULL JOIN.
  bool using_columns_come_first;       // Otherwise they stay in place.
  bool allows_ungrouped_columns;       // Filled from any one row of the group.
  bool wrapped_number_is_position;     // As in ORDER BY +2, or 2 COLLATE nocase.
  bool set_order_only_names_columns;   // ORDER BY after UNION reads nothing more.
  bool common_tables_see_each_other;   // Even without RECURSIVE.
  bool resolves_common_tables_at_use;  // Their outer columns, that is.

  // Rules that an engine need not have.
  std::span<const char* const> planner_hints = {};  // Functions that return their one argument.
  bool unary_plus_keeps_value = false;
  // Without `casts_to_listed_types`: kText or kInteger for a cast that gives one, or else kOpaque.
  Type (*type_of_cast)(std::string_view name) = nullptr;
  // A sentence for a statement in which a filter may stand in the wrong place, or "".
  std::string_view (*advice_on_filter)(std::string_view sql) = nullptr;
};

const Semantics& SemanticsOf(Engine engine);

// Each is defined beside the rest of its engine's code.
const Semantics& PostgresSemantics();
const Semantics& SqliteSemantics();
const Semantics& DuckDbSemantics();
const Semantics& SnowflakeSemantics();

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_SEMANTICS_H_
