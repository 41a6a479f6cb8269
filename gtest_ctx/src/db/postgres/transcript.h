// Turns what one session sent to the server into queries that can each be judged and run alone.
#ifndef GTEST_CTX_DB_POSTGRES_TRANSCRIPT_H_
#define GTEST_CTX_DB_POSTGRES_TRANSCRIPT_H_

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "db/words.h"

namespace gtest_ctx::db::postgres {

class Transcript {
 public:
  using Settings = std::map<std::string, std::string>;

  // A query that ran after one of `expected` was changed is reported with the change written in.
  explicit Transcript(Settings expected) : expected_(std::move(expected)) {}

  // `sql` may hold several statements. Those that read nothing add no query, and what is not
  // understood is added as it is.
  void Add(const std::string& sql, std::vector<std::string>& queries);

 private:
  std::string QueryIn(const std::string& sql);
  std::string Executed(const std::string& sql, const Words& words) const;
  bool NoteSetting(const Words& words);
  std::string UnderChangedSettings(const std::string& query) const;

  Settings expected_;
  Settings of_session_;
  Settings of_transaction_;
  std::map<std::string, std::string> prepared_;
};

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_TRANSCRIPT_H_
