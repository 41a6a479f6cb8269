// What the server's own tables say about a database and a login.
#ifndef GTEST_CTX_DB_POSTGRES_CATALOGUE_H_
#define GTEST_CTX_DB_POSTGRES_CATALOGUE_H_

#include <map>
#include <string>
#include <vector>

#include "db/postgres/connection.h"
#include "gtest_ctx/catalogue.h"

namespace gtest_ctx::db::postgres {

// A condition on pg_namespace, as `n`, that leaves out the server's own schemas.
inline constexpr const char* kUserSchema =
    "n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'";

// The kind of a built-in type's values. A numeric is kDecimal here.
Value::Kind KindOfType(Oid type);

// What the connection's login can read.
Catalogue ReadCatalogue(Connection& connection);

// The time zone and the order of a date's fields, as settings, where ALTER DATABASE chose them.
std::map<std::string, std::string> ReadTimeSettings(Connection& connection);

// "view recent_orders", "function is_late": those whose definition reads the clock.
std::vector<std::string> FindClockReads(Connection& connection);

// "it is a superuser", "it can change payments": also through any role that it can become.
std::vector<std::string> FindWritePrivileges(Connection& connection);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_CATALOGUE_H_
