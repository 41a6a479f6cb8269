#include "mcp/http_endpoint.h"

#include <fmt/format.h>

#include <optional>
#include <string>

#include "base/text.h"
#include "mcp/protocol.h"

namespace gtest_ctx::mcp {
namespace {

// Why the headers do not fit the message, or "".
std::string FindMismatch(const HttpRequest& request, const Json& message) {
  if (RevisionOf(message).is_null()) {
    const std::string revision = request.Header("mcp-protocol-version");
    if (revision.empty() || IsHandshakeRevision(revision) || !IsRequest(message)) return "";
    return fmt::format("The header names revision '{}', and _meta does not.", Excerpt(revision));
  }
  for (const auto& [name, value] : RoutingHeaders(message)) {
    if (request.Header(name) != value) return "The header " + name + " does not match the body.";
  }
  return "";
}

int StatusOf(const Json& response, bool stateless) {
  const Json& code = Member(Member(response, "error"), "code");
  if (code == kParseError || code == kInvalidRequest || code == kUnsupportedRevision) return 400;
  // After a handshake, 404 would say that the session has ended.
  return stateless && code == kMethodNotFound ? 404 : 200;
}

HttpResponse WithJson(int status, const Json& body) {
  return {.status = status, .headers = {{"content-type", "application/json"}}, .body = Dump(body)};
}

}  // namespace

bool IsFromOwnOrigin(const HttpRequest& request, int port) {
  const auto names_us = [&](std::string_view header, std::string_view scheme) {
    const std::string value = AsciiLower(request.Header(header));
    return value == fmt::format("{}127.0.0.1:{}", scheme, port) ||
           value == fmt::format("{}localhost:{}", scheme, port);
  };
  return names_us("host", "") &&
         (!request.headers.contains("origin") || names_us("origin", "http://"));
}

HttpResponse AnswerHttp(Server& server, int port, const HttpRequest& request) {
  if (!IsFromOwnOrigin(request, port)) {
    return WithJson(403, Failure({}, kInvalidRequest, "Other hosts and origins are refused."));
  }
  if (request.method != "POST") return {.status = 405, .headers = {{"allow", "POST"}}};
  if (!AsciiLower(request.Header("content-type")).starts_with("application/json")) {
    return WithJson(415, Failure({}, kInvalidRequest, "Send application/json."));
  }
  const Json message = ParseJson(request.body).value_or(Json());
  if (const std::string mismatch = FindMismatch(request, message); !mismatch.empty()) {
    return WithJson(400, Failure(Member(message, "id"), kHeaderMismatch, mismatch));
  }
  const std::optional<Json> response = server.Answer(request.body);
  if (!response) return {.status = 202};
  return WithJson(StatusOf(*response, !RevisionOf(message).is_null()), *response);
}

}  // namespace gtest_ctx::mcp
