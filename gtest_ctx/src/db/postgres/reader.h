// Runs untrusted statements on PostgreSQL.
#ifndef GTEST_CTX_DB_POSTGRES_READER_H_
#define GTEST_CTX_DB_POSTGRES_READER_H_

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "db/pool.h"
#include "db/postgres/connection.h"
#include "db/postgres/guard.h"
#include "db/source.h"

namespace gtest_ctx::db::postgres {

// What every reading transaction of a suite has in common.
struct Session {
  std::map<std::string, std::string> settings = {};
  std::chrono::milliseconds timeout = {};
  Clock clock = {};
  Location where = {};

  // Starts a read-only transaction under these settings. Throws BadInput for a bad one.
  void Begin(Connection& connection, const std::string& subject) const;
};

Session SessionOf(const DatabaseSpec& spec, const SourceOptions& options);

struct Connections : Pool<Connection> {
  using Pool::Pool;
  // To our own server, with no pooler or network between.
  bool is_private = false;
};

std::shared_ptr<Connections> ForeignConnections(const std::string& url);
// `keep_alive` is let go after the last connection has closed.
std::shared_ptr<Connections> PrivateConnections(const std::string& address,
                                                std::shared_ptr<const void> keep_alive = nullptr);

// How to run a statement with the rights of the watched program that sent it.
struct WatchedAccess {
  std::string address = {};
  bool has_roles = true;  // Whether the program's roles exist there.
};

class Reader final : public StreamingReader {
 public:
  Reader(std::shared_ptr<Connections> connections, Catalogue catalogue, Session session,
         Guard guard = {}, WatchedAccess watched = {});

  Engine engine() const override { return Engine::kPostgres; }
  const Catalogue& catalogue() const override { return catalogue_; }
  QueryResult Run(const Query& query) const override;
  std::optional<QueryError> Stream(const Query& query, const RowVisitor& visit) const override;
  QueryResult RunInSession(const Query& query, const SessionState& state) const override;
  void CloseIdleConnections() const override;

 private:
  // An idle connection for RunInSession.
  struct Spare {
    std::unique_ptr<Connection> connection;
    std::set<std::string> custom_settings;  // That it has had.
  };

  // With no `visit`, the result holds the rows.
  QueryResult Execute(const Query& query, const RowVisitor& visit) const;

  const std::shared_ptr<Connections> connections_;
  const Catalogue catalogue_;
  const Session session_;
  const Guard guard_;
  const WatchedAccess watched_;

  mutable std::mutex mutex_;
  mutable Spare spare_;
};

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_READER_H_
