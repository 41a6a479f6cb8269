// Fills a Schema from a DuckDB database's catalogue and the statements that made it.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/builtins.h"
#include "sql/tokens.h"

namespace gtest_ctx::scope::duckdb {
namespace {

constexpr const char* kSessionQuery = R"(
    SELECT system.main.current_database(), system.main.current_setting('default_collation'))";

constexpr const char* kColumnsQuery = R"(
    SELECT schema_name, table_name, column_name, data_type, coalesce(column_default, '')
    FROM system.main.duckdb_columns() WHERE database_name = $1 AND NOT internal
    ORDER BY column_index)";

constexpr const char* kDefinitionsQuery = R"(
    SELECT schema_name, table_name, sql FROM system.main.duckdb_tables() WHERE database_name = $1
    UNION ALL
    SELECT schema_name, view_name, sql FROM system.main.duckdb_views()
    WHERE database_name = $1 AND NOT internal)";

constexpr const char* kTypesQuery = R"(
    SELECT type_name FROM system.main.duckdb_types() WHERE NOT internal)";

// A row for each built-in function, and for each overload of a macro.
constexpr const char* kFunctionsQuery = R"(
    SELECT CASE WHEN internal THEN '' ELSE schema_name END, function_name, function_type,
           coalesce(macro_definition, ''),
           CASE WHEN macro_definition IS NOT NULL
                THEN system.main.to_json([parameters, parameter_types])::VARCHAR END,
           system.main.bool_and(coalesce(return_type LIKE '%]', false))::INTEGER
    FROM system.main.duckdb_functions() WHERE internal OR database_name = $1
    GROUP BY 1, 2, 3, 4, 5)";

std::vector<sql::Token> TokensOf(std::string_view sql) {
  return sql::Scan(sql).value_or(std::vector<sql::Token>());
}

std::string NameIn(const sql::Token& token) {
  const std::string_view text = token.text;
  if (token.kind != sql::Token::Kind::kQuotedName) return AsciiLower(text);
  return AsciiLower(ReplaceAll(text.substr(1, text.size() - 2), "\"\"", "\""));
}

// Each column's collation, from CREATE TABLE as DuckDB prints it: no catalogue view shows them.
std::map<std::string, std::string> CollationsIn(std::string_view create) {
  std::map<std::string, std::string> collations;
  std::string column;
  int depth = 0;
  bool starts_part = false;
  for (const sql::Token& token : TokensOf(create)) {
    if (starts_part) column = NameIn(token);
    if (token.text == "(") ++depth;
    if (token.text == ")") --depth;
    starts_part = depth == 1 && (token.text == "(" || token.text == ",");
    if (depth == 0 || starts_part) continue;
    if (collations.contains(column) || AsciiLower(token.text) == "collate") {
      collations[column] += AsciiLower(token.text);
    }
  }
  return collations;
}

Type TypeOfColumn(const std::string& declared) {
  if (declared.starts_with("ENUM(") && declared.ends_with(')')) return Type::kText;
  if (declared.starts_with("DECIMAL(") && declared.ends_with(",0)")) return Type::kInteger;
  const auto found = ListedTypes().find(AsciiLower(declared));
  return found == ListedTypes().end() ? Type::kOpaque : found->second;
}

class SchemaReader {
 public:
  SchemaReader(const Database& database, const std::string& subject)
      : database_(database), subject_(subject) {
    schema_.engine = Engine::kDuckDb;
    schema_.search_path = {"main", "pg_catalog"};
    schema_.has_loose_collations = true;  // A statement can bring one of its own.
    schema_.parser_state = std::shared_ptr<const Objects>(objects_);
  }

  Schema Read() && {
    ReadSession();
    ReadFunctions();
    ReadTypes();
    for (const Row& row : Ask(kDefinitionsQuery)) created_by_[IdIn(row)] = row[2].text;
    ReadRelations();
    for (auto& [id, relation] : schema_.relations) {
      if (relation.kind == Relation::Kind::kView) relation.definition = DefinitionOf(relation);
    }
    return std::move(schema_);
  }

