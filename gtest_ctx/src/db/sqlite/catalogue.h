#ifndef GTEST_CTX_DB_SQLITE_CATALOGUE_H_
#define GTEST_CTX_DB_SQLITE_CATALOGUE_H_

#include <string_view>

#include "db/sqlite/connection.h"
#include "gtest_ctx/catalogue.h"

namespace gtest_ctx::db::sqlite {

// What a column declared with this type is meant to hold. SQLite lets it hold anything.
Value::Kind KindOfDeclared(std::string_view type);

Catalogue ReadCatalogue(const Connection& connection);

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_CATALOGUE_H_
