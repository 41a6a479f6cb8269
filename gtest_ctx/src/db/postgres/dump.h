// What a dump's statements mean in a private database, which is not the one that they came from.
#ifndef GTEST_CTX_DB_POSTGRES_DUMP_H_
#define GTEST_CTX_DB_POSTGRES_DUMP_H_

#include <optional>
#include <string>
#include <string_view>

#include "db/postgres/connection.h"
#include "db/words.h"

namespace gtest_ctx::db::postgres {

// What the first lines of a file say about it.
struct DumpHeader {
  bool is_dump = false;
  int major_version = 0;  // Of the server that it came from; 0 when it does not say.
};
DumpHeader ReadDumpHeader(std::string_view text);

// The statement for `database`, on a server of this major version. Nothing when it has no meaning
// there.
std::optional<std::string> Adapted(const std::string& sql, const std::string& database,
                                   int major_version);

// Whether it is one of those with which `pg_dump --clean` starts.
bool Cleans(const Words& words);

// Whether it only sets an object's privileges, owner or comment.
bool Annotates(const Words& words);

// Whether it adds rows or sets a sequence.
bool LoadsData(const Words& words);

// Whether the error says that a schema, table, function, type or other object does not exist.
bool MissesObject(const Reply& error);

// Whether the database is as the statement meant to leave it, in all that a reader can tell.
bool IsHarmless(const Reply& error, const Words& words);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_DUMP_H_
