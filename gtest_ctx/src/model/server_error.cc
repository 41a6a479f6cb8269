#include "model/server_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::model {
namespace {

struct ErrorWords {
  std::string message = {};
  std::string codes = {};  // Every type and code, each followed by a space.
};

// Servers wrap an error in an array, in "error", in both or in neither.
ErrorWords ReadErrorWords(const Json& body) {
  const Json& outer = body.is_array() && !body.empty() ? body[0] : body;
  const Json& inner = Member(outer, "error");
  if (inner.is_string()) return {.message = inner.get<std::string>()};
  const Json& error = inner.is_object() ? inner : outer;
  ErrorWords words;
  for (const std::string_view key : {"message", "Message", "detail"}) {
    if (words.message.empty()) words.message = TextMember(error, key);
  }
  if (words.message.empty()) words.message = Dump(error);
  for (const std::string& code :
       {TextMember(error, "type"), TextMember(error, "code"), TextMember(error, "status"),
        TextMember(Member(error, "details"), "error_code")}) {
    if (!code.empty() && words.codes.find(code) == std::string::npos) words.codes += code + " ";
  }
  return words;
}

ServerError::Kind Classify(int status, const std::string& words) {
  using Kind = ServerError::Kind;
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(
        phrases, [&](std::string_view phrase) { return words.find(phrase) != std::string::npos; });
  };
  if (status == 402 ||
      says({"insufficient_quota", "spend_limit_reached", "billing_hard_limit", "billing_error",
            "credit balance is too low", "specified api usage limits", "servicequotaexceeded"})) {
    return Kind::kSpentQuota;
  }
  if (status == 401 || status == 403 ||
      says({"api key not valid", "valid api key", "api key expired"})) {
    return Kind::kBadKey;
  }
  if (status == 404 || says({"model_not_found", "model identifier is invalid"})) {
    return Kind::kNotFound;
  }
  if (status == 429 || status > 500 || says({"rate_limit", "throttling"})) return Kind::kOther;
  if (says({"context_length_exceeded", "exceed_context_size", "maximum context length",
            "exceeds the available context", "context size has been exceeded",
            "exceeds the context window", "exceed context limit", "exceeds the context length",
            "prompt is too long", "input is too long", "too many input tokens",
            "longer than the maximum model length", "exceeds the maximum number of tokens",
            "request_too_large"})) {
    return Kind::kOverflow;
  }
  if (says({"content_filter", "policy_violation", "bio_policy", "content filtering policy",
            "content management policy", "violating our usage policy"})) {
    return Kind::kFiltered;
  }
  if (says({"tool_use_failed", "error parsing tool call", "failed to parse tool call",
            "failed to parse input at pos", "model produced output that does not match",
            "model produced invalid sequence"})) {
    return Kind::kGarbledCall;
  }
  if (says({"unsupported_parameter", "unsupported_value", "unknown_parameter",
            "enable-auto-tool-choice", "does not support tools", "requires --jinja",
            "extra inputs are not permitted", "is deprecated for this model", "use /v1/responses",
            "on-demand throughput"})) {
    return Kind::kBadSetting;
  }
  return Kind::kOther;
}

}  // namespace

ServerError ReadServerError(const HttpResponse& response) {
  if (response.status >= 300 && response.status < 400) {
    const std::optional<Url> target = ParseUrl(response.Header("location"));
    return {ServerError::Kind::kRedirect,
            target ? "a redirect to " + target->Shown() : "a redirect"};
  }
  const std::optional<Json> body = ParseJson(response.body);
  ErrorWords words = body ? ReadErrorWords(*body) : ErrorWords{DescribeBody(response.body)};
  const std::string aws_type = response.Header("x-amzn-errortype");
  words.codes += aws_type.substr(0, aws_type.find(':'));
  const std::string_view codes = Trim(words.codes);
  std::string message = codes.empty() ? words.message : fmt::format("{}: {}", codes, words.message);
  return {Classify(response.status, AsciiLower(message)), std::move(message)};
}

std::string DescribeBody(const std::string& body) {
  if (Trim(body).empty()) return "an empty body";
  if (!Trim(body).starts_with('<')) return body;
  const std::string lower = AsciiLower(body);
  constexpr std::string_view kOpen = "<title>";
  const std::size_t open = lower.find(kOpen);
  const std::size_t close = lower.find("</title>", open);
  if (close == std::string::npos) return "an HTML page";
  const std::size_t start = open + kOpen.size();
  return fmt::format("an HTML page titled \"{}\"", Trim(body.substr(start, close - start)));
}

}  // namespace gtest_ctx::model
