#include "db/duckdb/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "db/words.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::db::duckdb {
namespace {

constexpr std::string_view kOwnDatabase = "database_name = current_database()";

Value::Kind KindOfTypeName(std::string_view type) {
  // A list of plain values is text to the entity model, as an array is on PostgreSQL.
  if (type.ends_with("[]") &&
      KindOfTypeName(type.substr(0, type.size() - 2)) != Value::Kind::kJson) {
    return Value::Kind::kText;
  }
  if (type.ends_with(']') || type.starts_with("STRUCT") || type.starts_with("MAP") ||
      type.starts_with("TUPLE") || type == "JSON" || type == "VARIANT") {
    return Value::Kind::kJson;
  }
  if (type == "BOOLEAN") return Value::Kind::kBoolean;
  if (type == "DATE") return Value::Kind::kDate;
  if (type.starts_with("TIMESTAMP")) return Value::Kind::kTimestamp;
  if (type.starts_with("DECIMAL")) {
    return type.ends_with(",0)") ? Value::Kind::kInteger : Value::Kind::kDecimal;
  }
  if (type == "FLOAT" || type == "DOUBLE") return Value::Kind::kDecimal;
  const bool is_whole = type.ends_with("INT") || type.ends_with("INTEGER") || type == "BIGNUM";
  return is_whole ? Value::Kind::kInteger : Value::Kind::kText;
}

// The strings of the list that opens at `open`. None if it holds anything else.
std::vector<std::string> StringsListedAt(const Words& words, std::size_t open) {
  std::vector<std::string> strings;
  std::size_t at = open;
  for (; words.Is(at, {"(", ","}) && words.IsKind(at + 1, sql::Token::Kind::kString); at += 2) {
    strings.push_back(words.Meaning(at + 1));
  }
  return words.Is(at, {")"}) ? strings : std::vector<std::string>();
}

Column ColumnOfType(const std::string& name, const std::string& type) {
  Column column;
  column.name = name;
  column.type = type;
  column.kind = KindOfTypeName(type);
  if (type.starts_with("ENUM(") && type.ends_with(')')) {
    column.enum_labels = StringsListedAt(Words(type), 1);
    column.type = "ENUM";  // Its labels are shown by themselves.
  }
  return column;
}

Column* ColumnNamed(Table& table, const std::string& name) {
  const auto found = std::ranges::find_if(table.columns, [&](const Column& column) {
    return AsciiLower(column.name) == AsciiLower(name);
  });
  return found == table.columns.end() ? nullptr : &*found;
}

// As the table spells them: names ignore case, and a constraint may spell one its own way.
std::vector<std::string> ColumnsListed(Table& table, const std::string& json) {
  std::vector<std::string> names;
  for (const Json& name : ParseJson(json).value_or(Json::array())) {
    if (const Column* column = ColumnNamed(table, name.get<std::string>())) {
      names.push_back(column->name);
    }
  }
  return names;
}

class CatalogueReader {
 public:
  explicit CatalogueReader(const Connection& connection) : connection_(connection) {}

  CatalogueAndErrors Read() {
    ReadRelations();
    ReadColumns();
    ReadConstraints();
    ReadUniqueIndexes();
    for (auto& entry : tables_) contents_.catalogue.tables.push_back(std::move(entry.second));
    std::ranges::sort(contents_.catalogue.tables, {}, &Table::label);
    return std::move(contents_);
  }

 private:
  Table* Find(const std::string& schema, const std::string& name) {
    const auto found = tables_.find({schema, AsciiLower(name)});
    return found == tables_.end() ? nullptr : &found->second;
  }

  void ReadRelations() {
    for (const auto& row : connection_.Rows(fmt::format(R"(
        SELECT schema_name, table_name, comment, false FROM duckdb_tables() WHERE {0} UNION ALL
        SELECT schema_name, view_name, comment, true FROM duckdb_views() WHERE {0} AND NOT internal
        ORDER BY 1, 2)",
                                                        kOwnDatabase))) {
      Table table;
      table.schema = row[0];
      table.name = row[1];
      table.label = row[0] == "main" ? row[1] : row[0] + "." + row[1];
      table.comment = row[2];
      table.kind = row[3] == "true" ? Table::Kind::kView : Table::Kind::kTable;
      if (table.kind == Table::Kind::kView && !Describe(table)) continue;
      tables_[{row[0], AsciiLower(row[1])}] = std::move(table);
    }
  }

  // The columns that are stored with a view may be out of date.
  bool Describe(Table& view) {
    try {
      for (const auto& row : connection_.Rows("DESCRIBE SELECT * FROM " + view.Sql())) {
        view.columns.push_back(ColumnOfType(row[0], row[1]));
      }
      return true;
    } catch (const BadInput& error) {
      contents_.unreadable_views.emplace_back(view, error.what());
      return false;
    }
  }

