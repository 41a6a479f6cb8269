// The tables that a login can read.
#ifndef GTEST_CTX_CATALOGUE_H_
#define GTEST_CTX_CATALOGUE_H_

#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/value.h"

namespace gtest_ctx {

struct Column {
  std::string name;
  std::string type;  // As the engine spells it: "numeric(18,2)", "text[]".
  Value::Kind kind = Value::Kind::kText;
  bool nullable = true;
  std::string comment;
  std::vector<std::string> enum_labels;  // From an enum type or a CHECK (column IN (...)).
};

struct ForeignKey {
  std::vector<std::string> columns;
  std::string target;  // A Table::label.
  std::vector<std::string> target_columns;
};

struct Table {
  enum class Kind { kTable, kPartition, kView, kMaterializedView, kForeign };

  std::string schema;  // "main" on SQLite.
  std::string name;
  // What people and models call it: `name` if the search path finds it, else "schema.name".
  std::string label;
  Kind kind = Kind::kTable;
  std::string comment;
  std::vector<Column> columns;
  std::vector<std::string> primary_key;
  std::vector<std::vector<std::string>> unique_keys;  // Apart from the primary key.
  std::vector<ForeignKey> foreign_keys;

  const Column* FindColumn(std::string_view column) const;
  // The qualified and quoted name, for use in SQL.
  std::string Sql() const;
};

struct Catalogue {
  std::vector<Table> tables;  // Sorted by label.

  // Takes a label or "schema.name", unquoted and case-exact.
  const Table* Find(std::string_view name) const;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_CATALOGUE_H_
