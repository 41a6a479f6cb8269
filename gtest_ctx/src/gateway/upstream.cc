#include "gateway/upstream.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <utility>
#include <vector>

#include "base/environment.h"
#include "base/json.h"
#include "base/text.h"
#include "gateway/variables.h"
#include "model/endpoint.h"

namespace gtest_ctx::gateway {
namespace {

// From "AWS4-HMAC-SHA256 Credential=KEY/DATE/REGION/bedrock/aws4_request, …".
std::string SignedRegion(const HttpRequest& request) {
  const std::vector<std::string> scope = Split(request.Header("authorization"), '/');
  return scope.size() == 5 ? scope[2] : "";
}

// Empty when none is set. A key must not go to an address that only might be its own.
std::string BaseUrlIn(std::span<const char* const> variables) {
  std::string chosen;
  for (const char* name : variables) {
    std::string url(Trim(Environment(name)));
    while (url.ends_with('/')) url.pop_back();
    if (!chosen.empty() && !url.empty() && url != chosen) {
      throw BadInput(
          fmt::format("{} name different addresses; set only one", fmt::join(variables, ", ")));
    }
    if (chosen.empty()) chosen = std::move(url);
  }
  return chosen;
}

model::Endpoint EndpointOf(const Operation& operation, const HttpRequest& request) {
  model::Target target{.model = operation.model};
  if (operation.provider == Provider::kOpenAi) {
    target.base_url = BaseUrlIn(kOpenAiAddressVariables);
    return model::OpenAiEndpoint(target, operation.path);
  }
  if (operation.provider == Provider::kAnthropic) {
    target.base_url = BaseUrlIn(kAnthropicAddressVariables);
    target.options.anthropic_version = request.Header("anthropic-version");
    model::Endpoint endpoint = model::AnthropicEndpoint(target);
    endpoint.url.path += operation.path.substr(std::string_view("/messages").size());
    return endpoint;
  }
  target.options.region = SignedRegion(request);
  model::Endpoint endpoint = model::BedrockEndpoint(target);
  std::string& path = endpoint.url.path;
  path.replace(path.rfind('/'), std::string::npos, operation.path, operation.path.rfind('/'));
  return endpoint;
}

}  // namespace

std::optional<ModelSpec> ModelCalledIn(std::span<const Exchange> exchanges) {
  for (auto it = exchanges.rbegin(); it != exchanges.rend(); ++it) {
    if (it->status / 100 != 2) continue;
    const auto named = [&](const std::string& provider, std::span<const char* const> addresses) {
      return ModelSpec{
          .name = provider + TextMember(ParseJson(it->request).value_or(Json()), "model"),
          .base_url = BaseUrlIn(addresses)};
    };
    const Api api = it->operation.api;
    if (api == Api::kChatCompletions) return named("openai-chat:", kOpenAiAddressVariables);
    if (api == Api::kResponses) return named("openai:", kOpenAiAddressVariables);
    if (api == Api::kMessages) return named("anthropic:", kAnthropicAddressVariables);
    if (api == Api::kConverse) return ModelSpec{.name = "bedrock:" + it->operation.model};
  }
  return std::nullopt;
}

HttpHeaders HeadersToPassOn(HttpHeaders headers) {
  constexpr std::array<std::string_view, 16> kWithheld = {"accept-encoding",
                                                          "api-key",
                                                          "authorization",
                                                          "connection",
                                                          "content-encoding",
                                                          "content-length",
                                                          "expect",
                                                          "host",
                                                          "keep-alive",
                                                          "location",
                                                          "proxy-authorization",
                                                          "set-cookie",
                                                          "te",
                                                          "transfer-encoding",
                                                          "upgrade",
                                                          "x-api-key"};
  std::erase_if(headers, [&](const auto& header) {
    return std::ranges::count(kWithheld, header.first) > 0 || header.first.starts_with("x-amz-");
  });
  return headers;
}

UpstreamRequest ForProvider(const Operation& operation, const HttpRequest& from_agent,
                            std::string body) {
  model::Endpoint endpoint = EndpointOf(operation, from_agent);
  Url& url = endpoint.url;
  if (const std::size_t query = from_agent.url.find('?');
      query != std::string::npos && operation.provider != Provider::kBedrock) {
    url.query += (url.query.empty() ? "" : "&") + from_agent.url.substr(query + 1);
  }
  HttpRequest http{.method = from_agent.method,
                   .url = url.Text(),
                   .headers = std::move(endpoint.headers),
                   .body = std::move(body),
                   .max_bytes = std::size_t{64} << 20};
  if (endpoint.signer) {
    model::SignForBedrock(
        http, url, *endpoint.signer,
        std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
  }
  http.headers.merge(HeadersToPassOn(from_agent.headers));
  return {std::move(http), url, std::move(endpoint.secrets), std::move(endpoint.key_variable)};
}

}  // namespace gtest_ctx::gateway
