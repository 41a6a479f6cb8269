#include "db/postgres/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "base/text.h"
#include "db/postgres/catalogue.h"
#include "db/postgres/clock.h"
#include "db/results.h"
#include "sql/statement.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr std::size_t kConnectionsPerPool = 8;
constexpr Oid kNumericType = 1700;

// How long past its own timeout the server may stay silent. A function can catch the timeout.
constexpr std::chrono::seconds kGrace(2);
// For our own short statements.
constexpr std::chrono::seconds kHousekeeping(30);

Value ValueAt(const Reply& reply, int column) {
  if (PQgetisnull(reply.get(), 0, column) != 0) return {};
  const std::string_view text = PQgetvalue(reply.get(), 0, column);
  const Oid type = PQftype(reply.get(), column);
  switch (const Value::Kind kind = KindOfType(type)) {
    case Value::Kind::kBoolean:
      return {kind, text == "t" ? "true" : "false"};
    case Value::Kind::kDecimal:
      if (type == kNumericType && text.find_first_not_of("-0123456789") == std::string_view::npos) {
        return {Value::Kind::kInteger, std::string(text)};
      }
      return DecimalValue(text);
    case Value::Kind::kDate:
      return DateValue(text);
    case Value::Kind::kTimestamp:
      return TimestampValue(text);
    default:
      return {kind, std::string(text)};
  }
}

QueryResult Failure(const Reply& reply, QueryError::Kind kind, std::chrono::milliseconds timeout) {
  const std::string state = ErrorField(reply, PG_DIAG_SQLSTATE);
  const std::string message = ErrorField(reply, PG_DIAG_MESSAGE_PRIMARY);
  if (state == "57014") return TimedOut(timeout);
  if (state == "53100") throw Outage("the database's disk is full: " + Printable(message));
  // Privileges and read-only mode are checked as execution starts, before any row is read.
  if (state == "42501" || state == "25006" || state == "08P01") kind = QueryError::Kind::kInvalid;
  const std::string hint =
      ErrorField(reply, PG_DIAG_MESSAGE_DETAIL) + " " + ErrorField(reply, PG_DIAG_MESSAGE_HINT);
  constexpr std::size_t kLongest = 4000;  // It may quote a value of any size.
  return {
      .data = {},
      .error = QueryError{kind, Abbreviate(message, kLongest), Abbreviate(Trim(hint), kLongest)}};
}

// Whether the statement met a materialised view WITH NO DATA. Other errors share the state.
bool MetUnpopulatedView(const Reply& error) {
  return ErrorField(error, PG_DIAG_SQLSTATE) == "55000" &&
         ErrorField(error, PG_DIAG_SOURCE_FUNCTION) == "ExecOpenScanRelation";
}

// A row at a time, so that a huge result is stopped before it is held.
QueryResult Fetch(Connection& connection, Deadline deadline, std::chrono::milliseconds timeout,
                  const RowVisitor& visit) {
  PQsetSingleRowMode(connection.get());
  QueryResult result;
  RowCollector rows(result.data);
  while (const Reply reply = connection.Next(deadline)) {
    const int columns = PQnfields(reply.get());
    if (IsError(reply)) {
      if (visit && MetUnpopulatedView(reply)) continue;
      result = Failure(reply, QueryError::Kind::kFailed, timeout);
    } else if (PQresultStatus(reply.get()) == PGRES_SINGLE_TUPLE) {
      Row row;
      row.reserve(static_cast<std::size_t>(columns));
      for (int i = 0; i < columns; ++i) row.push_back(ValueAt(reply, i));
      if (visit) {
        visit(row);
        deadline = After(timeout + kGrace);
      } else if (!rows.Add(std::move(row))) {
        return TooLarge();
      }
    } else {
      for (int i = 0; i < columns; ++i) result.data.columns.emplace_back(PQfname(reply.get(), i));
    }
  }
  if (PQisBusy(connection.get()) != 0) return TimedOut(timeout);
  return result;
}

// Whatever happens to the statement, the next one finds a clean session or a new one.
class Cleanup {
 public:
  Cleanup(Connections::Lease& lease, Connection& connection, bool reusable)
      : lease_(lease), connection_(connection), reusable_(reusable) {}
  ~Cleanup() {
    if (!reusable_ || !RollBack()) lease_.Close();
  }
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;

 private:
  bool RollBack() {
    if (PQtransactionStatus(connection_.get()) == PQTRANS_ACTIVE) return false;
    try {
      return !IsError(connection_.Try("ROLLBACK; SELECT pg_catalog.pg_advisory_unlock_all()",
                                      After(kHousekeeping)));
    } catch (const Disconnected&) {
      return false;
    }
  }

