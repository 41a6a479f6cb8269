// How a client's messages reach a server.
#ifndef GTEST_CTX_MCP_TRANSPORT_H_
#define GTEST_CTX_MCP_TRANSPORT_H_

#include <memory>
#include <optional>
#include <string>

#include "base/http.h"
#include "base/json.h"
#include "base/process.h"

namespace gtest_ctx::mcp {

// The server has forgotten the session, and the request did not run.
class SessionExpired : public Outage {
 public:
  using Outage::Outage;
};

// Used by one thread at a time. An Outage's message has no subject ("exited with code 1"), so the
// caller adds whose it was.
class Transport {
 public:
  virtual ~Transport() = default;

  // The response to a request, null for a notification, or nothing at the deadline. Answers the
  // server's own requests meanwhile. `headers` are for a transport that has any.
  virtual std::optional<Json> Send(const Json& message, const HttpHeaders& headers,
                                   Deadline deadline) = 0;

  // The end of what the server has logged, as the tail of an error message.
  virtual std::string ErrorTail() const { return ""; }
};

// Starts the server, and stops it when destroyed.
std::unique_ptr<Transport> OverStdio(const ProcessSpec& server);

// Streamable HTTP. A `server`, when given, is started and waited for, and stopped at the end.
std::unique_ptr<Transport> OverHttp(std::string url, HttpHeaders headers,
                                    const std::optional<ProcessSpec>& server = {});

// A port on 127.0.0.1 that was free a moment ago.
int FreePort();

}  // namespace gtest_ctx::mcp

#endif  // GTEST_CTX_MCP_TRANSPORT_H_
