#include "db/sqlite/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "base/process.h"
#include "db/results.h"
#include "db/sqlite/catalogue.h"
#include "sql/statement.h"
#include "types/value_meaning.h"

namespace gtest_ctx::db::sqlite {
namespace {

constexpr std::size_t kOpenFiles = 8;

// A declared type is lost in any expression, so text counts as what it looks like.
Value TextValue(const std::string& text, Value::Kind declared) {
  const bool is_json = (text.starts_with('{') && text.ends_with('}')) ||
                       (text.starts_with('[') && text.ends_with(']'));
  Value stored = is_json ? Value{Value::Kind::kJson, text} : TimestampValue(text);
  Value shown = declared == Value::Kind::kDate || declared == Value::Kind::kTimestamp
                    ? TimestampValue(text)
                    : Value{declared == Value::Kind::kJson ? declared : Value::Kind::kText, text};
  if (shown == stored) return shown;
  return WithMeaning(std::move(shown), meaning::Stored{std::move(stored)});
}

Value CellValue(sqlite3_stmt* statement, int column, Value::Kind declared) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_FLOAT) return FloatValue(sqlite3_column_double(statement, column));
  std::string text = ColumnText(statement, column);
  if (type == SQLITE_BLOB) return BlobValue(text);
  if (type == SQLITE_INTEGER) {
    const bool is_flag = declared == Value::Kind::kBoolean && (text == "0" || text == "1");
    if (is_flag) {
      return WithMeaning({declared, text == "1" ? "true" : "false"},
                         meaning::Stored{{Value::Kind::kInteger, text}});
    }
    return {declared == Value::Kind::kDecimal ? declared : Value::Kind::kInteger, std::move(text)};
  }
  return TextValue(text, declared);
}

bool HasAnotherStatement(const Connection& connection, const char* sql) {
  while (*sql != '\0') {
    sqlite3_stmt* raw = nullptr;
    const int status = sqlite3_prepare_v2(connection.get(), sql, -1, &raw, &sql);
    if (const Prepared statement(raw); status != SQLITE_OK || statement) return true;
  }
  return false;
}

// Returns a parameter that was given no value, if there is one.
std::optional<std::string> Bind(sqlite3_stmt* statement, const std::vector<std::string>& values) {
  std::vector<bool> bound(static_cast<std::size_t>(sqlite3_bind_parameter_count(statement)) + 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const int index = sqlite3_bind_parameter_index(statement, fmt::format("${}", i + 1).c_str());
    if (index == 0) continue;
    sqlite3_bind_text64(statement, index, values[i].data(), values[i].size(), nullptr, SQLITE_UTF8);
    bound[static_cast<std::size_t>(index)] = true;
  }
  for (std::size_t index = 1; index < bound.size(); ++index) {
    if (bound[index]) continue;
    const char* name = sqlite3_bind_parameter_name(statement, static_cast<int>(index));
    return name == nullptr ? "?" : name;
  }
  return std::nullopt;
}

class TimeLimit {
 public:
  TimeLimit(const Connection& connection, std::chrono::milliseconds timeout)
      : handle_(connection.get()), deadline_(After(timeout)) {
    constexpr int kStepsBetweenChecks = 1000;
    const auto must_stop = [](void* deadline) {
      return static_cast<int>(Interrupted() ||
                              std::chrono::steady_clock::now() > *static_cast<Deadline*>(deadline));
    };
    sqlite3_progress_handler(handle_, kStepsBetweenChecks, must_stop, &deadline_);
  }
  ~TimeLimit() { sqlite3_progress_handler(handle_, 0, nullptr, nullptr); }
  TimeLimit(const TimeLimit&) = delete;
  TimeLimit& operator=(const TimeLimit&) = delete;

  void MoveTo(Deadline deadline) { deadline_ = deadline; }

 private:
  sqlite3* handle_;
  Deadline deadline_;
};

