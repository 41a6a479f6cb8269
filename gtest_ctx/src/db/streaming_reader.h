// Reading more rows than memory should hold.
#ifndef GTEST_CTX_DB_STREAMING_READER_H_
#define GTEST_CTX_DB_STREAMING_READER_H_

#include <algorithm>
#include <chrono>
#include <functional>
#include <optional>

#include "gtest_ctx/database.h"
#include "types/session_state.h"

namespace gtest_ctx::db {

using RowVisitor = std::function<void(const Row&)>;

// How long a whole stream may take, given the timeout for one statement.
inline std::chrono::milliseconds StreamTimeout(std::chrono::milliseconds timeout) {
  return std::max<std::chrono::milliseconds>(timeout, std::chrono::minutes(10));
}

class StreamingReader : public Database {
 public:
  // Like Run, for our own statements, with no limit on rows. The timeout is for the wait for each
  // row. A statement that needs a materialised view WITH NO DATA gives no rows. `visit` must not
  // use this reader, and sees rows again if a dropped connection is reopened.
  virtual std::optional<QueryError> Stream(const Query& query, const RowVisitor& visit) const = 0;

  // Runs another program's statement again as it would run in that session. Its notices come back
  // as rows.
  virtual QueryResult RunInSession(const Query& query, const SessionState& /*state*/) const {
    return Run(query);
  }

  // They are opened again when they are needed.
  virtual void CloseIdleConnections() const = 0;
};

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_STREAMING_READER_H_