  void ReadColumns() {
    for (const auto& row : connection_.Rows(
             fmt::format("SELECT schema_name, table_name, column_name, data_type, is_nullable, "
                         "comment FROM duckdb_columns() WHERE {} ORDER BY column_index",
                         kOwnDatabase))) {
      Table* table = Find(row[0], row[1]);
      if (table == nullptr) continue;
      if (table->kind == Table::Kind::kTable) {
        table->columns.emplace_back(ColumnOfType(row[2], row[3])).nullable = row[4] == "true";
      }
      if (Column* column = ColumnNamed(*table, row[2])) column->comment = row[5];
    }
  }

  void ReadConstraints() {
    for (const auto& row : connection_.Rows(fmt::format(R"(
        SELECT schema_name, table_name, constraint_type, to_json(constraint_column_names),
               referenced_table, to_json(referenced_column_names), expression
        FROM duckdb_constraints() WHERE {} ORDER BY constraint_index)",
                                                        kOwnDatabase))) {
      Table* table = Find(row[0], row[1]);
      if (table == nullptr) continue;
      const std::vector<std::string> columns = ColumnsListed(*table, row[3]);
      if (row[2] == "PRIMARY KEY") table->primary_key = columns;
      if (row[2] == "UNIQUE") table->unique_keys.push_back(columns);
      if (row[2] == "CHECK") ReadListedValues(*table, row[6]);
      // A key cannot cross schemas.
      if (Table* target = row[2] == "FOREIGN KEY" ? Find(row[0], row[4]) : nullptr) {
        table->foreign_keys.push_back({columns, target->label, ColumnsListed(*target, row[5])});
      }
    }
  }

  // (column IN ('a', 'b'))
  static void ReadListedValues(Table& table, const std::string& check) {
    const Words words(check);
    if (!words.Is(0, {"("}) || !words.MatchesAt(2, {"in", "("}) ||
        words.Closing(3) + 2 != words.size())
      return;
    Column* column = ColumnNamed(table, words.Meaning(1));
    if (column != nullptr && column->enum_labels.empty()) {
      column->enum_labels = StringsListedAt(words, 3);
    }
  }

  void ReadUniqueIndexes() {
    for (const auto& row :
         connection_.Rows(fmt::format("SELECT schema_name, table_name, sql FROM duckdb_indexes() "
                                      "WHERE {} AND is_unique ORDER BY index_name",
                                      kOwnDatabase))) {
      Table* table = Find(row[0], row[1]);
      if (table == nullptr) continue;
      const Words words(row[2]);
      std::size_t at = 0;
      while (at < words.size() && !words.Is(at, {"("})) ++at;
      std::vector<std::string> key;
      for (; words.Is(at, {"(", ","}) && words.IsName(at + 1); at += 2) {
        const Column* column = ColumnNamed(*table, words.Meaning(at + 1));
        if (column == nullptr) break;
        key.push_back(column->name);
      }
      if (words.Is(at, {")"})) table->unique_keys.push_back(std::move(key));
    }
  }

  const Connection& connection_;
  std::map<std::pair<std::string, std::string>, Table> tables_;
  CatalogueAndErrors contents_;
};

}  // namespace

CatalogueAndErrors ReadCatalogueAndErrors(const Connection& connection) {
  return CatalogueReader(connection).Read();
}

std::map<std::string, std::string> ReadDefinitions(const Connection& connection) {
  std::map<std::string, std::string> definitions;
  for (const auto& row : connection.Rows(fmt::format(
           "SELECT schema_name, table_name, sql FROM duckdb_tables() WHERE {0} UNION ALL "
           "SELECT schema_name, view_name, sql FROM duckdb_views() WHERE {0} AND NOT internal",
           kOwnDatabase))) {
    Table table;
    table.schema = row[0];
    table.name = row[1];
    definitions[table.Sql()] = row[2];
  }
  return definitions;
}

std::string CommentsSql(const Table& table) {
  const bool is_view = table.kind == Table::Kind::kView;
  std::string sql;
  const auto add = [&](std::string_view kind, const std::string& name, const std::string& text) {
    if (!text.empty())
      sql += fmt::format("COMMENT ON {} {} IS {};", kind, name, QuoteLiteral(text));
  };
  add(is_view ? "VIEW" : "TABLE", table.Sql(), table.comment);
  if (is_view) return sql;
  for (const Column& column : table.columns) {
    add("COLUMN", table.Sql() + "." + QuoteIdentifier(column.name), column.comment);
  }
  return sql;
}

}  // namespace gtest_ctx::db::duckdb
