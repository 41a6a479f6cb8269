// What `serve` and `mcp --http` share: a server that only this machine can reach.
#ifndef GTEST_CTX_CLI_SERVE_LOOPBACK_H_
#define GTEST_CTX_CLI_SERVE_LOOPBACK_H_

#include <httplib.h>

#include <functional>
#include <string>
#include <string_view>

#include "base/http.h"

namespace gtest_ctx::serve {

// Throws BadInput, naming `option`.
int ReadPort(std::string_view option, const std::string& text);

// Whether the library's limit on size covers the body: it skips one that is chunked or packed.
bool HasPlainBody(const httplib::Request& request);

// With their names in lower case.
HttpHeaders HeadersOf(const httplib::Request& request);

// Whether the request gives the token, in its URL or a header. If not, `response` gets the
// challenge that goes with status 401.
bool Authenticate(const httplib::Request& request, const std::string& token,
                  httplib::Response& response);

inline constexpr const char* kTokenWanted =
    "This needs the token that the server printed as it started. Use the whole address that it "
    "printed, or send the header 'Authorization: Bearer TOKEN'.";

// Serves until interrupted. A `port` of 0 is replaced by a free one before `ready` is called with
// "http://127.0.0.1:PORT". Throws BadInput when the port is taken.
void ListenOnLoopback(httplib::Server& http, int& port,
                      const std::function<void(const std::string& origin)>& ready);

}  // namespace gtest_ctx::serve

#endif  // GTEST_CTX_CLI_SERVE_LOOPBACK_H_
