// Says why a setup statement failed, and what to do about it.
#ifndef GTEST_CTX_DB_POSTGRES_SETUP_ERROR_H_
#define GTEST_CTX_DB_POSTGRES_SETUP_ERROR_H_

#include <set>
#include <string>

#include "db/postgres/connection.h"
#include "db/postgres/dump.h"

namespace gtest_ctx::db::postgres {

struct FailedStatement {
  const Connection& connection;
  const std::string& sql;
  const Reply& error;
  Location where;  // Of the statement, or of the row of a COPY.
  DumpHeader header;
  const std::set<std::string>& skipped_extensions;
};

// Throws BadInput, or SqliteSyntaxError where the statement looks like that engine's.
[[noreturn]] void ThrowSetupError(const FailedStatement& failed);

// The line of a COPY's rows that the error is about, from 1; or 0.
int CopyLine(const Reply& error);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_SETUP_ERROR_H_
