// Listens on loopback, and relays each client that knows a secret to the database.
#ifndef GTEST_CTX_DB_PROXY_PROXY_H_
#define GTEST_CTX_DB_PROXY_PROXY_H_

#include <atomic>
#include <chrono>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/descriptor.h"
#include "base/loopback_listener.h"
#include "db/proxy/recorder.h"
#include "db/proxy/startup.h"
#include "db/proxy/stream.h"

namespace gtest_ctx::db::proxy {

// One client's session. It outlasts the connection until its exchanges have been taken.
struct RecordedSession {
  const std::optional<std::string> subject;
  const postgres::Keywords keywords;  // That opened it.
  Recorder recorder;
  std::atomic<bool> has_ended = false;
};

// Thread-safe.
class Proxy {
 public:
  // `address` is the database's, for libpq. Throws Outage.
  Proxy(std::string address, Clock clock);
  ~Proxy();
  Proxy(const Proxy&) = delete;
  Proxy& operator=(const Proxy&) = delete;

  // Whoever has this URL gets sessions that start with `settings`. A subject keeps its first.
  std::string Admit(const std::optional<std::string>& subject, Settings settings);

  // Waits for the answers to what has been asked, and ends a session that takes too long. Throws
  // Outage if a session has failed through no fault of its client's.
  void Settle(Deadline deadline);

  // Those that have begun since the last call. The proxy must outlive them.
  std::vector<std::shared_ptr<RecordedSession>> TakeNewSessions();

  bool was_used() const { return was_used_; }

 private:
  struct Admission {
    std::optional<std::string> subject;
    Settings settings;
  };

  struct Client {
    Descriptor socket;
    std::thread thread = {};
    std::atomic<bool> has_left = false;
    // Under `mutex_`, once it has logged in.
    std::shared_ptr<RecordedSession> recording = {};
    std::string cancel_key = {};
    std::shared_ptr<PGcancel> cancel = {};
  };

  void Accept();
  void Serve(Client& client);
  void HandleStartup(Client& client, const Stream& stream);
  void RunSession(Client& client, const Stream& stream, const Startup& startup,
                  const Admission& admission);
  std::optional<Admission> FindAdmission(const std::string& secret);
  void Cancel(const std::string& key);

  const std::string address_;
  const Clock clock_;
  const LoopbackListener listener_;
  SharedCounters counters_;
  std::atomic<bool> was_used_ = false;

  std::mutex mutex_;
  std::map<std::string, Admission> admissions_;  // By secret.
  std::list<std::shared_ptr<Client>> clients_;
  std::vector<std::shared_ptr<RecordedSession>> new_sessions_;
  std::string failure_;          // Since the last Settle.
  std::string lasting_failure_;  // Why no client can connect.

  std::thread acceptor_;
};

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_PROXY_H_
