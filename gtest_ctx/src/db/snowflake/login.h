// A suite's `database`, as options for the driver.
#ifndef GTEST_CTX_DB_SNOWFLAKE_LOGIN_H_
#define GTEST_CTX_DB_SNOWFLAKE_LOGIN_H_

#include <filesystem>
#include <map>
#include <string>

#include "gtest_ctx/suite.h"

namespace gtest_ctx::db::snowflake {

struct Login {
  std::filesystem::path driver;  // Empty when the suite names none.
  // The driver passes on those that it does not know, as the session's parameters.
  std::map<std::string, std::string> options;
};

// Also hides the login's secrets in all later output. Throws BadInput.
Login ReadLogin(const DatabaseSpec& spec);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_LOGIN_H_
