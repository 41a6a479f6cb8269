#include "db/postgres/reader.h"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "base/text.h"
#include "db/postgres/clock.h"
#include "db/postgres/fetch.h"
#include "db/postgres/meanings.h"
#include "db/results.h"
#include "sql/statement.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr std::size_t kConnectionsPerPool = 8;

// For our own short statements.
constexpr std::chrono::seconds kHousekeeping(30);

// How values are written, and strings read.
constexpr std::array kFormats = {"TimeZone = UTC",           "DateStyle = 'ISO, MDY'",
                                 "IntervalStyle = postgres", "extra_float_digits = 1",
                                 "bytea_output = hex",       "standard_conforming_strings = on"};

constexpr const char* kBegin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

// An advisory lock outlives its transaction.
constexpr std::array kCleanUp = {"ROLLBACK", "SELECT pg_catalog.pg_advisory_unlock_all()"};

std::string SqlToSetTimeout(std::chrono::milliseconds timeout) {
  return fmt::format("SET LOCAL statement_timeout = {}", timeout.count());
}

// The statements that start a reading transaction.
std::vector<std::string> Opening(const Session& session, const std::string& subject,
                                 bool sets_formats) {
  std::vector<std::string> statements = {kBegin};
  if (sets_formats) {
    for (const char* format : kFormats) statements.push_back(fmt::format("SET LOCAL {}", format));
  }
  for (const auto& [name, value] : session.settings) {
    statements.push_back(fmt::format("SELECT pg_catalog.set_config({}, {}, true)", Literal(name),
                                     Literal(ReplaceAll(value, "{subject}", subject))));
  }
  statements.push_back(SqlToSetTimeout(session.timeout));
  return statements;
}

void CheckOpened(const Session& session, const Reply& reply) {
  if (!IsError(reply)) return;
  const ServerError error(reply);
  // A very short timeout can fire on the statement that sets it.
  if (session.settings.empty()) throw Disconnected(error.what());
  throw BadInput(session.where, fmt::format("the database refused 'settings': {}", error.what()));
}

// Returns whether the connection can be used again.
bool RollBack(Connection& connection) {
  if (PQtransactionStatus(connection.get()) == PQTRANS_ACTIVE ||
      PQpipelineStatus(connection.get()) != PQ_PIPELINE_OFF) {
    return false;
  }
  try {
    return !IsError(
        connection.Try(fmt::format("{}", fmt::join(kCleanUp, "; ")), After(kHousekeeping)));
  } catch (const Disconnected&) {
    return false;
  }
}

// Preparing takes one statement only, and tells an invalid one from one that fails as it runs.
void SendPrepare(Connection& connection, const Query& query, const Session& session) {
  connection.Sent(PQsendPrepare(connection.get(), "", FreezeClock(query.sql, session.clock).c_str(),
                                0, nullptr));
}

void SendExecute(Connection& connection, const std::vector<std::string>& parameters) {
  std::vector<const char*> values;
  for (const std::string& parameter : parameters) values.push_back(parameter.c_str());
  connection.Sent(PQsendQueryPrepared(connection.get(), "", static_cast<int>(values.size()),
                                      values.data(), nullptr, nullptr, 0));
}

// A server writes to an idle connection only when it is closing it.
bool IsOpen(const Connection& connection) {
  pollfd socket{.fd = PQsocket(connection.get()), .events = POLLIN, .revents = 0};
  return ::poll(&socket, 1, 0) == 0;
}

// One statement in a read-only transaction. Whatever happens to it, the next one finds a clean
// session or a new one.
class Transaction {
 public:
  Transaction(Connections::Lease& lease, const Session& session, const Query& query,
              const Words& words)
      : lease_(lease),
        connection_(lease.Get()),
        session_(session),
        query_(query),
        is_read_(StartsAsRead(words)),
        is_reusable_(!MarksSession(words)) {}
  ~Transaction() {
    if (!is_reusable_ || (!is_clean_ && !RollBack(connection_))) lease_.Close();
  }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  // A round trip costs more than a simple statement does, so the whole transaction goes in one.
  QueryResult Run(bool is_private, const RowVisitor& visit) {
    Session limits = session_;
    if (visit) limits.timeout = StreamTimeout(session_.timeout);
    std::vector<std::string> opening;
    if (is_private) {
      opening = Opening(limits, query_.subject, /*sets_formats=*/false);
    } else {
      // Sent separately, so that a wait for a pooler or the network is not the statement's time.
      limits.Begin(connection_, query_.subject);
    }
    Send(opening);
    Fetched fetched = Receive(opening.size(), visit);
    if (fetched.is_cut_short) return std::move(fetched.result);
    is_clean_ = connection_.EndPipeline(After(kHousekeeping)) &&
                PQtransactionStatus(connection_.get()) == PQTRANS_IDLE;
    AddMeanings(connection_, fetched.types, fetched.result.data, [this] {
      is_clean_ = false;
      session_.Begin(connection_, query_.subject);
    });
    return std::move(fetched.result);
  }

