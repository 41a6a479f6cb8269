// Opens an empty private database, prints its server's URL, and ends when its input does.
#include <exception>
#include <iostream>
#include <limits>

#include "db/postgres/server.h"
#include "db/source.h"

int main() {
  try {
    const auto source = gtest_ctx::db::Source::Open({}, {});
    std::cout << gtest_ctx::db::postgres::Server::Shared()->Url("postgres") << '\n' << std::flush;
    std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    return 1;
  }
}
