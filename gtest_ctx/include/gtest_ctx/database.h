// Read-only access to a suite's data.
#ifndef GTEST_CTX_DATABASE_H_
#define GTEST_CTX_DATABASE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx {

enum class Engine { kPostgres, kSqlite, kDuckDb, kSnowflake };

struct Query {
  std::string sql;
  std::vector<std::string> parameters = {};  // Bound to $1, $2, ... on every engine.
  std::string subject = {};                  // Fills {subject} in the suite's session settings.
};

struct QueryError {
  enum class Kind {
    kInvalid,   // Not one valid read, or not permitted. It did not run.
    kFailed,    // It began to run: a division by zero, a bad cast.
    kTooLarge,  // Its result passed the limit on rows or bytes.
    kTimedOut,
  };

  Kind kind = Kind::kInvalid;
  std::string message;
  std::string hint = {};  // Details and hints, which differ between server versions.
  bool is_write = false;  // The server refused a write, perhaps one inside a function.
};

struct QueryResult {
  ResultSet data;
  std::optional<QueryError> error = {};
};

// Thread-safe.
class Database {
 public:
  virtual ~Database() = default;

  virtual Engine engine() const = 0;
  virtual const Catalogue& catalogue() const = 0;

  // Runs one statement in a read-only transaction of its own, at the suite's clock and under its
  // timeout. Reopens a dropped connection, and throws Outage when that fails.
  virtual QueryResult Run(const Query& query) const = 0;
};

// Quoting that every engine accepts.
std::string QuoteIdentifier(std::string_view name);
std::string QuoteLiteral(std::string_view text);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_DATABASE_H_
