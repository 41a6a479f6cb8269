#include "db/proxy/recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "db/postgres/clock.h"

namespace gtest_ctx::db::proxy {
namespace {

Formats ReadFormats(Fields& fields) {
  Formats formats;
  for (int left = fields.Int16(); left > 0; --left) formats.codes.push_back(fields.Int16());
  return formats;
}

Formats ReadColumnFormats(Fields fields) {
  Formats formats;
  for (int left = fields.Int16(); left > 0; --left) {
    fields.Text();   // Its name,
    fields.Int32();  // table,
    fields.Int16();  // place there,
    fields.Int32();  // type,
    fields.Int16();  // size
    fields.Int32();  // and modifier.
    formats.codes.push_back(fields.Int16());
  }
  return formats;
}

postgres::ErrorReport ReadError(Fields fields) {
  postgres::ErrorReport error;
  for (char code = fields.Byte(); code != 0; code = fields.Byte()) {
    const std::string_view text = fields.Text();
    if (code == 'C') error.state = text;
    if (code == 'M') error.message = text;
    if (code == 'D') error.hint = text;
    if (code == 'R') error.routine = text;
    error.has_position |= code == 'P';
  }
  return error;
}

// The server says that it is ready after each of these, and after no other.
bool EndsBatch(char request) { return request == 'Q' || request == 'S' || request == 'F'; }

}  // namespace

void Recorder::FromClient(std::string_view bytes, std::string& to_server) {
  const std::lock_guard lock(mutex_);
  requests_.Add(bytes);
  while (const std::optional<Message> message = requests_.Next()) {
    if (message->is_too_large) throw ProtocolError("a message is longer than 64 MiB");
    Request request = ReadRequest(*message, to_server);
    client_caused_close_ |= message->type == 'X';
    if (request.type == 'S') is_skipping_to_sync_ = false;
    if (request.type == 0 || is_skipping_to_sync_) continue;
    pending_.push_back(std::move(request));
    ++asked_;
  }
}

// Its type is 0 when the server gives no answer.
Recorder::Request Recorder::ReadRequest(const Message& message, std::string& to_server) const {
  Request request{message.type};
  Fields fields(message.body);
  std::string frozen;
  switch (message.type) {
    case 'Q':
    case 'P': {
      request.portal.is_simple_query = message.type == 'Q';
      if (message.type == 'P') request.name = fields.Text();
      Prepared statement{.name = request.name, .sql = std::string(fields.Text())};
      if (clock_) {
        if (message.type == 'P') frozen = TextField(request.name);
        frozen += TextField(postgres::FreezeClock(statement.sql, clock_));
        frozen += fields.rest();
      }
      for (int left = message.type == 'P' ? fields.Int16() : 0; left > 0; --left) {
        statement.types.push_back(fields.Int32());
      }
      request.portal.statement = std::make_shared<Prepared>(std::move(statement));
      break;
    }
    case 'B':
      request.name = fields.Text();
      request.statement = fields.Text();
      request.portal.value_formats = ReadFormats(fields);
      for (int left = fields.Int16(); left > 0; --left) {
        request.portal.values.emplace_back(fields.Value());
      }
      request.portal.result_formats = ReadFormats(fields);
      break;
    case 'C':
      request.closes = fields.Byte();
      [[fallthrough]];
    case 'E':
      request.name = fields.Text();
      break;
    case 'D':  // Describe.
    case 'F':  // A function call.
    case 'S':  // Sync.
      break;
    case 'H':  // Flush.
    case 'X':  // Terminate.
    case 'c':  // These three belong to a COPY FROM that was refused.
    case 'd':
    case 'f':
      request.type = 0;
      break;
    default:
      throw ProtocolError("a message has an unknown type");
  }
  AppendMessage(to_server, message.type, frozen.empty() ? message.body : frozen);
  return request;
}

void Recorder::FromServer(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  try {
    answers_.Add(bytes);
    while (const std::optional<Message> message = answers_.Next()) ReadAnswer(*message);
  } catch (const ProtocolError& error) {
    throw Outage(fmt::format("the proxy could not follow the database's answer: {}", error.what()));
  }
}

void Recorder::ReadAnswer(const Message& message) {
  const char asked = pending_.empty() ? '\0' : pending_.front().type;
  switch (message.type) {
    case '1': {
      const Request parse = PopRequest('P');
      statements_[parse.name] = parse.portal.statement;
      break;
    }
    case '2': {
      const Request bind = PopRequest('B');
      portals_[bind.name] = PortalOf(bind);
      executed_.erase(bind.name);
      break;
    }
    case '3': {
      const Request close = PopRequest('C');
      close.closes == 'S' ? statements_.erase(close.name) : portals_.erase(close.name);
      break;
    }
    case 'T':  // A row's description.
    case 'n':  // That there are no rows.
      if (asked == 'Q') {
        outcome_.formats = ReadColumnFormats(Fields(message.body));
      } else {
        PopRequest('D');
      }
      break;
    case 'D':
      AddRow(message);
      break;
    case 'd':  // A row of a COPY.
      ++outcome_.row_count;
      outcome_.holds_all_rows = false;
      break;
    case 'C':
    case 'V':  // A function's result.
    case 's':  // The portal has more rows.
      EndOutcome(/*is_complete=*/message.type != 's');
      break;
    case 'I':  // The statement is empty.
      if (asked != 'Q') PopRequest('E');
      break;
    case 'N':
      Hold(message.body.size());
      outcome_.notices.push_back(ReadError(Fields(message.body)).message);
      break;
    case 'E':
      Fail(ReadError(Fields(message.body)));
      break;
    case 'Z':
      BecomeReady(Fields(message.body).Byte());
      break;
    case 'G':
    case 'W':
      throw ProtocolError("the program began to copy rows in, which is not supported");
    default:  // Such as a setting's new value, which the shadow session finds for itself.
      break;
  }
}

void Recorder::AddRow(const Message& message) {
  ++outcome_.row_count;
  outcome_.holds_all_rows &=
      !message.is_too_large && counters_.held_bytes + message.body.size() <= kMostRowBytes;
  if (!outcome_.holds_all_rows) return;
  Hold(message.body.size());
  outcome_.rows += message.body;
}

void Recorder::EndOutcome(bool is_complete) {
  if (pending_.empty()) throw ProtocolError("a result came unasked");
  const Request& request = pending_.front();
  outcome_.is_complete = is_complete;
  outcome_.continues_portal = request.type == 'E' && !executed_.insert(request.name).second;
  outcomes_.push_back(std::exchange(outcome_, {}));
  if (!EndsBatch(pending_.front().type)) Publish(PortalOf(PopRequest('E')));
}

void Recorder::Fail(postgres::ErrorReport error) {
  // A breach of the protocol, or a session that was idle for too long.
  client_caused_close_ |=
      error.state == "08P01" || error.state == "25P03" || error.state == "57P05";
  if (pending_.empty()) return;  // The server is ending the session.
  Hold(error.message.size() + error.hint.size());
  outcome_.error = std::move(error);
  outcome_.failed_to_parse = pending_.front().type == 'P';
  outcomes_.push_back(std::exchange(outcome_, {}));
  if (EndsBatch(pending_.front().type)) return;
  Publish(PortalOf(pending_.front()));
  pending_.erase(pending_.begin(), std::ranges::find(pending_, 'S', &Request::type));
  is_skipping_to_sync_ = pending_.empty();
}

void Recorder::BecomeReady(char status) {
  if (pending_.empty() || !EndsBatch(pending_.front().type)) {
    throw ProtocolError("the server was ready too soon");
  }
  if (status == 'I') {
    portals_.clear();
    executed_.clear();
  }
  outcome_ = {};
  Publish(PortalOf(PopRequest(pending_.front().type)), status);
}

void Recorder::ServerLeft() const {
  const std::lock_guard lock(mutex_);
  if ((!pending_.empty() || is_skipping_to_sync_) && !client_caused_close_) {
    throw Outage("lost the database while it ran another program's statement");
  }
}

void Recorder::End() {
  const std::lock_guard lock(mutex_);
  if (outcome_.row_count > 0 || !outcome_.notices.empty()) {
    outcomes_.push_back(std::exchange(outcome_, {}));
  }
  if (!outcomes_.empty() && !pending_.empty()) {
    exchanges_.push_back({.portal = PortalOf(pending_.front()),
                          .outcomes = std::exchange(outcomes_, {}),
                          .order = counters_.exchanges++});
  }
  pending_.clear();
}

Recorder::Request Recorder::PopRequest(char type) {
  if (pending_.empty() || pending_.front().type != type) {
    throw ProtocolError("an answer does not fit its request");
  }
  Request request = std::move(pending_.front());
  pending_.pop_front();
  return request;
}

std::shared_ptr<const Portal> Recorder::PortalOf(Request request) const {
  if (request.type == 'E') {
    const auto found = portals_.find(request.name);
    return found == portals_.end() ? nullptr : found->second;
  }
  if (request.type == 'B') {
    const auto found = statements_.find(request.statement);
    if (found != statements_.end()) request.portal.statement = found->second;
  }
  return request.portal.statement ? std::make_shared<Portal>(std::move(request.portal)) : nullptr;
}

void Recorder::Publish(std::shared_ptr<const Portal> portal, std::optional<char> status) {
  std::size_t bytes = sizeof(Exchange) + outcomes_.size() * sizeof(Outcome);
  if (portal) {
    bytes += sizeof(Portal) + portal->statement->sql.size();
    for (const auto& value : portal->values) bytes += sizeof(value) + (value ? value->size() : 0);
  }
  Hold(bytes);
  exchanges_.push_back(
      {std::move(portal), std::exchange(outcomes_, {}), status, counters_.exchanges++});
}

void Recorder::Hold(std::size_t bytes) {
  constexpr std::size_t kMostBytes = std::size_t{256} << 20U;
  held_bytes_ += bytes;
  counters_.held_bytes += bytes;
  if (counters_.held_bytes > kMostBytes) {
    throw Outage("the program sent more than 256 MiB of statements in one turn");
  }
}

std::vector<Exchange> Recorder::Take() {
  const std::lock_guard lock(mutex_);
  counters_.held_bytes -= std::exchange(held_bytes_, 0);
  return std::exchange(exchanges_, {});
}

std::uint64_t Recorder::asked() const {
  const std::lock_guard lock(mutex_);
  return asked_;
}

std::uint64_t Recorder::answered() const {
  const std::lock_guard lock(mutex_);
  return asked_ - pending_.size();
}

}  // namespace gtest_ctx::db::proxy
