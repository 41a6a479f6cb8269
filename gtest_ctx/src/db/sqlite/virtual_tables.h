// Virtual tables, such as FTS5's, and the ordinary tables in which they keep their rows.
#ifndef GTEST_CTX_DB_SQLITE_VIRTUAL_TABLES_H_
#define GTEST_CTX_DB_SQLITE_VIRTUAL_TABLES_H_

#include <optional>
#include <string>
#include <vector>

#include "db/sqlite/connection.h"

namespace gtest_ctx::db::sqlite {

// Names are in lower case.
struct VirtualTable {
  std::string name;
  bool is_full_text = false;
  std::vector<std::string> shadow_tables = {};
  // The table whose text it indexes, if it keeps none itself. Empty when the text is kept nowhere.
  std::optional<std::string> content = {};
  std::string content_rowid = "rowid";
};

std::vector<VirtualTable> ReadVirtualTables(const Connection& connection);

// After rows were deleted, which an index would otherwise still find or count.
void RebuildFullTextIndexes(const Connection& copy);

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_VIRTUAL_TABLES_H_
