// What an untrusted statement may not be, beyond what a locked database refuses by itself.
#ifndef GTEST_CTX_DB_DUCKDB_GUARD_H_
#define GTEST_CTX_DB_DUCKDB_GUARD_H_

#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx::db::duckdb {

struct Screened {
  std::string statement = {};  // What to run: from its first word, without a closing semicolon.
  std::optional<std::string> refusal = {};
};

// Passes one statement that starts like a query, and calls no function that acts on the
// database as a whole, reads files, or runs SQL from a string.
Screened Screen(std::string_view sql);

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_GUARD_H_
