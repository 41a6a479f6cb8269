// Reads what money, padded text, intervals and arrays stand for.
#ifndef GTEST_CTX_DB_POSTGRES_MEANINGS_H_
#define GTEST_CTX_DB_POSTGRES_MEANINGS_H_

#include <functional>
#include <vector>

#include "db/postgres/connection.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::db::postgres {

// Attaches a meaning to each such value. `types` has one for each column. For arrays and money it
// asks the server, which displaces the unnamed prepared statement.
//
// REQUIRES: the connection is in a transaction with the settings under which `data` was written,
// or is idle, and `begin` starts such a one.
void AddMeanings(Connection& connection, const std::vector<Oid>& types, ResultSet& data,
                 const std::function<void()>& begin = nullptr);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_MEANINGS_H_
