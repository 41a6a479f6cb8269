// A login for another program, through which we see all that it sends and gets.
#ifndef GTEST_CTX_DB_WATCHED_LOGIN_H_
#define GTEST_CTX_DB_WATCHED_LOGIN_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gtest_ctx/database.h"
#include "types/session_state.h"

namespace gtest_ctx::db {

// What a check of another program's statement needs, besides its text and its result.
struct Observation {
  SessionState session = {};
  // What to compare with the caller's copy, where that is more than the result: with the rows that
  // were not fetched, or with the notices.
  std::optional<QueryResult> to_check = {};
  bool is_plan = false;  // The program got only the statement's plan.
  bool showed_data_before_error = false;
  std::string doubt =
      {};  // Why the text or the session may not be what really ran, and the remedy.
};

struct SeenStatement {
  // It stands alone: its values are written in, and a fetch is its cursor's query.
  std::string sql;
  std::optional<std::string> subject = {};  // Whose URL it came through.
  QueryResult result = {};
  std::int64_t row_count = 0;  // Sent to the program.
  Observation observation = {};
};

// Thread-safe. Its sessions end with it.
class WatchedLogin {
 public:
  virtual ~WatchedLogin() = default;

  // With a subject, sessions start with the suite's settings.
  virtual std::string Url(const std::optional<std::string>& subject) = 0;

  // What was sent since the last call, in order. It waits for the statements that are running. A
  // session's state has those of `setting_names` that are set. Throws Outage once anything may
  // have been missed.
  virtual std::vector<SeenStatement> TakeStatements(const std::set<std::string>& setting_names) = 0;

  // Whether any program has logged in.
  virtual bool was_used() const = 0;
};

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_WATCHED_LOGIN_H_
