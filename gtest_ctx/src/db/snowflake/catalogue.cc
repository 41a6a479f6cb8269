#include "db/snowflake/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "db/snowflake/listing.h"

namespace gtest_ctx::db::snowflake {
namespace {

Column ColumnOf(const ListingRow& entry) {
  using Kind = Value::Kind;
  Column column;
  column.name = entry["column_name"];
  column.type = entry["data_type"];
  column.nullable = entry["is_nullable"] != "NO";
  column.comment = entry["comment"];
  if (column.type == "NUMBER") {
    column.kind = entry["numeric_scale"] == "0" ? Kind::kInteger : Kind::kDecimal;
    column.type += fmt::format("({},{})", entry["numeric_precision"], entry["numeric_scale"]);
  } else if (column.type == "TEXT") {
    const std::string& collation = entry["collation_name"];
    column.type = collation.empty() ? "VARCHAR" : "VARCHAR COLLATE " + QuoteLiteral(collation);
  } else if (column.type.starts_with("TIMESTAMP")) {
    column.kind = Kind::kTimestamp;
  }
  const std::map<std::string, Kind> kinds = {{"FLOAT", Kind::kDecimal}, {"BOOLEAN", Kind::kBoolean},
                                             {"DATE", Kind::kDate},     {"VARIANT", Kind::kJson},
                                             {"OBJECT", Kind::kJson},   {"ARRAY", Kind::kJson}};
  if (const auto kind = kinds.find(column.type); kind != kinds.end()) column.kind = kind->second;
  return column;
}

// What follows AS in CREATE VIEW, less its semicolon.
std::optional<std::string> QueryInView(const std::string& create) {
  const sql::snowflake::Tokens tokens(create);
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size() && tokens.is_complete(); ++at) {
    if (tokens.Is(at, {"("})) ++depth;
    if (tokens.Is(at, {")"})) --depth;
    if (tokens.Is(at, {"RECURSIVE"})) break;
    if (depth > 0 || !tokens.Is(at, {"AS"})) continue;
    std::vector<sql::snowflake::Edit> edits = {{0, at, ""}};
    const std::size_t last = tokens.size() - 1;
    if (tokens.Is(last, {";"})) edits.push_back({last, last, ""});
    return tokens.Edited(edits);
  }
  return std::nullopt;
}

class CatalogueReader {
 public:
  explicit CatalogueReader(Account& account) : account_(account) {}

  gtest_ctx::snowflake::Description Run(const Location& where) && {
    const ListingRow session = List(
                                   "SELECT CURRENT_VERSION() AS version, CURRENT_DATABASE() AS db, "
                                   "CURRENT_SCHEMA() AS place, CURRENT_SCHEMAS() AS search_path")
                                   .at(0);
    description_.version = session["version"];
    description_.database = session["db"];
    description_.schema = session["place"];
    if (description_.database.empty() || description_.schema.empty()) {
      throw BadInput(where, fmt::format("the role cannot use the {} in 'url'; check its name, and "
                                        "grant the role USAGE on it",
                                        description_.database.empty() ? "database" : "schema"));
    }
    RequireDefaultSearchPath(session["search_path"], where);
    ReadColumns();
    ReadTables();
    ReadViews();
    ReadUniqueKeys();
    ReadForeignKeys();
    for (const ListingRow& entry : List("SHOW USER FUNCTIONS IN DATABASE")) {
      description_.user_functions.insert(entry["name"]);
    }
    for (auto& entry : tables_) description_.catalogue.tables.push_back(std::move(entry.second));
    std::ranges::sort(description_.catalogue.tables, {}, &Table::label);
    return std::move(description_);
  }

 private:
  std::vector<ListingRow> List(const std::string& sql) {
    const QueryResult result = account_.RunOwn(sql);
    if (result.error) {
      throw Outage("Snowflake's catalogue cannot be read: " + Excerpt(result.error->message, 400));
    }
    return ListingOf(result.data);
  }

  // Proofs and the leak check rest on knowing which table a bare name means, and a login cannot set
  // the path. It comes as ["DB.SALES", "DB.PUBLIC"].
  void RequireDefaultSearchPath(const std::string& path, const Location& where) const {
    const auto bare = [](std::string text) {
      std::erase_if(text, [](char c) { return c == '"' || c == '\\' || c == ' ' || c == '\n'; });
      return text;
    };
    const std::string own = description_.database + "." + description_.schema;
    for (const std::string& rest :
         {std::string(), "," + own, "," + description_.database + ".PUBLIC"}) {
      if (bare(path) == bare(fmt::format("[{}{}]", own, rest))) return;
    }
    throw BadInput(where, fmt::format("the session looks for tables in {}; run ALTER USER ... SET "
                                      "SEARCH_PATH = '$current, $public' for the user in 'url'",
                                      Excerpt(path)));
  }

  Table* Find(const std::string& schema, const std::string& name) {
    const auto found = tables_.find({schema, name});
    return found == tables_.end() ? nullptr : &found->second;
  }

