// Fills a Schema from what the reader already knows, so it sends no statement.
#include <fmt/format.h>

#include <memory>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/snowflake/dialect.h"

namespace gtest_ctx::scope::snowflake {
namespace {

// `special` numbers the collations, each of which has an equality of its own.
Type TypeOfColumn(const Column& column, std::map<std::string, std::size_t>& special) {
  if (column.type == "VARCHAR") return Type::kText;
  if (column.type.starts_with("VARCHAR COLLATE")) {
    return SpecialType(special.try_emplace(column.type, special.size()).first->second);
  }
  if (column.type.starts_with("NUMBER")) {
    return column.kind == Value::Kind::kInteger ? Type::kInteger : Type::kNumeric;
  }
  return column.type == "BOOLEAN" ? Type::kBoolean : Type::kOpaque;
}

QualifiedName IdOf(const Table& table) {
  return {AsciiLower(table.schema), AsciiLower(table.name)};
}

// Snowflake enforces NOT NULL, and no key.
Relation RelationOf(const Table& table, const Catalogue& catalogue, const Schema& schema,
                    std::map<std::string, std::size_t>& special) {
  Relation relation{.id = IdOf(table), .label = table.label};
  if (table.kind == Table::Kind::kView) relation.kind = Relation::Kind::kView;
  for (const Column& column : table.columns) {
    relation.columns.push_back({.name = AsciiLower(column.name),
                                .type = TypeOfColumn(column, special),
                                .not_null = !column.nullable && table.kind == Table::Kind::kTable});
  }
  for (const ForeignKey& key : table.foreign_keys) {
    relation.references.push_back({.columns = schema.FoldAll(key.columns),
                                   .target = IdOf(*catalogue.Find(key.target)),
                                   .target_columns = schema.FoldAll(key.target_columns),
                                   .enforced = false});
  }
  return relation;
}

// Only the columns that say nothing about rows. Any other is not known, and so proves nothing.
void AddInformationSchema(Schema& schema) {
  const std::map<std::string, std::string> views = {
      {"columns",
       "table_catalog table_schema table_name column_name ordinal_position column_default "
       "is_nullable data_type character_maximum_length character_octet_length numeric_precision "
       "numeric_precision_radix numeric_scale comment"},
      {"schemata", "catalog_name schema_name"},
      {"tables", "table_catalog table_schema table_name table_owner table_type comment"},
      {"views", "table_catalog table_schema table_name table_owner view_definition comment"}};
  for (const auto& [name, columns] : views) {
    Relation view{.id = {"information_schema", name},
                  .label = "information_schema." + name,
                  .kind = Relation::Kind::kSystem};
    for (const std::string& column : Split(columns, ' ')) view.columns.push_back({column});
    schema.relations[{"information_schema", name}] = std::move(view);
  }
}

}  // namespace

Schema ReadSchema(const Database& database, const std::string& /*subject*/) {
  const auto known = std::make_shared<KnownNames>(
      KnownNames{dynamic_cast<const gtest_ctx::snowflake::Described&>(database).description()});
  const gtest_ctx::snowflake::Description& description = known->description;
  Schema schema{.engine = Engine::kSnowflake,
                .search_path = {AsciiLower(description.schema), "public"},
                .parser_state = known};
  const auto note = [&](const std::string& name) {
    known->spellings[AsciiLower(name)].insert(name);
  };
  note(description.schema);
  std::map<std::string, std::size_t> special;
  for (const Table& table : description.catalogue.tables) {
    note(table.schema);
    note(table.name);
    std::set<std::string> columns;
    for (const Column& column : table.columns) {
      note(column.name);
      columns.insert(*known->columns.insert(AsciiLower(column.name)).first);
    }
    Relation relation = RelationOf(table, description.catalogue, schema, special);
    const bool is_new = schema.relations.emplace(IdOf(table), std::move(relation)).second;
    if (!is_new || columns.size() < table.columns.size()) {
      schema.doubt = fmt::format("two names in or of '{}' differ only in their case", table.label);
    }
  }
  schema.has_loose_collations = !special.empty();
  AddInformationSchema(schema);
  AddBuiltInFunctions(schema);

  for (const Table& table : description.catalogue.tables) {
    if (table.kind != Table::Kind::kView) continue;
    const auto query = description.view_queries.find(table.label);
    schema.relations.at(IdOf(table)).definition =
        query != description.view_queries.end()
            ? Parse(query->second, schema)
            : sql::Parsed{.status = sql::Parsed::Status::kUnsupported,
                          .problem = "it is unclear what it reads"};
  }
  return schema;
}

}  // namespace gtest_ctx::scope::snowflake
