#include "db/postgres/connection.h"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>

#include "base/interrupt.h"
#include "base/text.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr const char* kSilence = "the database did not answer in time";

std::string OnOneLine(const char* message) {
  return ReplaceAll(ReplaceAll(Trim(message), "\n\t", " "), "\n", "; ");
}

// libpq gives no SQLSTATE for a failed connection, so this goes by the server's words.
bool LoginWasRejected(PGconn* handle, std::string_view message) {
  const auto says = [&](std::string_view words) {
    return message.find(words) != std::string_view::npos;
  };
  return PQconnectionNeedsPassword(handle) != 0 || says("authentication failed") ||
         says("pg_hba.conf") || says("not permitted to log in") || says("permission denied for") ||
         (says("FATAL") && says("does not exist"));
}

}  // namespace

bool IsError(const Reply& reply) { return PQresultStatus(reply.get()) == PGRES_FATAL_ERROR; }

std::string ErrorField(const Reply& reply, int field) {
  const char* text = PQresultErrorField(reply.get(), field);
  return text == nullptr ? "" : text;
}

ServerError::ServerError(const Reply& reply)
    : BadInput(Printable(ErrorField(reply, PG_DIAG_MESSAGE_PRIMARY))) {}

Connection::Connection(const std::string& address, const Keywords& overrides) {
  // Later entries win, so the address can change the timeout but not the encoding.
  std::vector<const char*> keys = {"connect_timeout", "fallback_application_name", "dbname",
                                   "client_encoding"};
  std::vector<const char*> values = {"10", "gtest_ctx", address.c_str(), "UTF8"};
  for (const auto& [key, value] : overrides) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  keys.push_back(nullptr);
  values.push_back(nullptr);
  handle_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(get()) != CONNECTION_OK) {
    const std::string message = Printable(OnOneLine(PQerrorMessage(get())));
    if (LoginWasRejected(get(), message)) {
      throw LastingOutage("the database rejected the login: " + message,
                          PQconnectionNeedsPassword(get()) != 0 ? ErrorCause::kMissingSetting
                                                                : ErrorCause::kCredentialRejected);
    }
    throw Outage("cannot reach the database: " + message, ErrorCause::kUnreachable);
  }
  PQsetNoticeProcessor(
      get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
}

Connection::~Connection() {
  if (PQtransactionStatus(get()) != PQTRANS_ACTIVE) return;
  if (PGcancel* request = PQgetCancel(get())) {
    std::array<char, 256> ignored{};
    PQcancel(request, ignored.data(), ignored.size());
    PQfreeCancel(request);
  }
}

std::string Connection::version() const {
  const int number = PQserverVersion(get());
  return fmt::format("PostgreSQL {}.{}", number / 10000, number % 10000);
}

void Connection::ThrowDisconnected() const {
  throw Disconnected("lost the database: " + Printable(OnOneLine(PQerrorMessage(get()))));
}

void Connection::Sent(int success) const {
  if (success != 1) ThrowDisconnected();
}

bool Connection::Await(Deadline deadline) const {
  constexpr int kSliceMilliseconds = 100;
  while (PQisBusy(get()) != 0) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    pollfd socket{.fd = PQsocket(get()), .events = POLLIN, .revents = 0};
    if (::poll(&socket, 1, kSliceMilliseconds) <= 0 && Interrupted()) {
      throw Disconnected("interrupted while waiting for the database");
    }
    Sent(PQconsumeInput(get()));
  }
  return true;
}

Reply Connection::Next(Deadline deadline) const {
  if (!Await(deadline)) return nullptr;
  Reply reply(PQgetResult(get()));
  if (reply && IsError(reply) && ErrorField(reply, PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR") {
    ThrowDisconnected();
  }
  return reply;
}

Reply Connection::Finish(Deadline deadline) const {
  for (Reply kept; Await(deadline);) {
    Reply reply = Next();
    if (!reply) {
      if (ErrorField(kept, PG_DIAG_SQLSTATE) != "53100") return kept;
      throw Outage("the database's disk is full: " +
                   Printable(ErrorField(kept, PG_DIAG_MESSAGE_PRIMARY)));
    }
    const ExecStatusType status = PQresultStatus(reply.get());
    if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) return reply;
    if (!kept || !IsError(kept)) kept = std::move(reply);
  }
  return nullptr;
}

Reply Connection::Try(const std::string& sql, Deadline deadline) const {
  Sent(PQsendQuery(get(), sql.c_str()));
  Reply reply = Finish(deadline);
  if (!reply) throw Disconnected(kSilence);
  return reply;
}

TextRows Connection::Execute(const std::string& sql, Deadline deadline) const {
  const Reply reply = Try(sql, deadline);
  if (IsError(reply)) throw ServerError(reply);
  TextRows rows;
  for (int row = 0; row < PQntuples(reply.get()); ++row) {
    std::vector<std::string>& fields = rows.emplace_back();
    for (int column = 0; column < PQnfields(reply.get()); ++column) {
      fields.emplace_back(PQgetvalue(reply.get(), row, column));
    }
  }
  return rows;
}

void Connection::StartPipeline() const { Sent(PQenterPipelineMode(get())); }

void Connection::Queue(const std::string& statement) const {
  Sent(PQsendQueryParams(get(), statement.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0));
}

void Connection::SendPipeline() const { Sent(PQpipelineSync(get())); }

bool Connection::EndPipeline(Deadline deadline) const {
  bool all_ran = true;
  while (const Reply reply = Finish(deadline)) {
    const ExecStatusType status = PQresultStatus(reply.get());
    if (status == PGRES_PIPELINE_SYNC) {
      Sent(PQexitPipelineMode(get()));
      return all_ran;
    }
    if (IsError(reply) || status == PGRES_PIPELINE_ABORTED) all_ran = false;
  }
  throw Disconnected(kSilence);
}

void Connection::PutCopyData(std::string_view data) const {
  constexpr std::size_t kChunk = std::size_t{1} << 20U;
  for (std::size_t start = 0; start < data.size(); start += kChunk) {
    const std::string_view chunk = data.substr(start, kChunk);
    Sent(PQputCopyData(get(), chunk.data(), static_cast<int>(chunk.size())));
  }
}

Reply Connection::EndCopy() const {
  Sent(PQputCopyEnd(get(), nullptr));
  return Finish();
}

}  // namespace gtest_ctx::db::postgres
