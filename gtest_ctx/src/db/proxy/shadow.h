// A second session that is put through the same statements as a client's, after the turn. It can be
// asked about its role, path and settings, which the client's own cannot without being disturbed.
#ifndef GTEST_CTX_DB_PROXY_SHADOW_H_
#define GTEST_CTX_DB_PROXY_SHADOW_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "db/postgres/connection.h"
#include "db/postgres/fetch.h"
#include "db/proxy/exchange.h"
#include "db/source.h"
#include "types/session_state.h"

namespace gtest_ctx::db::proxy {

// Where the sessions of a login lead.
struct Upstream {
  std::string address;
  Clock clock = {};
  std::chrono::milliseconds timeout = {};
};

// Used by one thread at a time. Every call may throw postgres::ServerError, or Outage.
class Shadow {
 public:
  Shadow(const Upstream& upstream, const postgres::Keywords& keywords);

  // Each statement runs in a read-only transaction, which stands for the client's implicit one too.
  void Begin();
  void Abort();
  void End();
  bool is_aborted() const;
  bool is_busy() const;  // With a statement that timed out.

  // Keeps the server from closing it while it waits for the next turn.
  void DisableIdleTimeouts();

  // The custom settings that the database's functions are seen to set.
  std::set<std::string> SettingsOfFunctions();
  SessionState State(const std::set<std::string>& setting_names);

  // The portal's statement, with each value written in as a literal of its type.
  std::string WithValues(const Portal& portal);

  // Returns the statement's columns, and makes it the one for Run.
  std::vector<postgres::ResultColumn> Prepare(const std::string& sql);
  postgres::Answer Run(bool keeps_rows);

  // `rows` are as in an Outcome. Nothing if the server cannot read back what it wrote.
  std::optional<ResultSet> Decode(std::string_view rows,
                                  const std::vector<postgres::ResultColumn>& columns,
                                  const Formats& formats);

 private:
  struct BinaryValue {
    Oid type;
    std::string_view bytes;
  };

  postgres::Reply Describe(const std::string& sql, const std::vector<std::uint32_t>& types);
  std::vector<std::string> AsText(const std::vector<BinaryValue>& values);
  postgres::Reply Await();
  postgres::TextRows Execute(const std::string& sql);

  const Upstream& upstream_;
  postgres::Connection connection_;
};

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_SHADOW_H_
