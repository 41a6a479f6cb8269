// Streamable HTTP for a server on loopback, apart from the sockets.
#ifndef GTEST_CTX_MCP_HTTP_ENDPOINT_H_
#define GTEST_CTX_MCP_HTTP_ENDPOINT_H_

#include "base/http.h"
#include "mcp/server.h"

namespace gtest_ctx::mcp {

// Whether the Host, and the Origin if there is one, are this machine's own at `port`.
bool IsFromOwnOrigin(const HttpRequest& request, int port);

// Refuses any Host or Origin but this machine's own at `port`, so that a web page cannot reach the
// server through its visitor's browser. REQUIRES: header names are in lower case.
HttpResponse AnswerHttp(Server& server, int port, const HttpRequest& request);

}  // namespace gtest_ctx::mcp

#endif  // GTEST_CTX_MCP_HTTP_ENDPOINT_H_
