// The one way by which statements reach Snowflake, where they are counted.
#ifndef GTEST_CTX_DB_SNOWFLAKE_ACCOUNT_H_
#define GTEST_CTX_DB_SNOWFLAKE_ACCOUNT_H_

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "db/pool.h"
#include "db/snowflake/connection.h"
#include "db/streaming_reader.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::db::snowflake {

// Thread-safe. It checks no statement, and throws as Connection does.
class Account {
 public:
  explicit Account(const DatabaseSpec& spec);

  // Under the suite's timeout.
  QueryResult Run(const std::string& sql);
  // Our own statements get longer, since the catalogue is slow and a table may be large.
  QueryResult RunOwn(const std::string& sql);
  std::optional<QueryError> Stream(const std::string& sql, const RowVisitor& visit);

  void CloseIdleConnections();
  std::int64_t statements_sent() const { return sent_; }

 private:
  std::optional<QueryError> Send(Pool<Connection>& pool, const std::string& sql,
                                 const RowSink& sink);
  QueryResult Collect(Pool<Connection>& pool, const std::string& sql);

  const Login login_;
  const Driver driver_;
  Pool<Connection> short_timeout_;
  Pool<Connection> long_timeout_;
  std::atomic<std::int64_t> sent_ = 0;
};

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_ACCOUNT_H_
