#include "mcp/protocol.h"

#include <utility>
#include <vector>

#include "base/base64.h"
#include "base/text.h"

namespace gtest_ctx::mcp {
namespace {

constexpr std::string_view kEncodedStart = "=?base64?";
constexpr std::string_view kEncodedEnd = "?=";

// Text that a header cannot carry as it is goes in Base64.
std::string HeaderValue(const std::string& text) {
  const bool is_plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }) &&
                        Trim(text) == text &&
                        !(text.starts_with(kEncodedStart) && text.ends_with(kEncodedEnd));
  if (is_plain) return text;
  return std::string(kEncodedStart).append(ToBase64(text)).append(kEncodedEnd);
}

}  // namespace

Json Success(const Json& id, Json result) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

Json Failure(const Json& id, ErrorCode code, std::string_view message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}};
}

bool IsMessage(const Json& message) {
  return TextMember(message, "jsonrpc") == "2.0" &&
         (Member(message, "method").is_string() || message.contains("result") ||
          message.contains("error"));
}

bool IsRequest(const Json& message) { return message.contains("method") && message.contains("id"); }

Json AnswerServer(const Json& request) {
  const Json& id = Member(request, "id");
  if (TextMember(request, "method") == "ping") return Success(id, Json::object());
  return Failure(id, kMethodNotFound, "This client offers no sampling, roots or elicitation.");
}

bool IsResponseTo(const Json& request, const Json& message) {
  const Json& id = Member(message, "id");
  return IsMessage(message) && !message.contains("method") &&
         (id == Member(request, "id") || (id.is_null() && message.contains("error")));
}

const Json& RevisionOf(const Json& message) {
  return Member(Member(Member(message, "params"), "_meta"), kRevisionKey);
}

Json Implementation() { return {{"name", "gtest-ctx"}, {"version", GTEST_CTX_VERSION}}; }

HttpHeaders RoutingHeaders(const Json& request) {
  const Json& params = Member(request, "params");
  HttpHeaders headers = {
      {"mcp-protocol-version", TextMember(Member(params, "_meta"), kRevisionKey)},
      {"mcp-method", TextMember(request, "method")}};
  if (headers["mcp-method"] == "tools/call") {
    headers["mcp-name"] = HeaderValue(TextMember(params, "name"));
  }
  return headers;
}

HttpHeaders ArgumentHeaders(const Json& schema, const Json& arguments) {
  HttpHeaders headers;
  for (const auto& property : Member(schema, "properties").items()) {
    const Json& value = Member(arguments, property.key());
    const std::string name = TextMember(property.value(), "x-mcp-header");
    if (value.is_object()) {
      headers.merge(ArgumentHeaders(property.value(), value));
    } else if (!name.empty() && value.is_primitive() && !value.is_null()) {
      headers["mcp-param-" + AsciiLower(name)] =
          HeaderValue(value.is_string() ? value.get<std::string>() : Dump(value));
    }
  }
  return headers;
}

}  // namespace gtest_ctx::mcp
