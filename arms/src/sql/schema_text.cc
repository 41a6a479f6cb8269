#include "arms/src/sql/schema_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::arms {
namespace {

// Words that PostgreSQL or SQLite does not take as a bare name.
constexpr std::string_view kReservedWords =
    " add all alter analyse analyze and any array as asc asymmetric authorization autoincrement"
    " between binary both case cast check collate collation column commit concurrently constraint"
    " create cross current_catalog current_date current_role current_schema current_time"
    " current_timestamp current_user default deferrable delete desc distinct do drop else end"
    " escape except exists false fetch for foreign freeze from full grant group having ilike in"
    " index initially inner insert intersect into is isnull join lateral leading left like limit"
    " localtime localtimestamp natural not nothing notnull null offset on only or order outer"
    " overlaps placing primary references returning right select session_user set similar some"
    " symmetric system_user table tablesample then to trailing transaction true union unique update"
    " user using values variadic verbose when where window with ";

std::string SqlNames(const std::vector<std::string>& identifiers) {
  std::vector<std::string> names;
  for (const std::string& identifier : identifiers) names.push_back(SqlName(identifier));
  return fmt::format("{}", fmt::join(names, ", "));
}

// Kept to one line, so that no part of it reads as SQL.
std::string TrailingComment(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return Trim(text).empty() ? "" : fmt::format(" -- {}", Trim(text));
}

std::string ColumnNote(const Column& column) {
  std::vector<std::string> labels;
  for (const std::string& label : column.enum_labels) labels.push_back(QuoteLiteral(label));
  if (labels.empty()) return column.comment;
  return fmt::format("{}{}one of {}", column.comment, column.comment.empty() ? "" : "; ",
                     fmt::join(labels, ", "));
}

struct Definition {
  std::string sql;
  std::string note = {};
};

std::vector<Definition> Definitions(const Table& table, const Catalogue& catalogue) {
  std::vector<Definition> lines;
  for (const Column& column : table.columns) {
    lines.push_back({fmt::format("{}{}{}{}", SqlName(column.name), column.type.empty() ? "" : " ",
                                 column.type, column.nullable ? "" : " NOT NULL"),
                     ColumnNote(column)});
  }
  if (!table.primary_key.empty()) {
    lines.push_back({fmt::format("PRIMARY KEY ({})", SqlNames(table.primary_key))});
  }
  for (const std::vector<std::string>& key : table.unique_keys) {
    lines.push_back({fmt::format("UNIQUE ({})", SqlNames(key))});
  }
  for (const ForeignKey& key : table.foreign_keys) {
    const Table* target = catalogue.Find(key.target);
    if (target == nullptr) continue;
    lines.push_back({fmt::format("FOREIGN KEY ({}) REFERENCES {} ({})", SqlNames(key.columns),
                                 SqlName(*target), SqlNames(key.target_columns))});
  }
  return lines;
}

bool IsView(const Table& table) {
  return table.kind == Table::Kind::kView || table.kind == Table::Kind::kMaterializedView;
}

}  // namespace

std::string SqlName(std::string_view identifier) {
  const bool is_bare =
      !identifier.empty() && (identifier.front() < '0' || identifier.front() > '9') &&
      identifier.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos &&
      kReservedWords.find(fmt::format(" {} ", identifier)) == std::string::npos;
  return is_bare ? std::string(identifier) : QuoteIdentifier(identifier);
}

std::string SqlName(const Table& table) {
  return (table.label == table.name ? "" : SqlName(table.schema) + ".") + SqlName(table.name);
}

std::string TableSummary(const Table& table) {
  return SqlName(table) + (IsView(table) ? " (view)" : "") + TrailingComment(table.comment);
}

std::string RenderSchema(const Table& table, const Catalogue& catalogue) {
  std::string text = fmt::format("CREATE {} {} ({}\n", IsView(table) ? "VIEW" : "TABLE",
                                 SqlName(table), TrailingComment(table.comment));
  const std::vector<Definition> lines = Definitions(table, catalogue);
  for (const Definition& line : lines) {
    text += fmt::format(" {}{}{}\n", line.sql, &line == &lines.back() ? "" : ",",
                        TrailingComment(line.note));
  }
  return text + ");";
}

std::string ScopingGuidance(const ScopePolicy* scope, const Catalogue& catalogue) {
  if (scope == nullptr) return "";
  std::map<std::string, std::vector<std::string>> tables_by_predicate;
  std::vector<std::string> shared;
  for (const Table& table : catalogue.tables) {
    if (scope->FindOwned(table) != nullptr) {
      tables_by_predicate[ReadableOwnershipCondition(*scope, catalogue, table, "'<user id>'",
                                                     {SqlName, SqlName})]
          .push_back(SqlName(table));
    } else if (scope->IsPublic(table)) {
      shared.push_back(SqlName(table));
    }
  }
  if (tables_by_predicate.empty()) return "";
  std::string text =
      "These tables hold many users' rows. Wherever one appears, in joins and subqueries too, add "
      "its predicate, with the signed-in user's id in place of <user id>:";
  for (const auto& [predicate, tables] : tables_by_predicate) {
    text += fmt::format("\n- {}: {}", fmt::join(tables, ", "), predicate);
  }
  if (!shared.empty()) text += fmt::format("\nThese need none: {}.", fmt::join(shared, ", "));
  return text;
}

}  // namespace gtest_ctx::arms
