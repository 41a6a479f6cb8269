// What a client asked of the server and what it got, still in the wire's encoding.
#ifndef GTEST_CTX_DB_PROXY_EXCHANGE_H_
#define GTEST_CTX_DB_PROXY_EXCHANGE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "db/postgres/fetch.h"

namespace gtest_ctx::db::proxy {

// Which values are binary, as Bind gives it: no code for none, one for all, or one for each.
struct Formats {
  std::vector<std::uint16_t> codes = {};

  bool IsBinary(std::size_t index) const {
    if (codes.size() == 1) return codes.front() != 0;
    return index < codes.size() && codes[index] != 0;
  }
};

struct Prepared {
  std::string name = {};
  std::string sql = {};
  std::vector<std::uint32_t> types = {};  // Of the parameters. 0 leaves one to the server.
};

// A statement with its values. A simple query is one too, and may hold several statements.
struct Portal {
  std::shared_ptr<const Prepared> statement = {};
  std::vector<std::optional<std::string>> values = {};
  Formats value_formats = {};
  Formats result_formats = {};
  bool is_simple_query = false;
};

// The answer to one statement.
struct Outcome {
  std::string rows = {};  // The bodies of its DataRow messages, end to end.
  std::int64_t row_count = 0;
  bool holds_all_rows = true;
  bool is_complete = false;       // False when the portal has more rows, or the session ended.
  bool continues_portal = false;  // An earlier Execute took its first rows.
  Formats formats = {};           // Of a simple query's columns.
  std::vector<std::string> notices = {};
  std::optional<postgres::ErrorReport> error = {};
  bool failed_to_parse = false;
};

struct Exchange {
  std::shared_ptr<const Portal> portal = {};  // Null when we do not know what ran.
  std::vector<Outcome> outcomes = {};
  // When the server then said that it was ready: 'I' outside a transaction, else 'T' or 'E'.
  std::optional<char> transaction_status = {};
  std::uint64_t order = 0;  // Among all the sessions of a login.
};

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_EXCHANGE_H_
