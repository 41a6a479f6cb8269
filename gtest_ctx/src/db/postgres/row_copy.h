#ifndef GTEST_CTX_DB_POSTGRES_ROW_COPY_H_
#define GTEST_CTX_DB_POSTGRES_ROW_COPY_H_

#include <string>

#include "db/postgres/connection.h"

namespace gtest_ctx::db::postgres {

// Adds the rows that pass `filter` to the table of the same name in `target`, in the order in which
// they are stored. A partitioned table is read whole, and a parent without its children.
void CopyRows(Connection& source, Connection& target, const std::string& table,
              const std::string& filter);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_ROW_COPY_H_