 private:
  static QualifiedName IdIn(const Row& row) {
    return {AsciiLower(row[0].text), AsciiLower(row[1].text)};
  }

  std::vector<Row> Ask(std::string_view sql) const {
    Query query{.sql = std::string(sql), .subject = subject_};
    if (sql.find("$1") != std::string_view::npos) query.parameters = {database_name_};
    return AskCatalogue(database_, query).rows;
  }

  void ReadSession() {
    const Row session = Ask(kSessionQuery).at(0);
    database_name_ = session[0].text;
    objects_->database = AsciiLower(database_name_);
    if (!session[1].text.empty()) schema_.doubt = "default_collation changes which texts are equal";
  }

  void AddPureFunction(const std::string& name, bool is_aggregate = false) {
    schema_.functions[{"pg_catalog", name}] = {
        {.kind = Function::Kind::kPure,
         .is_built_in = true,
         .is_aggregate = is_aggregate,
         .returns_set = name == "unnest",
         .max_arguments = std::numeric_limits<std::size_t>::max()}};
  }

  void AddMacro(const Row& row) {
    const bool is_table = row[2].text == "table_macro";
    // DuckDB's own table macros take names for arguments, and are left in doubt.
    if (is_table && row[0].text.empty()) return;
    Macro macro{.parameters = {}, .body = (is_table ? "" : "SELECT ") + row[3].text};
    const Tree declared = Tree::parse(row[4].text);
    for (std::size_t i = 0; i < declared[0].size(); ++i) {
      const Tree& type = declared[1].at(i);
      macro.parameters.push_back({AsciiLower(declared[0][i].get<std::string>()),
                                  type.is_string() ? type.get<std::string>() : ""});
    }
    (is_table ? objects_->table_macros : objects_->scalar_macros)[IdIn(row)].push_back(macro);
    if (!row[0].text.empty()) users_macros_.insert(IdIn(row).name);
  }

  void ReadFunctions() {
    for (const Row& row : Ask(kFunctionsQuery)) {
      const auto [schema, name] = IdIn(row);
      const std::string& kind = row[2].text;
      if (schema.empty() && kind != "pragma") objects_->built_ins.insert(name);
      if (kind.ends_with("macro")) AddMacro(row);
      if (kind != "scalar" && kind != "aggregate") continue;
      if (kind == "aggregate") objects_->aggregates.insert(name);
      if (row[5].text == "1") objects_->list_functions.insert(name);
      if (IsPureFunction(name)) AddPureFunction(name, kind == "aggregate");
    }
    AddPureFunction(kUnknownFunction);
    AddPureFunction("unnest");
    for (const auto& [id, overloads] : objects_->scalar_macros) {
      if (id.schema.empty()) continue;
      // A `where` rule that calls it is then not taken for a call of the built-in one.
      schema_.functions[id] = {{.kind = Function::Kind::kOpaque}};
      const bool is_operator =
          TokensOf(id.name).size() != 1 || TokensOf(id.name)[0].kind == sql::Token::Kind::kSymbol;
      const auto may_read = [&](const Macro& it) { return MayRead(it.body.substr(7)); };
      if (objects_->built_ins.contains(id.name) || IsCalledImplicitly(id.name)) {
        if (is_operator ||
            (IsCalledImplicitly(id.name) && std::ranges::any_of(overloads, may_read))) {
          schema_.doubt =
              fmt::format("DuckDB may call the macro '{}' in place of its own", id.name);
        }
      }
    }
  }

