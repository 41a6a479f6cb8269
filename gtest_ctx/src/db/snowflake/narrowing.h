// The leak check's stand-in for a copy: the same statement, with a subquery of the selected rows in
// the place of each table, and with each view written out.
#ifndef GTEST_CTX_DB_SNOWFLAKE_NARROWING_H_
#define GTEST_CTX_DB_SNOWFLAKE_NARROWING_H_

#include <optional>
#include <string>

#include "db/copy.h"
#include "types/snowflake/description.h"

namespace gtest_ctx::db::snowflake {

struct Narrowing {
  Selection selection;
  Doubts doubts = {};
};

// The text to send, or why there is none.
struct Prepared {
  std::string sql = {};
  std::optional<std::string> refusal = {};
};

// Refuses a statement that may read rows in some way that an edit would not reach.
Prepared Narrow(const std::string& sql, const Narrowing& narrowing,
                const gtest_ctx::snowflake::Description& description);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_NARROWING_H_
