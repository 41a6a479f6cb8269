#ifndef GTEST_CTX_DB_SNOWFLAKE_PRIVILEGES_H_
#define GTEST_CTX_DB_SNOWFLAKE_PRIVILEGES_H_

#include <string>
#include <vector>

#include "db/snowflake/account.h"

namespace gtest_ctx::db::snowflake {

// How the session could change data, through its role, its secondary roles, PUBLIC or any role that
// those hold. A role whose grants cannot be read counts. Takes a statement for each role.
std::vector<std::string> FindWriteGrants(Account& account);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_PRIVILEGES_H_
