#ifndef GTEST_CTX_DB_POSTGRES_WATCHED_LOGIN_H_
#define GTEST_CTX_DB_POSTGRES_WATCHED_LOGIN_H_

#include <map>
#include <memory>
#include <string>

#include "db/postgres/server.h"
#include "db/source.h"

namespace gtest_ctx::db::postgres {

// A new login with the privileges of `role`, whose statements go to the server's log. Its
// sessions start with `settings`.
std::unique_ptr<WatchedLogin> WatchLogin(const PrivateDatabase& database, const std::string& role,
                                         const std::map<std::string, std::string>& settings);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_WATCHED_LOGIN_H_
