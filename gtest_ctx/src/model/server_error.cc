#include "model/server_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "model/wire.h"

namespace gtest_ctx::model {
namespace {

struct ErrorFields {
  std::string message = {};
  std::vector<std::string> codes = {};   // Every type and code.
  std::vector<std::string> quotas = {};  // The names of those that were exceeded.
  std::optional<double> wait_seconds = {};

  void AddCode(const std::string& code) {
    if (!code.empty() && std::ranges::count(codes, code) == 0) codes.push_back(code);
  }

  // The names come first, since a long message is cut.
  std::string Text() const {
    std::vector<std::string> names = codes;
    names.insert(names.end(), quotas.begin(), quotas.end());
    return names.empty() ? message : fmt::format("{}: {}", fmt::join(names, " "), message);
  }
};

bool ContainsAny(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(
      phrases, [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; });
}

// From text that starts like "34.07s" or "900ms".
std::optional<double> LeadingSeconds(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  if (text.starts_with("ms")) return number / 1000;
  return text.starts_with('s') ? std::optional(number) : std::nullopt;
}

void ReadGoogleDetails(const Json& error, ErrorFields& fields) {
  const auto add_quota = [&](std::string name) {
    if (!name.empty()) fields.quotas.push_back(std::move(name));
  };
  for (const Json& detail : Elements(error, "details")) {
    for (const Json& violation : Elements(detail, "violations")) {
      add_quota(TextMember(violation, "quotaId"));
    }
    add_quota(TextMember(Member(detail, "metadata"), "quota_limit"));
    fields.wait_seconds =
        std::max(fields.wait_seconds, LeadingSeconds(TextMember(detail, "retryDelay")));
  }
  // retryDelay can lack the fraction of a second that the message has.
  constexpr std::string_view kLead = "Please retry in ";
  if (const std::size_t at = fields.message.find(kLead); at != std::string::npos) {
    fields.wait_seconds =
        std::max(fields.wait_seconds, LeadingSeconds(fields.message.substr(at + kLead.size())));
  }
}

// Servers wrap an error in an array, in "error", in both or in neither.
ErrorFields ReadErrorFields(const Json& body) {
  const Json& outer = body.is_array() && !body.empty() ? body[0] : body;
  const Json& inner = Member(outer, "error");
  if (inner.is_string()) return {.message = inner.get<std::string>()};
  const Json& error = inner.is_object() ? inner : outer;
  ErrorFields fields;
  for (const std::string_view key : {"message", "Message", "detail"}) {
    if (fields.message.empty()) fields.message = TextMember(error, key);
  }
  if (fields.message.empty()) fields.message = Dump(error);
  for (const std::string& code :
       {TextMember(error, "type"), TextMember(error, "code"), TextMember(error, "status"),
        TextMember(Member(error, "details"), "error_code")}) {
    fields.AddCode(code);
  }
  ReadGoogleDetails(error, fields);
  return fields;
}

bool IsDailyQuota(const std::string& name) { return ContainsAny(name, {"PerDay", "Daily"}); }

bool IsGuardrailCode(const std::string& code) {
  return code == "content_filter" || code == "bio_policy" || code == "cyber_policy" ||
         code.ends_with("policy_violation");
}

ServerError::Kind Classify(int status, const ErrorFields& error) {
  using Kind = ServerError::Kind;
  const std::string lower = AsciiLower(error.Text());
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return ContainsAny(lower, phrases);
  };
  if (status == 402 || std::ranges::any_of(error.quotas, IsDailyQuota) ||
      says({"insufficient_quota", "spend_limit_reached", "billing_hard_limit", "billing_error",
            "credit balance is too low", "specified api usage limits", "servicequotaexceeded"})) {
    return Kind::kSpentQuota;
  }
  // A guardrail's block passes for a refusal, so a 403 needs its code: one that shuts a whole
  // account can speak of policies too.
  if (status != 401 && status != 429 && status <= 500 &&
      std::ranges::any_of(error.codes, IsGuardrailCode)) {
    return Kind::kFiltered;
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
            "request_too_large", "context length is only", "longer than the model's context length",
            "greater than the context length", "prompt too long", "exceeded model token limit"})) {
    return Kind::kOverflow;
  }
  if (says({"content filtering policy", "content management policy",
            "violating our usage policy"})) {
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
            "on-demand throughput", kNoEncryptedContent})) {
    return Kind::kBadSetting;
  }
  if (says({"invalid_function_parameters", "invalid schema for function", "invalid 'tools",
            "tools[", "input_schema", "inputschema", "toolconfig.tools", "function_declarations",
            "functiondeclaration", "json schema conversion", "specified schema produces"}) ||
      error.message.starts_with("tools.") || error.message.starts_with("tools:")) {
    return Kind::kBadTool;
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
  ErrorFields fields = body ? ReadErrorFields(*body) : ErrorFields{DescribeBody(response.body)};
  const std::string aws_type = response.Header("x-amzn-errortype");
  fields.AddCode(aws_type.substr(0, aws_type.find(':')));
  return {Classify(response.status, fields), fields.Text(), fields.wait_seconds};
}

bool IsGuardrailError(const Json& error) {
  return error.is_object() && Classify(400, ReadErrorFields(error)) == ServerError::Kind::kFiltered;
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
