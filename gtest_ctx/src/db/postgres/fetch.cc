#include "db/postgres/fetch.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/text.h"
#include "db/postgres/catalogue.h"
#include "db/postgres/meanings.h"
#include "db/results.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr Oid kNumericType = 1700;

Value ValueAt(const Reply& reply, int column) {
  if (PQgetisnull(reply.get(), 0, column) != 0) return {};
  return ValueOf(PQftype(reply.get(), column), PQgetvalue(reply.get(), 0, column));
}

// Whether the statement met a materialised view WITH NO DATA. Other errors share the state.
bool MetUnpopulatedView(const Reply& error) {
  return ErrorField(error, PG_DIAG_SQLSTATE) == "55000" &&
         ErrorField(error, PG_DIAG_SOURCE_FUNCTION) == "ExecOpenScanRelation";
}

class NoticeCollector {
 public:
  NoticeCollector(Connection& connection, std::vector<std::string>& notices)
      : connection_(connection), usual_(PQsetNoticeReceiver(connection.get(), Receive, &notices)) {}
  ~NoticeCollector() { PQsetNoticeReceiver(connection_.get(), usual_, nullptr); }
  NoticeCollector(const NoticeCollector&) = delete;
  NoticeCollector& operator=(const NoticeCollector&) = delete;

 private:
  static void Receive(void* notices, const PGresult* notice) {
    const char* message = PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY);
    if (message != nullptr) static_cast<std::vector<std::string>*>(notices)->emplace_back(message);
  }

  Connection& connection_;
  PQnoticeReceiver usual_;
};

}  // namespace

Value ValueOf(Oid type, std::string_view text) {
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

std::string Literal(std::string_view text) {
  if (text.find('\\') == std::string_view::npos) return QuoteLiteral(text);
  return "E" + QuoteLiteral(ReplaceAll(text, "\\", "\\\\"));
}

QueryError ErrorOf(const ErrorReport& report, QueryError::Kind kind) {
  const std::string& state = report.state;
  if (state == "53100") throw Outage("the database's disk is full: " + Printable(report.message));
  bool is_write = false;
  // A function can raise any state, once it has read what it likes.
  if (report.routine != "exec_stmt_raise") {
    if (state == "57014") kind = QueryError::Kind::kTimedOut;
    // Privileges, read-only mode and a failed transaction are checked before any row is read.
    if (state == "42501" || state == "25006" || state == "25P02" || state == "08P01") {
      kind = QueryError::Kind::kInvalid;
    }
    // Read-only mode also refuses SELECT FOR UPDATE, which only locks.
    is_write = state == "25006" && report.message.find("SELECT FOR ") == std::string::npos;
  }
  constexpr std::size_t kLongest = 4000;  // It may quote a value of any size.
  return {kind, Abbreviate(report.message, kLongest), Abbreviate(Trim(report.hint), kLongest),
          is_write};
}

QueryResult Failure(const Reply& reply, QueryError::Kind kind, std::chrono::milliseconds timeout) {
  QueryError error = ErrorOf(
      {ErrorField(reply, PG_DIAG_SQLSTATE), ErrorField(reply, PG_DIAG_MESSAGE_PRIMARY),
       ErrorField(reply, PG_DIAG_MESSAGE_DETAIL) + " " + ErrorField(reply, PG_DIAG_MESSAGE_HINT),
       ErrorField(reply, PG_DIAG_SOURCE_FUNCTION)},
      kind);
  if (error.kind == QueryError::Kind::kTimedOut) return TimedOut(timeout);
  return {.data = {}, .error = std::move(error)};
}

// A row at a time, so that a huge result is stopped before it is held.
Fetched Fetch(Connection& connection, Deadline deadline, std::chrono::milliseconds timeout,
              const RowVisitor& visit) {
  PQsetSingleRowMode(connection.get());
  QueryResult result;
  RowCollector rows(result.data);
  std::vector<Oid> types;
  while (connection.Await(deadline)) {
    const Reply reply = connection.Next();
    if (!reply) return {std::move(result), std::move(types)};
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
        return {.result = TooLarge(), .is_cut_short = true};
      }
    } else {
      for (int i = 0; i < columns; ++i) {
        result.data.columns.emplace_back(PQfname(reply.get(), i));
        types.push_back(PQftype(reply.get(), i));
      }
    }
  }
  return {.result = TimedOut(timeout), .is_cut_short = true};
}

Answer FetchWithNotices(Connection& connection, std::chrono::milliseconds timeout,
                        const RowVisitor& visit) {
  Answer answer;
  {
    const NoticeCollector collector(connection, answer.notices);
    Fetched fetched = Fetch(connection, After(timeout + kGrace), timeout, visit);
    AddMeanings(connection, fetched.types, fetched.result.data);
    answer.result = std::move(fetched.result);
  }
  return answer;
}

QueryResult WithNoticesAsRows(Answer answer) {
  ResultSet& data = answer.result.data;
  if (answer.result.error || answer.notices.empty()) return std::move(answer.result);
  if (data.columns.empty()) data = {.columns = {"notice"}};
  for (const std::string& notice : answer.notices) {
    data.rows.emplace_back(data.columns.size()).front() = {Value::Kind::kText, "NOTICE: " + notice};
  }
  return std::move(answer.result);
}

}  // namespace gtest_ctx::db::postgres
