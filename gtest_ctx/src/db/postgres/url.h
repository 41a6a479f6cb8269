// A connection URL that a user gave, whose password must reach no message and no command line.
#ifndef GTEST_CTX_DB_POSTGRES_URL_H_
#define GTEST_CTX_DB_POSTGRES_URL_H_

#include <string>

#include "gtest_ctx/error.h"

namespace gtest_ctx::db::postgres {

struct ParsedUrl {
  std::string without_password;  // In libpq's keywords.
  std::string password;
};

// Takes a URL or libpq's keywords. Throws BadInput, which quotes no part of it.
ParsedUrl ParseUrl(const std::string& url, const Location& where);

// The server's command-line options that it gives. REQUIRES: it parses.
std::string OptionsIn(const std::string& url);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_URL_H_
