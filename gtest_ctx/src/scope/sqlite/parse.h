// SQLite's statements, read by SQLite's own rules. Safe on any text and any thread.
#ifndef GTEST_CTX_SCOPE_SQLITE_PARSE_H_
#define GTEST_CTX_SCOPE_SQLITE_PARSE_H_

#include <string_view>

#include "sql/parse.h"

namespace gtest_ctx::scope::sqlite {

// What the same text means differs with the library's version, its build and the schema.
struct Quirks {
  bool unwraps_listed_subquery = false;  // x IN ((SELECT ...)) looks at every row, not the first.
  bool patterns_match_blobs = false;
  bool has_truth_column = false;  // One that is called "true" or "false".
};

// As Semantics::parse. What it cannot read is kUnsupported, since a newer SQLite may.
sql::Parsed ParseQuery(std::string_view sql, const Quirks& quirks);

// Whether the text is one command that controls a transaction, or one PRAGMA that shows only the
// schema or an option of the connection.
bool IsHarmlessCommand(std::string_view sql);

}  // namespace gtest_ctx::scope::sqlite

#endif  // GTEST_CTX_SCOPE_SQLITE_PARSE_H_
