// Fills a Schema from a SQLite database's catalogue and the statements that made it.
#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "base/text.h"
#include "scope/builtins.h"
#include "scope/schema.h"
#include "scope/sqlite/dialect.h"
#include "sql/tokens.h"

namespace gtest_ctx::scope {
namespace {

// SQLite's rules for affinity. Under any other affinity, unlike values can compare equal.
Type TypeOfAffinity(std::string_view declared) {
  const std::string type = AsciiLower(declared);
  const auto mentions = [&](const char* word) { return type.find(word) != std::string::npos; };
  if (mentions("int")) return Type::kInteger;
  return mentions("char") || mentions("clob") || mentions("text") ? Type::kText : Type::kOpaque;
}

// The tokens of the column's part of CREATE TABLE, which is in lower case.
std::vector<sql::Token> DefinitionOfColumn(std::string_view create, const std::string& column) {
  std::vector<sql::Token> definition;
  int depth = 0;
  bool starts_part = false;
  bool in_column = false;
  for (const sql::Token& token : sql::Scan(create).value_or(std::vector<sql::Token>())) {
    if (starts_part) in_column = token.text == column || token.text == QuoteIdentifier(column);
    if (in_column) definition.push_back(token);
    if (token.text == "(") ++depth;
    if (token.text == ")") --depth;
    starts_part = depth == 1 && (token.text == "(" || token.text == ",");
  }
  return definition;
}

// Whether that part has, or might have, a COLLATE clause.
bool MayHaveCollation(std::string_view create, const std::string& column) {
  const std::string text = AsciiLower(create);
  if (text.find("collate") == std::string::npos) return false;
  if (SqliteDifference(text)) return true;
  const std::vector<sql::Token> definition = DefinitionOfColumn(text, column);
  return definition.empty() || std::ranges::count(definition, "collate", &sql::Token::text) > 0;
}

// What follows AS in a generated column's part. If that is unclear, the name of every column.
std::string GeneratingSql(const Table& table, std::string_view create, const std::string& column) {
  std::string text = AsciiLower(create);
  std::ranges::replace_if(
      text, [](char c) { return c == '`' || c == '[' || c == ']'; }, '"');
  const std::vector<sql::Token> definition = DefinitionOfColumn(text, column);
  const auto as = std::ranges::adjacent_find(
      definition, [](const auto& a, const auto& b) { return a.text == "as" && b.text == "("; });
  bool is_clear = as != definition.end() && !SqliteDifference(text);
  std::string every_column;
  for (const Column& other : table.columns) {
    is_clear &= other.name.find_first_of("`[]\"") == std::string::npos;
    every_column += QuoteIdentifier(AsciiLower(other.name)) + " ";
  }
  return is_clear ? text.substr(as->offset, definition.back().offset - as->offset) : every_column;
}

sql::Parsed ViewDefinition(std::string_view create) {
  for (const sql::Token& token : sql::Scan(create).value_or(std::vector<sql::Token>())) {
    if (AsciiLower(token.text) == "as" && !SqliteDifference(create)) {
      return sql::Parse(create.substr(token.offset + token.text.size()));
    }
  }
  return {.status = sql::Parsed::Status::kUnreadable, .problem = "it uses SQLite's own syntax"};
}

std::vector<std::string> Lowered(std::vector<std::string> names) {
  for (std::string& name : names) name = AsciiLower(name);
  return names;
}

Relation SqliteRelation(const Table& table, std::string_view create,
                        const std::set<std::string>& generated) {
  Relation relation{.id = {"main", AsciiLower(table.name)}, .label = table.label};
  if (table.kind == Table::Kind::kView) {
    relation.kind = Relation::Kind::kView;
    relation.definition = ViewDefinition(create);
  } else if (!AsciiLower(create).starts_with("create table")) {
    relation.kind = Relation::Kind::kSystem;  // A virtual table can rank a row against all others.
  }
  for (const Column& column : table.columns) {
    const std::string name = AsciiLower(column.name);
    const std::vector<std::string> alone = {column.name};
    relation.columns.push_back(
        {.name = name,
         .type = MayHaveCollation(create, name) ? Type::kOpaque : TypeOfAffinity(column.type),
         .not_null = !column.nullable && std::ranges::count(table.primary_key, column.name) == 0,
         .unique = table.primary_key == alone || std::ranges::count(table.unique_keys, alone) > 0,
         .generated_by =
             generated.contains(column.name) ? GeneratingSql(table, create, name) : ""});
  }
  for (const ForeignKey& key : table.foreign_keys) {
    relation.references.push_back({.columns = Lowered(key.columns),
                                   .target = {"main", AsciiLower(key.target)},
                                   .target_columns = Lowered(key.target_columns),
                                   .enforced = false});
  }
  return relation;
}

void AddSchemaTables(Schema& schema) {
  for (const char* database : {"main", "temp"}) {
    for (const std::string& name : SqliteSchemaTables()) {
      schema.relations[{database, name}] = {
          .id = {database, name},
          .label = name,
          .kind = Relation::Kind::kSystem,
          .columns = {{"type"}, {"name"}, {"tbl_name"}, {"rootpage"}, {"sql"}}};
    }
  }
  for (const auto& [pragma, columns] : SqliteSchemaPragmas()) {
    const QualifiedName id{"main", "pragma_" + pragma};
    if (schema.relations.contains(id)) continue;  // A user's table hides it.
    Function function{.kind = Function::Kind::kPure, .returns_set = true, .max_arguments = 2};
    for (const std::string& column : columns) function.results.push_back({column});
    schema.functions[id].push_back(std::move(function));
  }
}

}  // namespace

Schema ReadSqliteSchema(const Database& database, const std::string& /*subject*/) {
  std::map<std::string, std::string> created_by;
  const Query query{"SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'view')"};
  for (const Row& row : AskCatalogue(database, query).rows) created_by[row[0].text] = row[1].text;
  std::map<std::string, std::set<std::string>> generated;
  const Query columns{
      "SELECT t.name, c.name FROM sqlite_master t CROSS JOIN pragma_table_xinfo(t.name) c "
      "WHERE t.type = 'table' AND t.rootpage > 0 AND c.hidden IN (2, 3)"};
  for (const Row& row : AskCatalogue(database, columns).rows) {
    generated[row[0].text].insert(row[1].text);
  }

  Schema schema{.engine = Engine::kSqlite, .search_path = {"main"}, .is_newer_than_parser = true};
  for (const Table& table : database.catalogue().tables) {
    schema.relations[{"main", AsciiLower(table.name)}] =
        SqliteRelation(table, created_by[table.name], generated[table.name]);
  }
  AddSchemaTables(schema);

  constexpr std::size_t kAnyNumber = std::numeric_limits<std::size_t>::max();
  for (const std::string& name : SqliteAggregates()) {
    schema.functions[{"main", name}].push_back(
        {.kind = Function::Kind::kPure,
         .is_aggregate = true,
         .max_arguments = name == "min" || name == "max" ? 1 : kAnyNumber});
  }
  for (const std::string& name : SqliteScalarFunctions()) {
    schema.functions[{"main", name}].push_back(
        {.kind = Function::Kind::kPure,
         .min_arguments = name == "min" || name == "max" ? 2U : 0U,
         .max_arguments = kAnyNumber});
  }
  for (const char* name : {"btrim", "like_escape"}) {  // The parser's names for trim and ESCAPE.
    schema.functions[{"pg_catalog", name}].push_back(
        {.kind = Function::Kind::kPure, .max_arguments = 2});
  }
  return schema;
}

}  // namespace gtest_ctx::scope
