// What a reader's statements may do, as SQLite asks while it compiles them.
#ifndef GTEST_CTX_DB_SQLITE_AUTHORIZER_H_
#define GTEST_CTX_DB_SQLITE_AUTHORIZER_H_

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "db/sqlite/connection.h"
#include "gtest_ctx/catalogue.h"

namespace gtest_ctx::db::sqlite {

// For an arm that is limited to some tables. Names are in lower case.
struct Visibility {
  Visibility(const Connection& connection, const Catalogue& whole, const Catalogue& visible);

  std::set<std::string> hidden;
  std::set<std::string> behind_views;  // The visible views, and all that they read.
  // Each table and column whose text a visible full-text table shows.
  std::set<std::pair<std::string, std::string>> indexed_columns;
};

// Lets the connection read and nothing else. `visible` must outlive it.
void Authorize(const Connection& connection, const std::optional<Visibility>& visible);

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_AUTHORIZER_H_
