// Fills a Schema from a SQLite database's catalogue and the statements that made it.
#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/schema.h"
#include "scope/sqlite/builtins.h"
#include "scope/sqlite/parse.h"
#include "sql/sqlite_tokens.h"

namespace gtest_ctx::scope {
namespace {

using SqliteTokens = std::vector<sql::Token>;

// What the catalogue does not say of a table or a view.
struct SqliteTableFacts {
  std::string create;
  std::set<std::string> generated;
  bool has_index_for_key = false;  // So its primary key is not its rowid.
};

// Under any other affinity, unlike values can compare equal. A column stores alike under NUMERIC
// and INTEGER, but a STRICT table's ANY converts nothing.
Type TypeOfAffinity(std::string_view declared) {
  const std::string_view affinity = sqlite::AffinityOf(declared);
  if (affinity == "text") return Type::kText;
  const bool is_number = affinity == "integer" || affinity == "numeric";
  return is_number && AsciiLower(declared) != "any" ? Type::kInteger : Type::kOpaque;
}

// Each column's part of CREATE TABLE, by its name. The tokens are in lower case.
std::map<std::string, SqliteTokens> DefinitionsOfColumns(const SqliteTokens& create) {
  std::map<std::string, SqliteTokens> definitions;
  SqliteTokens* part = nullptr;
  int depth = 0;
  bool starts_part = false;
  for (const sql::Token& token : create) {
    if (starts_part) part = &definitions[sql::Unquoted(token)];
    if (part != nullptr) part->push_back(token);
    if (token.text == "(") ++depth;
    if (token.text == ")") --depth;
    starts_part = depth == 1 && (token.text == "(" || token.text == ",");
  }
  return definitions;
}

// Whether that part has, or might have, a collation under which unlike texts are equal.
bool MayHaveCollation(std::string_view create, const SqliteTokens& definition) {
  if (definition.empty()) return create.find("collate") != std::string_view::npos;
  return std::ranges::adjacent_find(definition, [](const auto& word, const auto& name) {
           return word.text == "collate" && sql::Unquoted(name) != "binary";
         }) != definition.end();
}

// The columns that a generated column's part names. If that is unclear, every column.
std::string GeneratingSql(const Table& table, const SqliteTokens& definition) {
  const auto as = std::ranges::find(definition, "as", &sql::Token::text);
  std::string names;
  for (const Column& column : table.columns) {
    const std::string name = AsciiLower(column.name);
    const auto is_it = [&](const sql::Token& token) { return sql::Unquoted(token) == name; };
    if (as == definition.end() || std::any_of(as, definition.end(), is_it)) {
      names += QuoteIdentifier(name) + " ";
    }
  }
  return names;
}

sql::Parsed ViewDefinition(std::string_view create, const Schema& schema) {
  for (const sql::Token& token : sql::ScanSqlite(create).value_or(SqliteTokens())) {
    if (AsciiLower(token.text) == "as") {
      return schema.Parse(create.substr(token.offset + token.text.size()));
    }
  }
  return {.status = sql::Parsed::Status::kUnsupported, .problem = "its text cannot be read"};
}

std::optional<std::string> RowIdOfTable(const Table& table, const SqliteTableFacts& facts,
                                        const SqliteTokens& create) {
  const auto options = std::find_if(create.rbegin(), create.rend(),
                                    [](const sql::Token& token) { return token.text == ")"; });
  const auto is_without = [](const sql::Token& token) { return token.text == "without"; };
  if (create.empty() || std::any_of(create.rbegin(), options, is_without) ||
      table.FindColumn("") != nullptr) {
    return std::nullopt;
  }
  const bool is_key = table.primary_key.size() == 1 && !facts.has_index_for_key;
  return is_key ? AsciiLower(table.primary_key.front()) : "";
}

Relation SqliteRelation(const Table& table, const SqliteTableFacts& facts, const Schema& schema) {
  Relation relation{.id = {"main", AsciiLower(table.name)}, .label = table.label};
  const std::string create = AsciiLower(facts.create);
  const SqliteTokens tokens = sql::ScanSqlite(create).value_or(SqliteTokens());
  if (table.kind == Table::Kind::kView) {
    relation.kind = Relation::Kind::kView;
    relation.definition = ViewDefinition(facts.create, schema);
  } else if (create.starts_with("create table")) {
    relation.row_id = RowIdOfTable(table, facts, tokens);
  } else {
    relation.kind = Relation::Kind::kSystem;  // A virtual table can rank a row against all others.
    relation.is_open = true;
  }
  std::map<std::string, SqliteTokens> definitions = DefinitionsOfColumns(tokens);
  for (const Column& column : table.columns) {
    const std::string name = AsciiLower(column.name);
    const SqliteTokens& definition = definitions[name];
    const std::vector<std::string> alone = {column.name};
    const bool is_in_key = std::ranges::count(table.primary_key, column.name) > 0;
    relation.columns.push_back(
        {.name = name,
         .type = MayHaveCollation(create, definition) ? Type::kOpaque : TypeOfAffinity(column.type),
         .not_null = is_in_key ? !name.empty() && relation.row_id == name : !column.nullable,
         .unique = table.primary_key == alone || std::ranges::count(table.unique_keys, alone) > 0,
         .generated_by =
             facts.generated.contains(column.name) ? GeneratingSql(table, definition) : ""});
  }
  for (const ForeignKey& key : table.foreign_keys) {
    relation.references.push_back({.columns = schema.FoldAll(key.columns),
                                   .target = {"main", AsciiLower(key.target)},
                                   .target_columns = schema.FoldAll(key.target_columns),
                                   .enforced = false});
  }
  return relation;
}

void AddSchemaTables(Schema& schema) {
  for (const char* database : {"main", "temp"}) {
    for (const std::string& name : sqlite::SchemaTables()) {
      schema.relations[{database, name}] = {
          .id = {database, name},
          .label = name,
          .kind = Relation::Kind::kSystem,
          .columns = {{"type"}, {"name"}, {"tbl_name"}, {"rootpage"}, {"sql"}}};
    }
  }
}

// `arguments` are columns too, which * leaves out.
void AddTableFunction(const std::string& name, const std::vector<std::string>& columns,
                      const std::vector<std::string>& arguments, Schema& schema) {
  if (schema.relations.contains({"main", name})) return;  // A user's table hides it.
  Function function{.kind = Function::Kind::kPure, .returns_set = true, .max_arguments = 2};
  for (const std::string& column : columns)
    function.results.push_back({.name = column, .is_element = column == "value"});
  for (const std::string& column : arguments) {
    if (std::ranges::count(columns, column) > 0) continue;
    function.results.push_back({.name = column, .is_unlisted = true});
  }
  schema.functions[{sqlite::kTableFunctions, name}].push_back(std::move(function));
}

void AddSqliteFunctions(Schema& schema) {
  for (const auto& [pragma, columns] : sqlite::SchemaPragmas()) {
    AddTableFunction("pragma_" + pragma, columns, {"arg", "schema"}, schema);
  }
  for (const char* name : {"json_each", "json_tree"}) {
    AddTableFunction(name, Split("key value type atom id parent fullkey path", ' '),
                     {"json", "root"}, schema);
  }
  constexpr std::size_t kAnyNumber = std::numeric_limits<std::size_t>::max();
  for (const std::string& name : sqlite::Aggregates()) {
    schema.functions[{"main", name}].push_back(
        {.kind = Function::Kind::kPure,
         .is_aggregate = true,
         .max_arguments = name == "min" || name == "max" ? 1 : kAnyNumber});
  }
  for (const std::string& name : sqlite::ScalarFunctions()) {
    schema.functions[{"main", name}].push_back(
        {.kind = Function::Kind::kPure,
         .min_arguments = name == "min" || name == "max" ? 2U : 0U,
         .max_arguments = kAnyNumber});
  }
}

std::map<std::string, SqliteTableFacts> ReadTableFacts(const Database& database) {
  const auto ask = [&](const char* sql) { return AskCatalogue(database, {sql}).rows; };
  std::map<std::string, SqliteTableFacts> facts;
  for (const Row& row :
       ask("SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'view')")) {
    facts[row[0].text].create = row[1].text;
  }
  for (const Row& row :
       ask("SELECT t.name, c.name FROM sqlite_master t CROSS JOIN pragma_table_xinfo(t.name) c "
           "WHERE t.type = 'table' AND t.rootpage > 0 AND c.hidden IN (2, 3)")) {
    facts[row[0].text].generated.insert(row[1].text);
  }
  for (const Row& row :
       ask("SELECT t.name FROM sqlite_master t CROSS JOIN pragma_index_list(t.name) i "
           "WHERE t.type = 'table' AND t.rootpage > 0 AND i.origin = 'pk'")) {
    facts[row[0].text].has_index_for_key = true;
  }
  return facts;
}

sqlite::Quirks ReadQuirks(const Database& database) {
  const Query query{"SELECT 2 IN ((SELECT 1 UNION SELECT 2)), x'61' GLOB 'a'"};
  const Row answers = AskCatalogue(database, query).rows.at(0);
  sqlite::Quirks quirks{.unwraps_listed_subquery = answers[0].text == "1",
                        .patterns_match_blobs = answers[1].text == "1"};
  for (const Table& table : database.catalogue().tables) {
    for (const Column& column : table.columns) {
      const std::string name = AsciiLower(column.name);
      quirks.has_truth_column |= name == "true" || name == "false";
    }
  }
  return quirks;
}

}  // namespace

Schema ReadSqliteSchema(const Database& database, const std::string& /*subject*/) {
  Schema schema{
      .engine = Engine::kSqlite, .search_path = {"main"}, .parser_state = ReadQuirks(database)};
  std::map<std::string, SqliteTableFacts> facts = ReadTableFacts(database);
  for (const Table& table : database.catalogue().tables) {
    schema.relations[{"main", AsciiLower(table.name)}] =
        SqliteRelation(table, facts[table.name], schema);
  }
  AddSchemaTables(schema);
  AddSqliteFunctions(schema);
  return schema;
}

}  // namespace gtest_ctx::scope
