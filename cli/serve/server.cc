#include "cli/serve/server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <cstddef>
#include <exception>
#include <memory>
#include <string_view>

#include "base/access_token.h"
#include "base/http.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/serve/loopback.h"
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
void CheckRequestHeaders(const Request& in, Response& out, int port, const std::string& token) {
  if (!mcp::IsFromOwnOrigin({.headers = HeadersOf(in)}, port)) {
    throw Refusal(
        Refusal::kForeign,
        fmt::format("Other hosts and origins are refused. Use http://127.0.0.1:{}/", port));
  }
  if (!Authenticate(in, token, out)) throw Refusal(Refusal::kNoToken, kTokenWanted);
  const bool is_post = in.method == "POST";
  const bool takes_post = in.path == kComparePath;
  if (takes_post
          ? !is_post
          : !(is_post || in.method == "GET" || in.method == "HEAD" || in.method == "DELETE")) {
    throw Refusal(Refusal::kWrongMethod, "This address does not take that method.");
  }
  if (is_post && !takes_post) throw Refusal(Refusal::kUnknown, "Only /api/compare takes a POST.");
  if (!HasPlainBody(in)) {
    throw Refusal(in.has_header("Content-Encoding") ? Refusal::kNotJson : Refusal::kUnmeasuredBody,
                  "Send the body uncompressed, with a Content-Length.");
  }
  // A browser asks first before it sends JSON to another site, which a form never does.
  const std::string type = AsciiLower(in.get_header_value("Content-Type"));
  if (is_post && Trim(type.substr(0, type.find(';'))) != "application/json") {
    throw Refusal(Refusal::kNotJson, "Send application/json.");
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

void AddRoutes(httplib::Server& http, Api& api, const std::string& token) {
  const auto offer = [&](const char* path, const std::string& content, const char* type) {
    http.Get(path, [=](const Request& /*in*/, Response& out) { out.set_content(content, type); });
  };
  offer("/", ReplaceAll(kLivePage, "{token}", token), "text/html; charset=utf-8");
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

void InstallRequestChecks(httplib::Server& http, const int& port, const std::string& token) {
  http.set_pre_routing_handler([&port, token](const Request& in, Response& out) {
    CheckRequestHeaders(in, out, port, token);
    return Handled::Unhandled;
  });
  http.set_payload_max_length(kMaxBodyBytes);
  http.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
}

}  // namespace

void Serve(Api& api, int port, const std::function<void(const std::string& url)>& ready) {
  httplib::Server http;
  const std::string token = ChooseToken();
  InstallRequestChecks(http, port, token);
  AddRoutes(http, api, token);
  ListenOnLoopback(http, port,
                   [&](const std::string& origin) { ready(origin + "/?token=" + token); });
}

}  // namespace gtest_ctx::serve
