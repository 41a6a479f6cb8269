// What a statement must pass before Snowflake sees it. Snowflake has no read-only transaction, so
// beside the role's privileges this is all that keeps a statement to one read.
#ifndef GTEST_CTX_DB_SNOWFLAKE_GUARD_H_
#define GTEST_CTX_DB_SNOWFLAKE_GUARD_H_

#include <optional>
#include <string>
#include <string_view>

#include "types/snowflake/description.h"

namespace gtest_ctx::db::snowflake {

using gtest_ctx::snowflake::Description;

// Why the statement must not be sent. `visible` is null unless the arm has `tables`.
std::optional<std::string> FindRefusal(std::string_view sql, const Description& description,
                                       const Catalogue* visible);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_GUARD_H_