 private:
  void Send(const std::vector<std::string>& opening) {
    connection_.StartPipeline();
    for (const std::string& statement : opening) connection_.Queue(statement);
    SendPrepare(connection_, query_, session_);
    if (is_read_) SendExecute(connection_, query_.parameters);
    if (is_reusable_) {
      for (const char* statement : kCleanUp) connection_.Queue(statement);
    }
    connection_.SendPipeline();
  }

  Fetched Receive(std::size_t opening_statements, const RowVisitor& visit) {
    const std::chrono::milliseconds timeout = session_.timeout;
    const Deadline deadline = After(timeout + kGrace);
    for (std::size_t i = 0; i < opening_statements; ++i) {
      const Reply opened = connection_.Finish(deadline);
      if (!opened) return {.result = TimedOut(timeout), .is_cut_short = true};
      CheckOpened(session_, opened);
    }
    const Reply prepared = connection_.Finish(deadline);
    if (!prepared) return {.result = TimedOut(timeout), .is_cut_short = true};
    if (IsError(prepared)) return {Failure(prepared, QueryError::Kind::kInvalid, timeout)};
    if (!is_read_) return {Refused("only a SELECT may be run")};
    return Fetch(connection_, deadline, timeout, visit);
  }

  Connections::Lease& lease_;
  Connection& connection_;
  const Session& session_;
  const Query& query_;
  const bool is_read_;
  const bool is_reusable_;
  bool is_clean_ = false;
};

// Starts a read-only transaction that reads as one in that session would.
std::string SqlToImitate(const SessionState& state, bool has_roles,
                         std::chrono::milliseconds timeout) {
  std::string sql = fmt::format("{};", kBegin);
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
  return sql + SqlToSetTimeout(timeout);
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

// The formats are set in each transaction, so that they also hold through a connection pooler.
void Session::Begin(Connection& connection, const std::string& subject) const {
  const std::vector<std::string> opening = Opening(*this, subject, /*sets_formats=*/true);
  CheckOpened(*this,
              connection.Try(fmt::format("{}", fmt::join(opening, "; ")), After(kHousekeeping)));
}

std::shared_ptr<Connections> ForeignConnections(const std::string& url) {
  return std::make_shared<Connections>(kConnectionsPerPool,
                                       [url] { return std::make_unique<Connection>(url); });
}

// The formats are set once: a rollback restores whatever a statement does to them.
std::shared_ptr<Connections> PrivateConnections(const std::string& address,
                                                std::shared_ptr<const void> keep_alive) {
  auto connections = std::make_shared<Connections>(
      kConnectionsPerPool, [address, keep_alive = std::move(keep_alive)] {
        auto connection = std::make_unique<Connection>(address);
        connection->Execute(fmt::format("SET {}", fmt::join(kFormats, "; SET ")),
                            After(kHousekeeping));
        return connection;
      });
  connections->is_private = true;
  return connections;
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
  SendPrepare(connection, query, session_);
  const Reply prepared = connection.Finish(After(session_.timeout + kGrace));
  if (!prepared) return TimedOut(session_.timeout);
  if (IsError(prepared)) return Failure(prepared, QueryError::Kind::kInvalid, session_.timeout);
  SendExecute(connection, {});
  QueryResult result = WithNoticesAsRows(FetchWithNotices(connection, session_.timeout, nullptr));

  if (!MarksSession(Words(query.sql)) && RollBack(connection)) {
    const std::lock_guard lock(mutex_);
    std::swap(spare, spare_);
  }
  return result;
}

QueryResult Reader::Run(const Query& query) const { return Execute(query, nullptr); }

std::optional<QueryError> Reader::Stream(const Query& query, const RowVisitor& visit) const {
  return Execute(query, visit).error;
}

QueryResult Reader::Execute(const Query& query, const RowVisitor& visit) const {
  if (auto refusal = sql::Refusal(query.sql)) return Refused(*std::move(refusal));
  const Words words(query.sql);
  if (auto refusal = guard_.Refusal(query.sql, words)) return Refused(*std::move(refusal));
  // libpq would cut the value at a NUL, and so query for a different value.
  const auto holds_nul = [](const std::string& text) {
    return text.find('\0') != std::string::npos;
  };
  if (holds_nul(query.subject) || std::ranges::any_of(query.parameters, holds_nul)) {
    return Refused("a value holds a NUL character");
  }

  Connections::Lease lease(*connections_);
  for (bool retried = false;; retried = true) {
    try {
      return Transaction(lease, session_, query, words).Run(connections_->is_private, visit);
    } catch (const Disconnected&) {
      if (retried || Interrupted()) throw;
    }
  }
}

}  // namespace gtest_ctx::db::postgres
