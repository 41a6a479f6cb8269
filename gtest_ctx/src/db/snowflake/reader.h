#ifndef GTEST_CTX_DB_SNOWFLAKE_READER_H_
#define GTEST_CTX_DB_SNOWFLAKE_READER_H_

#include <optional>
#include <string>
#include <utility>

#include "db/snowflake/account.h"
#include "db/snowflake/guard.h"
#include "db/snowflake/narrowing.h"
#include "db/source.h"

namespace gtest_ctx::db::snowflake {

class Reader final : public StreamingReader, public gtest_ctx::snowflake::Described {
 public:
  struct Options {
    std::optional<Catalogue> tables = {};  // Nothing for all.
    Clock clock = {};
    std::optional<Narrowing> narrowing = {};
  };

  Reader(Account& account, const Description& description, Options options)
      : account_(account), description_(description), options_(std::move(options)) {}

  Engine engine() const override { return Engine::kSnowflake; }
  const Catalogue& catalogue() const override {
    return options_.tables ? *options_.tables : description_.catalogue;
  }
  const Description& description() const override { return description_; }

  QueryResult Run(const Query& query) const override;
  std::optional<QueryError> Stream(const Query& query, const RowVisitor& visit) const override;
  void CloseIdleConnections() const override { account_.CloseIdleConnections(); }

 private:
  Prepared Prepare(const Query& query) const;

  Account& account_;
  const Description& description_;
  const Options options_;
};

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_READER_H_
