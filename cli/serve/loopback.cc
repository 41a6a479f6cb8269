#include "cli/serve/loopback.h"

#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <future>

#include "base/access_token.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "gtest_ctx/error.h"
#include "input/number.h"

namespace gtest_ctx::serve {

int ReadPort(std::string_view option, const std::string& text) {
  if (const auto port = input::ParseNumber<std::uint16_t>(text)) return *port;
  throw BadInput(fmt::format("{} takes a port from 0 to 65535, where 0 is any free one, not '{}'",
                             option, Excerpt(text)));
}

bool HasPlainBody(const httplib::Request& request) {
  return !request.has_header("Transfer-Encoding") && !request.has_header("Content-Encoding") &&
         (request.method != "POST" || request.has_header("Content-Length"));
}

HttpHeaders HeadersOf(const httplib::Request& request) {
  HttpHeaders headers;
  for (const auto& [name, value] : request.headers) headers.emplace(AsciiLower(name), value);
  return headers;
}

bool Authenticate(const httplib::Request& request, const std::string& token,
                  httplib::Response& response) {
  if (HasToken(HeadersOf(request), request.get_param_value("token"), token)) return true;
  response.set_header("WWW-Authenticate", "Bearer");
  return false;
}

void ListenOnLoopback(httplib::Server& http, int& port,
                      const std::function<void(const std::string& origin)>& ready) {
  constexpr const char* kHost = "127.0.0.1";
  http.set_tcp_nodelay(true);
  // On a connection that stayed open, a refused request's body would be read as the next request.
  http.set_keep_alive_max_count(1);
  http.set_keep_alive_timeout(2);  // How long an idle connection can hold up Ctrl-C.
  // The library's own options would let a second server share the port, and its clients.
  http.set_socket_options([](socket_t socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });

  const int wanted = port;
  if (wanted == 0) port = http.bind_to_any_port(kHost);
  if (wanted == 0 ? port < 0 : !http.bind_to_port(kHost, port)) {
    throw BadInput(fmt::format("cannot listen on port {}; pass 0 for a free one", wanted));
  }
  ready(fmt::format("http://{}:{}", kHost, port));
  const auto listening = std::async(std::launch::async, [&] { http.listen_after_bind(); });
  while (listening.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    if (Interrupted() && http.is_running()) break;
  }
  http.stop();
}

}  // namespace gtest_ctx::serve
