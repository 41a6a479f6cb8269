// The live page over HTTP, for this machine alone.
#ifndef GTEST_CTX_CLI_SERVE_SERVER_H_
#define GTEST_CTX_CLI_SERVE_SERVER_H_

#include <functional>
#include <string>

#include "cli/serve/api.h"

namespace gtest_ctx::serve {

// Listens on 127.0.0.1 until the process is interrupted. Port 0 is any free one. `ready` gets the
// page's address, with the token that every request needs. Throws BadInput when the port is taken.
void Serve(Api& api, int port, const std::function<void(const std::string& url)>& ready);

}  // namespace gtest_ctx::serve

#endif  // GTEST_CTX_CLI_SERVE_SERVER_H_
