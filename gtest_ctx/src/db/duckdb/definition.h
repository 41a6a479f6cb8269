// Takes apart the CREATE statements that DuckDB stores, which it writes in one fixed layout.
#ifndef GTEST_CTX_DB_DUCKDB_DEFINITION_H_
#define GTEST_CTX_DB_DUCKDB_DEFINITION_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::db::duckdb {

class TableDefinition {
 public:
  enum class Constraints { kAll, kNoForeignKeys, kNone };

  // Throws BadInput unless the statement has that many columns.
  TableDefinition(std::string_view sql, std::size_t columns);

  bool IsGenerated(std::size_t column) const;
  void MakeStored(std::size_t column);

  // What goes between the brackets of CREATE TABLE.
  std::string Body(Constraints kept) const;

 private:
  std::vector<std::string> columns_;
  std::vector<std::string> constraints_;
};

// The query in a CREATE VIEW. Throws BadInput.
std::string QueryOfView(std::string_view sql);

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_DEFINITION_H_
