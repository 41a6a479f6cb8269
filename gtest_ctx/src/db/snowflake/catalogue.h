#ifndef GTEST_CTX_DB_SNOWFLAKE_CATALOGUE_H_
#define GTEST_CTX_DB_SNOWFLAKE_CATALOGUE_H_

#include "db/snowflake/account.h"
#include "types/snowflake/description.h"

namespace gtest_ctx::db::snowflake {

// Takes eight statements. Throws BadInput when the role cannot use the database, and Outage.
gtest_ctx::snowflake::Description Describe(Account& account, const Location& where);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_CATALOGUE_H_
