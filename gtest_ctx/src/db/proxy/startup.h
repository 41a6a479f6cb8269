// The messages that open a session. The proxy answers them itself, since libpq logs in for it.
#ifndef GTEST_CTX_DB_PROXY_STARTUP_H_
#define GTEST_CTX_DB_PROXY_STARTUP_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "db/postgres/connection.h"

namespace gtest_ctx::db::proxy {

using Settings = std::map<std::string, std::string>;

inline constexpr std::size_t kLongestStartup = 10'000;  // The server's own limit.

struct Startup {
  enum class Kind { kLogIn, kAskToEncrypt, kCancel };

  Kind kind = Kind::kLogIn;
  std::string database = {};
  std::string options = {};  // As on the server's command line.
  Settings settings = {};
  std::vector<std::string> extensions = {};  // Of the protocol. We know none.
  bool wants_newer_protocol = false;
  std::string cancel_key = {};
};

// `body` is what follows the length. Throws ProtocolError.
Startup ReadStartup(std::string_view body);

// What makes libpq open the same session. The client's own settings win over `initial`, and those
// over `options`.
postgres::Keywords KeywordsFor(const Startup& startup, std::string options,
                               const Settings& initial);

// All from AuthenticationOk to ReadyForQuery. REQUIRES: `cancel_key` has 8 bytes.
std::string LoginReply(const Startup& startup, const postgres::Connection& server,
                       std::string_view cancel_key);

std::string FatalError(std::string_view state, std::string_view message);

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_STARTUP_H_
