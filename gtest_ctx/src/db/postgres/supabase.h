// Stand-ins for what a Supabase project has before its first migration, and its dumps leave out.
// Each is added only once the setup turns out to lack it, so a setup's own always wins.
#ifndef GTEST_CTX_DB_POSTGRES_SUPABASE_H_
#define GTEST_CTX_DB_POSTGRES_SUPABASE_H_

#include <string>
#include <string_view>

#include "db/postgres/connection.h"

namespace gtest_ctx::db::postgres::supabase {

// Whether the SQL names one of the platform's roles or auth functions.
bool IsMentionedIn(std::string_view sql);

// Whether the server's error message is about a table in one of the platform's schemas.
bool OwnsMissingTable(std::string_view message);

// The statement that creates a role with no login, and with the attributes that it has on the
// platform if it is one of those.
std::string CreateRole(const std::string& name);

// Adds the stand-in for what the server's error message misses, and returns its name. Empty when
// there is none, or the database has it. `mentioned` says whether the setup named the platform.
std::string Supply(Connection& admin, std::string_view message, bool mentioned);

// Adds what functions' bodies name, which nothing checked as they were created.
std::string SupplyForFunctions(Connection& admin);

}  // namespace gtest_ctx::db::postgres::supabase

#endif  // GTEST_CTX_DB_POSTGRES_SUPABASE_H_
