// Runs untrusted statements on SQLite.
#ifndef GTEST_CTX_DB_SQLITE_READER_H_
#define GTEST_CTX_DB_SQLITE_READER_H_

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "db/pool.h"
#include "db/sqlite/authorizer.h"
#include "db/sqlite/connection.h"
#include "db/streaming_reader.h"

namespace gtest_ctx::db::sqlite {

class Reader final : public StreamingReader {
 public:
  struct Options {
    std::filesystem::path file;
    std::chrono::milliseconds timeout;
    Clock clock;
    std::optional<Visibility> visible = {};       // Everything when not set.
    std::shared_ptr<const void> keep_alive = {};  // Whatever owns the file.
  };

  Reader(Catalogue catalogue, Options options);

  Engine engine() const override { return Engine::kSqlite; }
  const Catalogue& catalogue() const override { return catalogue_; }
  QueryResult Run(const Query& query) const override;
  std::optional<QueryError> Stream(const Query& query, const RowVisitor& visit) const override;
  void CloseIdleConnections() const override { connections_.CloseIdle(); }

 private:
  // With no `visit`, the result holds the rows.
  QueryResult Execute(const Query& query, const RowVisitor& visit) const;
  std::unique_ptr<Connection> Connect() const;

  const Catalogue catalogue_;
  const Options options_;
  mutable Pool<Connection> connections_;
};

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_READER_H_
