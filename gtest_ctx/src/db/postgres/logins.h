// Logins on the private server that can read and do nothing else.
#ifndef GTEST_CTX_DB_POSTGRES_LOGINS_H_
#define GTEST_CTX_DB_POSTGRES_LOGINS_H_

#include <string>

#include "db/postgres/connection.h"
#include "db/postgres/server.h"
#include "gtest_ctx/catalogue.h"

namespace gtest_ctx::db::postgres {

// Leaves a new login nothing but what it is granted, whatever the setup gave away.
void RevokeFromPublic(Connection& admin);

// With the functions that the views and policies call.
void GrantSelect(Connection& admin, const Catalogue& visible, const std::string& role);

// Returns the name of a new login that can read `visible` in the database.
std::string CreateReaderRole(const PrivateDatabase& database, const Catalogue& visible);

// Makes the row-level security policies that apply to `model` apply to `role` too, and lets it call
// the model's functions. Membership would do that, but also hand over the model's right to write.
void SharePolicies(Connection& admin, const std::string& model, const std::string& role);

// The login for other programs that has the rights of `reader`.
std::string WatchedRoleOf(const std::string& reader);

// It may also take `suite_role`, if that is not empty and can be kept from writing to the database.
void CreateWatchedRole(const PrivateDatabase& database, const std::string& reader,
                       const std::string& suite_role);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_LOGINS_H_
