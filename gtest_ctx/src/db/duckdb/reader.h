// Runs untrusted statements on DuckDB, each on a new connection to a locked database.
#ifndef GTEST_CTX_DB_DUCKDB_READER_H_
#define GTEST_CTX_DB_DUCKDB_READER_H_

#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "db/duckdb/connection.h"
#include "db/streaming_reader.h"

namespace gtest_ctx::db::duckdb {

class Reader final : public StreamingReader {
 public:
  struct Options {
    std::filesystem::path file;
    std::chrono::milliseconds timeout;
    std::string clock_macros;
    std::shared_ptr<const void> keep_alive = {};  // Whatever owns the file.
  };

  Reader(Catalogue catalogue, Options options);

  Engine engine() const override { return Engine::kDuckDb; }
  const Catalogue& catalogue() const override { return catalogue_; }
  QueryResult Run(const Query& query) const override;
  std::optional<QueryError> Stream(const Query& query, const RowVisitor& visit) const override;
  void CloseIdleConnections() const override;

 private:
  // With no `visit`, the result holds the rows.
  QueryResult Execute(const Query& query, const RowVisitor& visit) const;
  Connection Connect() const;

  const Catalogue catalogue_;
  const Options options_;
  mutable std::mutex mutex_;
  mutable std::optional<Instance> instance_;
};

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_READER_H_
