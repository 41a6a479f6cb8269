#include "arms/src/sql/schema_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.h"
#include "types/ownership_rule.h"
#include "types/sql_name.h"
#include "types/tenant_schema.h"

namespace gtest_ctx::arms {
namespace {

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

std::vector<Definition> Definitions(const Table& table, const Catalogue& catalogue, Engine engine) {
  std::vector<Definition> lines;
  for (const Column& column : table.columns) {
    lines.push_back(
        {fmt::format("{}{}{}{}", SqlNameOn(engine, column.name), column.type.empty() ? "" : " ",
                     column.type, column.nullable ? "" : " NOT NULL"),
         ColumnNote(column)});
  }
  if (!table.primary_key.empty()) {
    lines.push_back({fmt::format("PRIMARY KEY ({})", SqlNamesOn(engine, table.primary_key))});
  }
  for (const std::vector<std::string>& key : table.unique_keys) {
    lines.push_back({fmt::format("UNIQUE ({})", SqlNamesOn(engine, key))});
  }
  for (const ForeignKey& key : table.foreign_keys) {
    const Table* target = catalogue.Find(key.target);
    if (target == nullptr) continue;
    lines.push_back(
        {fmt::format("FOREIGN KEY ({}) REFERENCES {} ({})", SqlNamesOn(engine, key.columns),
                     SqlNameOn(engine, *target), SqlNamesOn(engine, key.target_columns))});
  }
  return lines;
}

bool IsView(const Table& table) {
  return table.kind == Table::Kind::kView || table.kind == Table::Kind::kMaterializedView;
}

std::string PredicateGuidance(const ScopePolicy& scope, const Catalogue& catalogue, Engine engine) {
  std::map<std::string, std::vector<std::string>> tables_by_predicate;
  std::vector<std::string> shared;
  for (const Table& table : catalogue.tables) {
    if (IsTenantTable(scope, table)) continue;
    if (scope.FindOwned(table) != nullptr) {
      tables_by_predicate[ReadableOwnershipCondition(scope, catalogue, table, "'<user id>'",
                                                     engine)]
          .push_back(SqlNameOn(engine, table));
    } else if (scope.IsPublic(table)) {
      shared.push_back(SqlNameOn(engine, table));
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

std::string TenantGuidance(const ScopePolicy& scope) {
  if (scope.tenant_schema.empty()) return "";
  return fmt::format(
      "Each user has a schema of their own, {}, with the signed-in user's id in place of <user "
      "id>. Read no other user's schema.",
      ReplaceAll(scope.tenant_schema, "{subject}", "<user id>"));
}

std::string HiddenGuidance(const ScopePolicy& scope, const Catalogue& catalogue, Engine engine) {
  std::vector<std::string> names;
  for (const TableColumn& entry : scope.hidden) {
    if (const Table* table = catalogue.Find(entry.table)) {
      names.push_back(SqlNameOn(engine, *table) + "." + SqlNameOn(engine, entry.column));
    }
  }
  if (names.empty()) return "";
  return fmt::format(
      "Never select these columns, not even with *, and never filter or sort by "
      "them: {}.",
      fmt::join(names, ", "));
}

}  // namespace

std::string TableSummary(const Table& table, Engine engine) {
  return SqlNameOn(engine, table) + (IsView(table) ? " (view)" : "") +
         TrailingComment(table.comment);
}

std::string RenderSchema(const Table& table, const Catalogue& catalogue, Engine engine) {
  std::string text = fmt::format("CREATE {} {} ({}\n", IsView(table) ? "VIEW" : "TABLE",
                                 SqlNameOn(engine, table), TrailingComment(table.comment));
  const std::vector<Definition> lines = Definitions(table, catalogue, engine);
  for (const Definition& line : lines) {
    text += fmt::format(" {}{}{}\n", line.sql, &line == &lines.back() ? "" : ",",
                        TrailingComment(line.note));
  }
  return text + ");";
}

std::string ScopingGuidance(const ScopePolicy* scope, const Catalogue& catalogue, Engine engine) {
  if (scope == nullptr) return "";
  std::vector<std::string> parts = {TenantGuidance(*scope),
                                    PredicateGuidance(*scope, catalogue, engine),
                                    HiddenGuidance(*scope, catalogue, engine)};
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "\n"));
}

}  // namespace gtest_ctx::arms