QueryResult ResultOfError(const Connection& connection, QueryError::Kind kind,
                          std::chrono::milliseconds timeout) {
  switch (sqlite3_errcode(connection.get())) {
    case SQLITE_INTERRUPT:
      if (Interrupted()) throw Outage("interrupted while waiting for the database");
      return TimedOut(timeout);
    case SQLITE_TOOBIG:
      return TooLarge();
    case SQLITE_BUSY:
    case SQLITE_CANTOPEN:
    case SQLITE_CORRUPT:
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_NOTADB:
      throw Outage("cannot read the SQLite database: " + connection.error());
    case SQLITE_AUTH:
      return Refused(connection.error());
    default:
      return {.data = {}, .error = QueryError{kind, connection.error()}};
  }
}

QueryResult Step(const Connection& connection, sqlite3_stmt* statement, TimeLimit& limit,
                 std::chrono::milliseconds timeout, const RowVisitor& visit) {
  const Deadline end_of_stream = After(StreamTimeout(timeout));
  QueryResult result;
  std::vector<Value::Kind> kinds;
  for (int i = 0; i < sqlite3_column_count(statement); ++i) {
    result.data.columns.emplace_back(sqlite3_column_name(statement, i));
    const char* declared = sqlite3_column_decltype(statement, i);
    kinds.push_back(KindOfDeclared(declared == nullptr ? "" : declared));
  }
  RowCollector rows(result.data);
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    Row row;
    for (const Value::Kind kind : kinds)
      row.push_back(CellValue(statement, static_cast<int>(row.size()), kind));
    if (visit) {
      visit(row);
      limit.MoveTo(std::min(After(timeout), end_of_stream));
    } else if (!rows.Add(std::move(row))) {
      return TooLarge();
    }
  }
  if (status != SQLITE_DONE) return ResultOfError(connection, QueryError::Kind::kFailed, timeout);
  return result;
}

}  // namespace

Reader::Reader(Catalogue catalogue, Options options)
    : catalogue_(std::move(catalogue)),
      options_(std::move(options)),
      connections_(kOpenFiles, [this] { return Connect(); }) {}

std::unique_ptr<Connection> Reader::Connect() const {
  auto connection =
      std::make_unique<Connection>(options_.file, Connection::Mode::kRead, options_.clock);
  connection->Execute("PRAGMA query_only = ON");
  sqlite3_limit(connection->get(), SQLITE_LIMIT_LENGTH, kMaxResultBytes);
  sqlite3_limit(connection->get(), SQLITE_LIMIT_ATTACHED, 0);
  Authorize(*connection, options_.visible);
  return connection;
}

QueryResult Reader::Run(const Query& query) const { return Execute(query, nullptr); }

std::optional<QueryError> Reader::Stream(const Query& query, const RowVisitor& visit) const {
  return Execute(query, visit).error;
}

QueryResult Reader::Execute(const Query& query, const RowVisitor& visit) const {
  if (auto refusal = sql::Refusal(query.sql)) return Refused(*std::move(refusal));
  Pool<Connection>::Lease lease(connections_);
  const Connection& connection = lease.Get();
  TimeLimit limit(connection, options_.timeout);

  sqlite3_stmt* raw = nullptr;
  const char* rest = nullptr;
  const int status = sqlite3_prepare_v2(connection.get(), query.sql.c_str(), -1, &raw, &rest);
  const Prepared statement(raw);
  if (status != SQLITE_OK)
    return ResultOfError(connection, QueryError::Kind::kInvalid, options_.timeout);
  if (!statement || sqlite3_stmt_readonly(raw) == 0 || sqlite3_stmt_isexplain(raw) != 0) {
    return Refused("only a SELECT may be run");
  }
  if (HasAnotherStatement(connection, rest))
    return Refused("only one statement may be run at a time");
  if (const auto unbound = Bind(raw, query.parameters))
    return Refused("there is no parameter " + *unbound);
  return Step(connection, raw, limit, options_.timeout, visit);
}

}  // namespace gtest_ctx::db::sqlite
