// Follows both directions of one session, and pairs each request with its answer.
#ifndef GTEST_CTX_DB_PROXY_RECORDER_H_
#define GTEST_CTX_DB_PROXY_RECORDER_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "db/proxy/exchange.h"
#include "db/proxy/wire.h"
#include "db/source.h"

namespace gtest_ctx::db::proxy {

// What the recorders of one login share.
struct SharedCounters {
  std::atomic<std::uint64_t> exchanges = 0;
  std::atomic<std::size_t> held_bytes = 0;
};

// Thread-safe, and safe on any bytes. It starts after the session's handshake.
class Recorder {
 public:
  // Rows are only counted once the login holds this much.
  static constexpr std::size_t kMostRowBytes = std::size_t{32} << 20U;

  // `counters` must outlive it.
  Recorder(SharedCounters& counters, Clock clock) : counters_(counters), clock_(clock) {}

  // Adds the whole messages so far to `to_server`, with the suite's clock in their SQL. Throws
  // ProtocolError for what must not be passed on.
  void FromClient(std::string_view bytes, std::string& to_server);
  // Call it before the client gets the bytes. Throws Outage when it can no longer follow.
  void FromServer(std::string_view bytes);
  // Throws Outage if the server closed with a request unanswered, unless the client caused that.
  void ServerLeft() const;
  void End();

  std::vector<Exchange> Take();

  // Counts of requests. The session is at rest when they are equal.
  std::uint64_t asked() const;
  std::uint64_t answered() const;

 private:
  struct Request {
    char type = 0;
    std::string name = {};       // Of the statement or portal that it makes, runs or closes.
    std::string statement = {};  // That a Bind binds.
    char closes = 0;             // 'S' for a statement, 'P' for a portal.
    Portal portal = {};
  };

  Request ReadRequest(const Message& message, std::string& to_server) const;
  void ReadAnswer(const Message& message);
  void AddRow(const Message& message);
  void EndOutcome(bool is_complete);
  void Fail(postgres::ErrorReport error);
  void BecomeReady(char status);
  Request PopRequest(char type);
  std::shared_ptr<const Portal> PortalOf(Request request) const;
  void Publish(std::shared_ptr<const Portal> portal, std::optional<char> status = {});
  void Hold(std::size_t bytes);

  SharedCounters& counters_;
  const Clock clock_;

  mutable std::mutex mutex_;
  Framer requests_{std::size_t{64} << 20U};
  Framer answers_{kMostRowBytes};
  std::deque<Request> pending_;
  std::uint64_t asked_ = 0;
  bool is_skipping_to_sync_ = false;  // As the server is, after an error.
  bool client_caused_close_ = false;
  std::map<std::string, std::shared_ptr<const Prepared>> statements_;
  std::map<std::string, std::shared_ptr<const Portal>> portals_;
  std::set<std::string> executed_;  // Among the portals.

  Outcome outcome_;                // Under way.
  std::vector<Outcome> outcomes_;  // Of the first pending request.
  std::vector<Exchange> exchanges_;
  std::size_t held_bytes_ = 0;
};

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_RECORDER_H_
