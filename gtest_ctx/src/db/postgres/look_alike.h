// An empty private database that behaves as one on another server does.
#ifndef GTEST_CTX_DB_POSTGRES_LOOK_ALIKE_H_
#define GTEST_CTX_DB_POSTGRES_LOOK_ALIKE_H_

#include <memory>

#include "db/postgres/connection.h"
#include "db/postgres/server.h"

namespace gtest_ctx::db::postgres {

struct LookAlike {
  std::shared_ptr<PrivateDatabase> database;
  // False when this machine lacks the original's collation, and the nearest one stands in.
  bool sorts_alike = true;
};

// With the collation of the database that `original` is connected to, and those of its settings
// that can change a result.
LookAlike CreateLookAlike(Connection& original);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_LOOK_ALIKE_H_
