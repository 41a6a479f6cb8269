// One session with Snowflake.
#ifndef GTEST_CTX_DB_SNOWFLAKE_CONNECTION_H_
#define GTEST_CTX_DB_SNOWFLAKE_CONNECTION_H_

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "db/snowflake/driver.h"
#include "db/snowflake/login.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::db::snowflake {

struct RowSink {
  std::vector<std::string>& columns;
  std::function<bool(Row)> add;  // False once the result is too large.
};

// Used by one thread at a time. No message of its own shows a secret.
class Connection {
 public:
  // Both Snowflake and we end a statement at `timeout`. Throws BadInput for an option that the
  // driver refuses, LastingOutage for credentials that Snowflake refuses, and otherwise Outage.
  Connection(const Driver& driver, const Login& login, std::chrono::milliseconds timeout);

  // After it times out or throws Outage, the connection must not be used again.
  std::optional<QueryError> Fetch(const std::string& sql, const RowSink& sink);

 private:
  struct Handles;
  struct Call;

  std::chrono::milliseconds timeout_;
  std::shared_ptr<Handles> handles_;  // Shared with a call that was given up on.
};

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_CONNECTION_H_
