#include "db/postgres/reader.h"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "base/text.h"
#include "db/postgres/clock.h"
#include "db/postgres/fetch.h"
#include "db/results.h"
#include "sql/statement.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr std::size_t kConnectionsPerPool = 8;

// For our own short statements.
constexpr std::chrono::seconds kHousekeeping(30);

// Returns whether the connection can be used again.
bool RollBack(Connection& connection) {
  if (PQtransactionStatus(connection.get()) == PQTRANS_ACTIVE) return false;
  try {
    return !IsError(connection.Try("ROLLBACK; SELECT pg_catalog.pg_advisory_unlock_all()",
                                   After(kHousekeeping)));
  } catch (const Disconnected&) {
    return false;
  }
}

// For an idle connection, to which a server sends only its last words.
bool IsOpen(const Connection& connection) {
  pollfd socket{.fd = PQsocket(connection.get()), .events = POLLIN, .revents = 0};
  return ::poll(&socket, 1, 0) == 0;
}

// Whatever happens to the statement, the next one finds a clean session or a new one.
class Cleanup {
 public:
  Cleanup(Connections::Lease& lease, Connection& connection, bool reusable)
      : lease_(lease), connection_(connection), reusable_(reusable) {}
  ~Cleanup() {
    if (!reusable_ || !RollBack(connection_)) lease_.Close();
  }
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;

 private:
  Connections::Lease& lease_;
  Connection& connection_;
  bool reusable_;
};

// Starts a read-only transaction that reads as one in that session would.
std::string SqlToImitate(const SessionState& state, bool has_roles,
                         std::chrono::milliseconds timeout) {
  std::string sql = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;";
  const auto set = [&](std::string_view name, std::string_view value) {
    sql += fmt::format(
        "SELECT pg_catalog.set_config({0}, {1}, true) "
        "WHERE pg_catalog.current_setting({0}, true) IS DISTINCT FROM {1};",
        Literal(name), Literal(value));
  };
  for (const auto& [name, value] : state.settings) {
    if (name != "client_encoding" && name != "role" && !name.ends_with("_timeout"))
      set(name, value);
  }
  if (has_roles && !state.role.empty()) set("role", state.role);
  return sql + fmt::format("SET LOCAL statement_timeout = {}", timeout.count());
}

// A custom setting that was once set reads as '' ever after, not as NULL.
std::set<std::string> CustomSettings(const SessionState& state) {
  std::set<std::string> names;
  for (const auto& setting : state.settings) {
    if (setting.first.find('.') != std::string::npos) names.insert(setting.first);
  }
  return names;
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
    sql += fmt::format("SELECT pg_catalog.set_config({}, {}, true);", Literal(name),
                       Literal(ReplaceAll(value, "{subject}", subject)));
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
               Guard guard, WatchedAccess watched)
    : connections_(std::move(connections)),
      catalogue_(std::move(catalogue)),
      session_(std::move(session)),
      guard_(std::move(guard)),
      watched_(std::move(watched)) {}

void Reader::CloseIdleConnections() const {
  connections_->CloseIdle();
  const std::lock_guard lock(mutex_);
  spare_ = {};
}

// The program has run it with the same rights, so there is nothing left to guard against.
QueryResult Reader::RunInSession(const Query& query, const SessionState& state) const {
  Spare spare;
  {
    const std::lock_guard lock(mutex_);
    if (spare_.custom_settings == CustomSettings(state)) std::swap(spare, spare_);
  }
  if (spare.connection && !IsOpen(*spare.connection)) spare = {};
  if (!spare.connection) {
    if (watched_.address.empty()) throw std::logic_error("this reader has no watched login");
    spare = {std::make_unique<Connection>(watched_.address), CustomSettings(state)};
  }
  Connection& connection = *spare.connection;
  const Reply begun = connection.Try(SqlToImitate(state, watched_.has_roles, session_.timeout),
                                     After(kHousekeeping));
  if (IsError(begun)) return Failure(begun, QueryError::Kind::kInvalid, session_.timeout);
  if (auto failure = Prepare(connection, query, After(session_.timeout + kGrace))) {
    return *std::move(failure);
  }
  connection.Sent(PQsendQueryPrepared(connection.get(), "", 0, nullptr, nullptr, nullptr, 0));
  QueryResult result = WithNoticesAsRows(FetchWithNotices(connection, session_.timeout, nullptr));

  if (!MarksSession(Words(query.sql)) && RollBack(connection)) {
    const std::lock_guard lock(mutex_);
    std::swap(spare, spare_);
  }
  return result;
}

// Preparing takes one statement only, and tells an invalid one from one that fails as it runs.
std::optional<QueryResult> Reader::Prepare(Connection& connection, const Query& query,
                                           Deadline deadline) const {
  connection.Sent(PQsendPrepare(connection.get(), "",
                                FreezeClock(query.sql, session_.clock).c_str(), 0, nullptr));
  const Reply prepared = connection.Finish(deadline);
  if (!prepared) return TimedOut(session_.timeout);
  if (IsError(prepared)) return Failure(prepared, QueryError::Kind::kInvalid, session_.timeout);
  return std::nullopt;
}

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
  if (auto failure = Prepare(connection, query, deadline)) return *std::move(failure);
  if (!StartsAsRead(words)) return Refused("only a SELECT may be run");

  const int count = static_cast<int>(query.parameters.size());
  std::vector<const char*> values;
  for (const std::string& parameter : query.parameters) values.push_back(parameter.c_str());
  connection.Sent(
      PQsendQueryPrepared(connection.get(), "", count, values.data(), nullptr, nullptr, 0));
  return Fetch(connection, deadline, session_.timeout, visit);
}

}  // namespace gtest_ctx::db::postgres