  void ReadColumns() {
    for (const ListingRow& entry :
         List("SELECT table_schema, table_name, column_name, data_type, numeric_precision, "
              "numeric_scale, is_nullable, collation_name, comment FROM information_schema.columns "
              "WHERE table_schema <> 'INFORMATION_SCHEMA' ORDER BY ordinal_position")) {
      Table& table = tables_[{entry["table_schema"], entry["table_name"]}];
      table.schema = entry["table_schema"];
      table.name = entry["table_name"];
      table.label =
          table.schema == description_.schema ? table.name : table.schema + "." + table.name;
      table.kind = Table::Kind::kView;  // Until it is seen to be a table.
      table.columns.push_back(ColumnOf(entry));
    }
  }

  void ReadTables() {
    for (const ListingRow& entry : List("SELECT table_schema, table_name, table_type, comment FROM "
                                        "information_schema.tables")) {
      Table* table = Find(entry["table_schema"], entry["table_name"]);
      if (table == nullptr) continue;
      table->comment = entry["comment"];
      if (entry["table_type"].ends_with("VIEW")) continue;
      table->kind =
          entry["table_type"] == "BASE TABLE" ? Table::Kind::kTable : Table::Kind::kForeign;
    }
  }

  // A materialised view is always up to date, so it is a view like any other.
  void ReadViews() {
    for (const ListingRow& entry : List("SHOW VIEWS IN DATABASE")) {
      Table* view = Find(entry["schema_name"], entry["name"]);
      if (view == nullptr) continue;
      if (entry["text"].empty()) view->kind = Table::Kind::kForeign;
      const std::optional<std::string> query = QueryInView(entry["text"]);
      if (const auto qualified = query ? Qualified(*query, view->schema) : std::nullopt) {
        description_.view_queries[view->label] = *qualified;
      }
    }
  }

  // A view's names are those of its own schema.
  std::optional<std::string> Qualified(const std::string& query, const std::string& schema) {
    using Kind = sql::snowflake::FromItem::Kind;
    const sql::snowflake::Tokens tokens(query);
    std::vector<sql::snowflake::Edit> edits;
    for (const sql::snowflake::FromItem& item : sql::snowflake::Outline(tokens).items) {
      if (item.name.size() != 1) continue;
      if (item.kind == Kind::kEither && Find(schema, item.name[0]) != nullptr) return std::nullopt;
      if (item.kind != Kind::kRelation) continue;
      edits.push_back(
          {item.first, item.last, QuoteIdentifier(schema) + "." + QuoteIdentifier(item.name[0])});
    }
    return tokens.Edited(edits);
  }

  // The rows of each key, in its columns' order. `side` starts the names that give its table.
  std::vector<std::pair<Table*, std::vector<ListingRow>>> ListKeys(const std::string& kind,
                                                                   const std::string& side,
                                                                   const std::string& name) {
    std::map<std::tuple<std::string, std::string, std::string>, std::vector<ListingRow>> grouped;
    for (const ListingRow& entry : List(fmt::format("SHOW {} KEYS IN DATABASE", kind))) {
      grouped[{entry[side + "schema_name"], entry[side + "table_name"], entry[name]}].push_back(
          entry);
    }
    std::vector<std::pair<Table*, std::vector<ListingRow>>> keys;
    for (auto& [id, rows] : grouped) {
      Table* table = Find(std::get<0>(id), std::get<1>(id));
      if (table == nullptr) continue;
      std::ranges::sort(rows, {},
                        [](const ListingRow& row) { return std::stoi(row["key_sequence"]); });
      keys.emplace_back(table, std::move(rows));
    }
    return keys;
  }

  static std::vector<std::string> ValuesOfColumn(const std::vector<ListingRow>& rows,
                                                 const std::string& column) {
    std::vector<std::string> values;
    for (const ListingRow& row : rows) values.push_back(row[column]);
    return values;
  }

  // Keys are put in the order of their columns, since Snowflake names them at random.
  void ReadUniqueKeys() {
    for (const auto& [table, rows] : ListKeys("PRIMARY", "", "constraint_name")) {
      table->primary_key = ValuesOfColumn(rows, "column_name");
    }
    for (const auto& [table, rows] : ListKeys("UNIQUE", "", "constraint_name")) {
      table->unique_keys.push_back(ValuesOfColumn(rows, "column_name"));
      std::ranges::sort(table->unique_keys);
    }
  }

  void ReadForeignKeys() {
    for (const auto& [table, rows] : ListKeys("IMPORTED", "fk_", "fk_name")) {
      const Table* target = Find(rows[0]["pk_schema_name"], rows[0]["pk_table_name"]);
      if (target == nullptr || rows[0]["pk_database_name"] != description_.database) continue;
      table->foreign_keys.push_back({ValuesOfColumn(rows, "fk_column_name"), target->label,
                                     ValuesOfColumn(rows, "pk_column_name")});
      std::ranges::sort(table->foreign_keys, {},
                        [](const ForeignKey& key) { return std::tie(key.columns, key.target); });
    }
  }

  Account& account_;
  gtest_ctx::snowflake::Description description_;
  std::map<std::pair<std::string, std::string>, Table> tables_;  // By schema and name.
};

}  // namespace

gtest_ctx::snowflake::Description Describe(Account& account, const Location& where) {
  return CatalogueReader(account).Run(where);
}

}  // namespace gtest_ctx::db::snowflake
