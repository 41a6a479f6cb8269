#include "cli/serve/server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <chrono>
#include <cstddef>
#include <exception>
#include <future>
#include <memory>
#include <string_view>

#include "base/http.h"
#include "base/interrupt.h"
#include "base/json.h"
#include "base/text.h"
#include "mcp/http_endpoint.h"
#include "report/turn_view.h"

namespace gtest_ctx::serve {
namespace {

using httplib::Request;
using httplib::Response;
using Handled = httplib::Server::HandlerResponse;

constexpr std::size_t kMaxBodyBytes = 256'000;
constexpr const char* kJsonType = "application/json; charset=utf-8";
constexpr const char* kComparePath = "/api/compare";

constexpr std::string_view kLivePage =
#include "embedded/live.html.inc"
    ;
constexpr std::string_view kLiveStyle =
#include "embedded/live.css.inc"
    ;
constexpr std::string_view kLiveScript =
#include "embedded/exchange.js.inc"
#include "embedded/sidebar.js.inc"
// Last, since it starts the page.
#include "embedded/live.js.inc"
    ;

Json ErrorBody(std::string_view why) { return {{"format", kApiFormat}, {"error", why}}; }

void Fail(Response& out, int status, std::string_view why) {
  out.status = status;
  out.set_content(Dump(ErrorBody(why)), kJsonType);
}

void AnswerException(const Request& /*in*/, Response& out, const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Refusal& refusal) {
    Fail(out, refusal.status(), refusal.what());
  } catch (const std::exception& fault) {
    Fail(out, 500, fault.what());
  }
}

// For the errors that the library finds by itself.
Handled Explain(const Request& /*in*/, Response& out) {
  if (!out.body.empty()) return Handled::Unhandled;
  Fail(out, out.status,
       out.status == Refusal::kUnknown ? "There is nothing at this address."
       : out.status == Refusal::kTooLarge
           ? fmt::format("A request has at most {} bytes.", Grouped(kMaxBodyBytes))
           : "The request could not be read.");
  return Handled::Handled;
}

// Runs before any of the body is read. Throws Refusal.
void Screen(const Request& in, int port) {
  HttpRequest request;
  for (const auto& [name, value] : in.headers) request.headers.emplace(AsciiLower(name), value);
  if (!mcp::IsFromHere(request, port)) {
    throw Refusal(
        Refusal::kForeign,
        fmt::format("Other hosts and origins are refused. Use http://127.0.0.1:{}/", port));
  }
  const bool is_post = in.method == "POST";
  const bool takes_post = in.path == kComparePath;
  if (takes_post
          ? !is_post
          : !(is_post || in.method == "GET" || in.method == "HEAD" || in.method == "DELETE")) {
    throw Refusal(Refusal::kWrongMethod, "This address does not take that method.");
  }
  if (is_post && !takes_post) throw Refusal(Refusal::kUnknown, "Only /api/compare takes a POST.");
  // The library's limit on size covers no body that is chunked, packed or of unstated length.
  if (in.has_header("Transfer-Encoding") || (is_post && !in.has_header("Content-Length"))) {
    throw Refusal(Refusal::kUnmeasuredBody, "Send the body with a Content-Length.");
  }
  // A browser asks first before it sends JSON to another site, which a form never does.
  const std::string type = AsciiLower(in.get_header_value("Content-Type"));
  if (in.has_header("Content-Encoding") ||
      (is_post && Trim(type.substr(0, type.find(';'))) != "application/json")) {
    throw Refusal(Refusal::kNotJson, "Send uncompressed application/json.");
  }
}

// A line of JSON for each event, as it happens.
void StreamComparison(Api& api, const Api::Ticket& ticket, httplib::DataSink& sink) {
  const auto send = [&](const Json& event) {
    const std::string line = Dump(event) + '\n';
    return sink.is_writable() && sink.write(line.data(), line.size());
  };
  Json last;
  try {
    last = api.Compare(ticket, send);
    last["event"] = "done";
  } catch (const std::exception& fault) {
    last = ErrorBody(fault.what());
    last["event"] = "error";
  }
  send(last);
  sink.done();
}

void AnswerCompare(Api& api, const Request& in, Response& out) {
  const auto ticket = std::make_shared<const Api::Ticket>(api.Admit(in.body));
  if (!ticket->stream) {
    out.set_content(Dump(api.Compare(*ticket, nullptr)), kJsonType);
    return;
  }
  out.set_chunked_content_provider("application/x-ndjson",
                                   [&api, ticket](std::size_t /*offset*/, httplib::DataSink& sink) {
                                     StreamComparison(api, *ticket, sink);
                                     return true;
                                   });
}

void AddRoutes(httplib::Server& http, Api& api) {
  const auto offer = [&](const char* path, const std::string& content, const char* type) {
    http.Get(path, [=](const Request& /*in*/, Response& out) { out.set_content(content, type); });
  };
  offer("/", std::string(kLivePage), "text/html; charset=utf-8");
  offer("/live[.]css", report::TurnStyle().append(kLiveStyle), "text/css; charset=utf-8");
  offer("/live[.]js", report::TurnScript().append(kLiveScript), "text/javascript; charset=utf-8");
  offer("/api/suite", api.overview(), kJsonType);
  http.Post(kComparePath, [&](const Request& in, Response& out) { AnswerCompare(api, in, out); });
  http.Delete("/api/conversations/([^/]{1,100})", [&](const Request& in, Response& out) {
    api.Forget(in.matches[1]);
    out.status = 204;
  });
  http.set_exception_handler(AnswerException);
  http.set_error_handler(httplib::Server::HandlerWithResponse(Explain));
}

void Restrict(httplib::Server& http, const int& port) {
  http.set_pre_routing_handler([&port](const Request& in, Response& /*out*/) {
    Screen(in, port);
    return Handled::Unhandled;
  });
  http.set_payload_max_length(kMaxBodyBytes);
  // On a connection that stayed open, a refused request's body would be read as the next request.
  http.set_keep_alive_max_count(1);
  http.set_keep_alive_timeout(2);  // How long an idle connection can hold up Ctrl-C.
  // The library's own options would let a second server share the port.
  http.set_socket_options([](socket_t socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  http.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
}

}  // namespace

void Serve(Api& api, int port, const std::function<void(const std::string& url)>& ready) {
  constexpr const char* kHost = "127.0.0.1";
  httplib::Server http;
  http.set_tcp_nodelay(true);
  Restrict(http, port);
  AddRoutes(http, api);
  const int wanted = port;
  if (wanted == 0) port = http.bind_to_any_port(kHost);
  if (wanted == 0 ? port < 0 : !http.bind_to_port(kHost, port)) {
    throw BadInput(
        fmt::format("cannot listen on port {}; leave out --port for a free one", wanted));
  }
  ready(fmt::format("http://{}:{}/", kHost, port));
  const auto listening = std::async(std::launch::async, [&] { http.listen_after_bind(); });
  while (listening.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    if (Interrupted() && http.is_running()) break;
  }
  http.stop();
}

}  // namespace gtest_ctx::serve
