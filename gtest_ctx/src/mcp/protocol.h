// What the client and the server of the Model Context Protocol share.
#ifndef GTEST_CTX_MCP_PROTOCOL_H_
#define GTEST_CTX_MCP_PROTOCOL_H_

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "base/http.h"
#include "base/json.h"

namespace gtest_ctx::mcp {

// The revisions that open with `initialize`, newest first.
inline constexpr std::array<std::string_view, 4> kHandshakeRevisions = {"2025-11-25", "2025-06-18",
                                                                        "2025-03-26", "2024-11-05"};
// The revision with no handshake, in which each request states its own.
inline constexpr const char* kStatelessRevision = "2026-07-28";

inline bool IsHandshakeRevision(std::string_view revision) {
  return std::ranges::count(kHandshakeRevisions, revision) > 0;
}

// Keys under `_meta`.
inline constexpr const char* kRevisionKey = "io.modelcontextprotocol/protocolVersion";
inline constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
inline constexpr const char* kClientInfoKey = "io.modelcontextprotocol/clientInfo";
inline constexpr const char* kServerInfoKey = "io.modelcontextprotocol/serverInfo";
// What our server tells our client of a tool or a result, where the protocol has no field for it.
inline constexpr const char* kOwnKey = "gtest-ctx/facts";

enum ErrorCode : int {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kHeaderMismatch = -32020,
  kUnsupportedRevision = -32022,
};

Json Success(const Json& id, Json result);
Json Failure(const Json& id, ErrorCode code, std::string_view message);

// Whether it is a JSON-RPC 2.0 request, notification or response.
bool IsMessage(const Json& message);
bool IsRequest(const Json& message);
// Null unless the message states its revision.
const Json& RevisionOf(const Json& message);

// What a client that declares no capabilities says to a server's request.
Json AnswerServer(const Json& request);

// An error without an id answers whatever was last sent, which the server could not read.
bool IsResponseTo(const Json& request, const Json& message);

// This program's name and version.
Json Implementation();

// The HTTP headers that repeat a stateless request's revision, method and tool, in lower case.
HttpHeaders RoutingHeaders(const Json& request);
// Those that repeat the arguments that `schema` marks with `x-mcp-header`.
HttpHeaders ArgumentHeaders(const Json& schema, const Json& arguments);

}  // namespace gtest_ctx::mcp

#endif  // GTEST_CTX_MCP_PROTOCOL_H_