  Connections::Lease& lease_;
  Connection& connection_;
  bool reusable_;
};

// Means the same whatever standard_conforming_strings is.
std::string EscapedLiteral(std::string_view text) {
  return "E" + QuoteLiteral(ReplaceAll(text, "\\", "\\\\"));
}

}  // namespace

Session SessionOf(const DatabaseSpec& spec, const SourceOptions& options) {
  return {spec.settings, spec.timeout, options.clock, spec.where};
}

void Session::Begin(Connection& connection, const std::string& subject) const {
  // Set in each transaction, so that they also hold through a connection pooler.
  std::string sql = fmt::format(
      "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL TimeZone = UTC;"
      "SET LOCAL DateStyle = 'ISO, MDY'; SET LOCAL IntervalStyle = postgres;"
      "SET LOCAL extra_float_digits = 1; SET LOCAL bytea_output = hex;"
      "SET LOCAL standard_conforming_strings = on;");
  for (const auto& [name, value] : settings) {
    sql += fmt::format("SELECT pg_catalog.set_config({}, {}, true);", EscapedLiteral(name),
                       EscapedLiteral(ReplaceAll(value, "{subject}", subject)));
  }
  sql += fmt::format("SET LOCAL statement_timeout = {}", timeout.count());
  try {
    connection.Execute(sql, After(kHousekeeping));
  } catch (const ServerError& error) {
    // A very short timeout can fire on the statement that sets it.
    if (settings.empty()) throw Disconnected(error.what());
    throw BadInput(where, fmt::format("the database refused 'settings': {}", error.what()));
  }
}

std::shared_ptr<Connections> ConnectionsTo(const std::string& address,
                                           std::shared_ptr<const void> keep_alive) {
  return std::make_shared<Connections>(kConnectionsPerPool,
                                       [address, keep_alive = std::move(keep_alive)] {
                                         return std::make_unique<Connection>(address);
                                       });
}

Reader::Reader(std::shared_ptr<Connections> connections, Catalogue catalogue, Session session,
               Guard guard)
    : connections_(std::move(connections)),
      catalogue_(std::move(catalogue)),
      session_(std::move(session)),
      guard_(std::move(guard)) {}

QueryResult Reader::Run(const Query& query) const { return Execute(query, nullptr); }

std::optional<QueryError> Reader::Stream(const Query& query, const RowVisitor& visit) const {
  return Execute(query, visit).error;
}

QueryResult Reader::Execute(const Query& query, const RowVisitor& visit) const {
  if (auto refusal = sql::Refusal(query.sql)) return Refused(*std::move(refusal));
  const Words words(query.sql);
  if (auto refusal = guard_.Refusal(query.sql, words)) return Refused(*std::move(refusal));
  // libpq would cut the value short there, and so ask about another.
  const auto holds_nul = [](const std::string& text) {
    return text.find('\0') != std::string::npos;
  };
  if (holds_nul(query.subject) || std::ranges::any_of(query.parameters, holds_nul)) {
    return Refused("a value holds a NUL character");
  }

  Connections::Lease lease(*connections_);
  for (bool retried = false;; retried = true) {
    try {
      Connection& connection = lease.Get();
      const Cleanup cleanup(lease, connection, !MarksSession(words));
      return RunOn(connection, query, words, visit);
    } catch (const Disconnected&) {
      if (retried || Interrupted()) throw;
    }
  }
}

QueryResult Reader::RunOn(Connection& connection, const Query& query, const Words& words,
                          const RowVisitor& visit) const {
  if (visit) {
    Session patient = session_;
    patient.timeout = StreamTimeout(session_.timeout);
    patient.Begin(connection, query.subject);
  } else {
    session_.Begin(connection, query.subject);
  }
  const Deadline deadline = After(session_.timeout + kGrace);

  // Preparing takes one statement only, and tells an invalid one from one that fails as it runs.
  const int count = static_cast<int>(query.parameters.size());
  connection.Sent(PQsendPrepare(connection.get(), "",
                                FreezeClock(query.sql, session_.clock).c_str(), 0, nullptr));
  const Reply prepared = connection.Finish(deadline);
  if (!prepared) return TimedOut(session_.timeout);
  if (IsError(prepared)) return Failure(prepared, QueryError::Kind::kInvalid, session_.timeout);
  if (!StartsAsRead(words)) return Refused("only a SELECT may be run");

  std::vector<const char*> values;
  for (const std::string& parameter : query.parameters) values.push_back(parameter.c_str());
  connection.Sent(
      PQsendQueryPrepared(connection.get(), "", count, values.data(), nullptr, nullptr, 0));
  return Fetch(connection, deadline, session_.timeout, visit);
}

}  // namespace gtest_ctx::db::postgres