  // Whether an expression has a query, or calls a macro of the user's, which could have one.
  bool MayRead(std::string_view expression) const {
    const std::vector<sql::Token> tokens = TokensOf(expression);
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      const std::string name = NameIn(tokens[i]);
      if (name == "select" || name == "stats") return true;
      if (tokens[i + 1].text == "(" && users_macros_.contains(name)) return true;
    }
    return tokens.empty() && !expression.empty();
  }

  void ReadTypes() {
    for (const auto& [name, type] : ListedTypes()) {
      schema_.types[{"pg_catalog", name}] = {.type = type, .is_scalar = true};
    }
    for (const Row& row : Ask(kTypesQuery)) {
      if (!ListedTypes().contains(AsciiLower(row[0].text))) continue;
      schema_.doubt = fmt::format("the type '{}' may hide DuckDB's own", row[0].text);
    }
  }

  void ReadRelations() {
    const Catalogue& catalogue = database_.catalogue();
    for (const Table& table : catalogue.tables) {
      const QualifiedName id{AsciiLower(table.schema), AsciiLower(table.name)};
      Relation& relation = schema_.relations[id] = {.id = id, .label = table.label};
      objects_->columns[id];
      if (table.kind == Table::Kind::kView) relation.kind = Relation::Kind::kView;
      for (const ForeignKey& key : table.foreign_keys) {
        const Table* target = catalogue.Find(key.target);
        if (target == nullptr) continue;
        relation.references.push_back({schema_.FoldAll(key.columns),
                                       {AsciiLower(target->schema), AsciiLower(target->name)},
                                       schema_.FoldAll(key.target_columns)});
      }
      tables_[id] = &table;
    }
    for (const Row& row : Ask(kColumnsQuery)) {
      if (tables_.contains(IdIn(row))) AddColumn(IdIn(row), row[2].text, row[3].text, row[4].text);
    }
    for (auto& [id, relation] : schema_.relations) {
      if (relation.kind == Relation::Kind::kTable) ApplyCollations(relation);
    }
  }

  // A default names no column, so it does no harm to take it for a generating expression.
  void AddColumn(const QualifiedName& id, const std::string& name, const std::string& type,
                 const std::string& expression) {
    const Table& table = *tables_.at(id);
    const Column* column = table.FindColumn(name);
    const std::vector<std::string> alone = {name};
    schema_.relations.at(id).columns.push_back(
        {.name = AsciiLower(name),
         .type = TypeOfColumn(type),
         .not_null = table.kind != Table::Kind::kView && column != nullptr && !column->nullable,
         .unique = table.primary_key == alone || std::ranges::count(table.unique_keys, alone) > 0,
         .generated_by = AsciiLower(expression)});
    const bool is_generated = created_by_[id].find("GENERATED ALWAYS") != std::string::npos;
    objects_->columns[id].push_back({name, type, is_generated && MayRead(expression)});
  }

  void ApplyCollations(Relation& table) {
    const std::string& create = created_by_[table.id];
    const auto collations = CollationsIn(create);
    for (Attribute& column : table.columns) {
      if (const auto found = collations.find(column.name); found != collations.end()) {
        column.type = SpecialType(std::hash<std::string>()(found->second) >> 1U);
      } else if (column.type == Type::kText && TokensOf(create).empty()) {
        column.type = Type::kOpaque;
      }
    }
  }

  sql::Parsed DefinitionOf(const Relation& view) {
    const std::string_view create = created_by_[view.id];
    for (const sql::Token& token : TokensOf(create)) {
      if (token.text == "AS") return ParseView(create.substr(token.offset + 2), view, schema_);
    }
    return {sql::Parsed::Status::kUnsupported, "its definition cannot be read"};
  }

  const Database& database_;
  const std::string& subject_;
  std::string database_name_;
  Schema schema_;
  std::shared_ptr<Objects> objects_ = std::make_shared<Objects>();
  std::map<QualifiedName, std::string> created_by_;
  std::map<QualifiedName, const Table*> tables_;
  WordSet users_macros_;
};

}  // namespace

Schema ReadSchema(const Database& database, const std::string& subject) {
  return SchemaReader(database, subject).Read();
}

}  // namespace gtest_ctx::scope::duckdb
