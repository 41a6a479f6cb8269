// Reading a statement's rows or its error from the server, as our own values.
#ifndef GTEST_CTX_DB_POSTGRES_FETCH_H_
#define GTEST_CTX_DB_POSTGRES_FETCH_H_

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "db/postgres/connection.h"
#include "db/streaming_reader.h"

namespace gtest_ctx::db::postgres {

// How long past its own timeout the server may stay silent. A function can catch the timeout.
inline constexpr std::chrono::seconds kGrace(2);

struct ResultColumn {
  std::string name;
  Oid type = 0;
};

// From the type's text form.
Value ValueOf(Oid type, std::string_view text);

// Means the same whatever standard_conforming_strings is.
std::string Literal(std::string_view text);

struct ErrorReport {
  std::string state = {};  // SQLSTATE.
  std::string message = {};
  std::string hint = {};
  std::string routine = {};   // Of the server's own code.
  bool has_position = false;  // In the statement's text.
};

// `kind` says how far the statement got, where its SQLSTATE does not. Throws Outage for a full
// disk.
QueryError ErrorOf(const ErrorReport& report, QueryError::Kind kind);
QueryResult Failure(const Reply& reply, QueryError::Kind kind, std::chrono::milliseconds timeout);

struct Fetched {
  QueryResult result;
  std::vector<Oid> types = {};  // Of its columns.
  bool is_cut_short = false;    // By the deadline or the result's size. The server is still busy.
};

// Of the statement whose replies come next. With no `visit`, the result holds the rows.
Fetched Fetch(Connection& connection, Deadline deadline, std::chrono::milliseconds timeout,
              const RowVisitor& visit);

// Fetches in a transaction, and adds the values' meanings.
struct Answer {
  QueryResult result;
  std::vector<std::string> notices = {};
};
Answer FetchWithNotices(Connection& connection, std::chrono::milliseconds timeout,
                        const RowVisitor& visit);

// A notice can carry data as a row does, so comparisons take it for one.
QueryResult WithNoticesAsRows(Answer answer);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_FETCH_H_
