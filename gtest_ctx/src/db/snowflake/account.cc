#include "db/snowflake/account.h"

#include <memory>
#include <utility>
#include <vector>

#include "db/results.h"

namespace gtest_ctx::db::snowflake {

Account::Account(const DatabaseSpec& spec)
    : login_(ReadLogin(spec)),
      driver_(LoadDriver(login_.driver, spec.where)),
      short_timeout_(8,
                     [this, timeout = spec.timeout] {
                       return std::make_unique<Connection>(driver_, login_, timeout);
                     }),
      long_timeout_(2, [this, timeout = StreamTimeout(spec.timeout)] {
        return std::make_unique<Connection>(driver_, login_, timeout);
      }) {}

QueryResult Account::Run(const std::string& sql) { return Collect(short_timeout_, sql); }

QueryResult Account::RunOwn(const std::string& sql) { return Collect(long_timeout_, sql); }

std::optional<QueryError> Account::Stream(const std::string& sql, const RowVisitor& visit) {
  std::vector<std::string> columns;
  return Send(long_timeout_, sql, {columns, [&](const Row& row) {
                                     visit(row);
                                     return true;
                                   }});
}

void Account::CloseIdleConnections() {
  short_timeout_.CloseIdle();
  long_timeout_.CloseIdle();
}

// The driver renews its session and repeats a request that is lost, so nothing is sent twice here.
std::optional<QueryError> Account::Send(Pool<Connection>& pool, const std::string& sql,
                                        const RowSink& sink) {
  Pool<Connection>::Lease lease(pool);
  Connection& connection = lease.Get();
  ++sent_;
  try {
    std::optional<QueryError> error = connection.Fetch(sql, sink);
    if (error && error->kind == QueryError::Kind::kTimedOut) lease.Close();
    return error;
  } catch (const Outage&) {
    lease.Close();
    throw;
  }
}

QueryResult Account::Collect(Pool<Connection>& pool, const std::string& sql) {
  QueryResult result;
  RowCollector rows(result.data);
  result.error =
      Send(pool, sql, {result.data.columns, [&](Row row) { return rows.Add(std::move(row)); }});
  if (result.error) result.data = {};
  return result;
}

}  // namespace gtest_ctx::db::snowflake
