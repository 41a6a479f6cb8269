// What a statement must pass before a server sees it. Privileges are the real boundary; these
// checks cover what any login may do, even in a read-only transaction.
#ifndef GTEST_CTX_DB_POSTGRES_GUARD_H_
#define GTEST_CTX_DB_POSTGRES_GUARD_H_

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "db/words.h"

namespace gtest_ctx::db::postgres {

struct Guard {
  // On a server that is not ours, where we cannot take privileges away.
  bool foreign_server = false;
  // Relations that the login can read and the arm must not: schema and name, with an empty schema
  // for those that the search path finds.
  std::set<std::pair<std::string, std::string>> hidden = {};

  // Why the statement must not be sent.
  std::optional<std::string> Refusal(std::string_view sql, const Words& words) const;
};

// Whether it starts as a query does. For syntax that is newer than our parser.
bool StartsAsRead(const Words& words);

// Whether it may leave something in the session that a rollback does not undo.
bool MarksSession(const Words& words);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_GUARD_H_
