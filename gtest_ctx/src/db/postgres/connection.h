// libpq, with ownership and deadlines.
#ifndef GTEST_CTX_DB_POSTGRES_CONNECTION_H_
#define GTEST_CTX_DB_POSTGRES_CONNECTION_H_

#include <libpq-fe.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::db::postgres {

struct ClearResult {
  void operator()(PGresult* result) const { PQclear(result); }
};
using Reply = std::unique_ptr<PGresult, ClearResult>;

bool IsError(const Reply& reply);
// One of the PG_DIAG_ fields, or "".
std::string ErrorField(const Reply& reply, int field);

// A statement of our own that the server refused.
class ServerError : public BadInput {
 public:
  explicit ServerError(const Reply& reply);
};

// The connection broke, or the server fell silent past a deadline.
class Disconnected : public Outage {
 public:
  using Outage::Outage;
};

using TextRows = std::vector<std::vector<std::string>>;  // NULL is "".

using Keywords = std::map<std::string, std::string>;  // Of libpq's, such as "options".

// Used by one thread at a time. Every call may throw Disconnected.
class Connection {
 public:
  // Takes a URL or libpq's keywords. Throws LastingOutage when the server rejects the login, and
  // Outage when it cannot be reached.
  explicit Connection(const std::string& address, const Keywords& overrides = {});
  ~Connection();  // Cancels what is still running.
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  PGconn* get() const { return handle_.get(); }
  std::string version() const;

  // Takes what a PQsend function returned.
  void Sent(int success) const;
  // Whether Next can answer without waiting, by the deadline.
  bool Await(Deadline deadline) const;
  // The next reply to a statement that was sent; null after its last, and at the deadline.
  Reply Next(Deadline deadline = Deadline::max()) const;
  // The first error among the remaining replies, or else the last; null at the deadline. Stops
  // early at the start of a COPY.
  Reply Finish(Deadline deadline = Deadline::max()) const;

  // Runs any number of statements. An error is a reply like any other.
  Reply Try(const std::string& sql, Deadline deadline = Deadline::max()) const;
  // The last statement's rows. Throws ServerError.
  TextRows Execute(const std::string& sql, Deadline deadline = Deadline::max()) const;

  // A pipeline sends several statements in one round trip. Their replies are read in order, and
  // after an error the server skips the rest.
  void StartPipeline() const;
  void Queue(const std::string& statement) const;
  void SendPipeline() const;
  // Drops the replies that were not read. Returns whether none of them was an error or skipped.
  bool EndPipeline(Deadline deadline) const;

  // For after a statement has answered with PGRES_COPY_IN.
  void PutCopyData(std::string_view data) const;
  Reply EndCopy() const;

 private:
  struct Close {
    void operator()(PGconn* handle) const { PQfinish(handle); }
  };

  [[noreturn]] void ThrowDisconnected() const;

  std::unique_ptr<PGconn, Close> handle_;
};

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_CONNECTION_H_
