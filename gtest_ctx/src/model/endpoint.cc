#include "model/endpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "base/environment.h"
#include "base/text.h"
#include "model/extra_headers.h"

namespace gtest_ctx::model {
namespace {

struct Variable {
  std::string name = {};
  std::string value = {};

  explicit operator bool() const { return !value.empty(); }
};

// The first that is set; failing that, the first.
Variable FirstSet(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const std::string value(Trim(Environment(name)));
    if (!std::ranges::all_of(value, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
      throw BadInput(
          fmt::format("{} holds a line break or a character outside ASCII; set it again", name));
    }
    if (!value.empty()) return {name, value};
  }
  return {.name = *names.begin()};
}

// Starts from the base URL that the user named, or else `variable`, or else `default_url`. The
// user's own headers are added first, and beat any that come later.
Endpoint BaseEndpoint(const Target& target, const Variable& variable,
                      const std::string& default_url) {
  const bool named = !target.base_url.empty();
  std::optional<Url> url = ParseUrl(named      ? target.base_url
                                    : variable ? variable.value
                                               : default_url);
  if (!url) {  // The text is not quoted, since it can hold a password.
    throw BadInput(named ? target.where : Location{},
                   fmt::format("{} is not an address such as http://localhost:8080/v1",
                               named ? "the base URL" : variable.name));
  }
  while (url->path.ends_with('/')) url->path.pop_back();
  Endpoint endpoint{.url = std::move(*url)};
  endpoint.headers.merge(ExpandHeaders(target.options.headers, endpoint.secrets));
  endpoint.secrets.Add(endpoint.url.password);
  for (const std::string& pair : Split(endpoint.url.query, '&')) {
    if (!pair.starts_with("api-version=")) endpoint.secrets.Add(pair.substr(pair.find('=') + 1));
  }
  return endpoint;
}

void EndPathWith(Url& url, std::string_view ending) {
  if (!url.path.ends_with(ending)) url.path += ending;
}

bool IsWithin(const Url& url, const std::string& domain) {
  return url.host == domain || url.host.ends_with("." + domain);
}

bool CarriesKey(const Endpoint& endpoint) {
  return endpoint.headers.contains("authorization") || endpoint.headers.contains("api-key") ||
         endpoint.headers.contains("x-api-key");
}

// `header` is "authorization" for a bearer token.
void UseKey(Endpoint& endpoint, const Variable& key, const std::string& header) {
  const bool is_replaced = key ? endpoint.headers.contains(header) : CarriesKey(endpoint);
  endpoint.key_variable = is_replaced ? "`headers` under `model`" : key.name;
  if (!key) return;
  endpoint.headers.emplace(header, header == "authorization" ? "Bearer " + key.value : key.value);
  endpoint.secrets.Add(key.value);
}

[[noreturn]] void ThrowMissingKey(const Target& target, const Url& url, std::string_view names) {
  throw BadInput(
      target.where,
      fmt::format("the model {} needs a key for {}: set {} in the environment or in .env",
                  Excerpt(target.model), url.host, names),
      ErrorCause::kMissingSetting);
}

bool IsAzureHost(const Url& url) {
  return IsWithin(url, "azure.com") || IsWithin(url, "azure.us") || IsWithin(url, "azure.cn");
}

// Completes the address of a whole Azure resource, as the AzureOpenAI client does.
void AddressAzure(Url& url, const Target& target, std::string_view operation) {
  const Variable version = FirstSet({"OPENAI_API_VERSION"});
  if (url.query.empty() && version && !url.path.ends_with("/v1")) {
    url.query = "api-version=" + PercentEncoded(version.value);
  }
  if (!url.path.empty() && url.path != "/openai") return;
  if (url.query.empty()) {
    url.path = "/openai/v1";
  } else if (operation == "/responses") {
    url.path = "/openai";
  } else {
    url.path = "/openai/deployments/" + PercentEncoded(target.model);
  }
}

constexpr std::string_view kAnthropicVersion = "2026-10-21";  // The one that their SDK sends.

std::string AnthropicVersion(const Options& options) {
  if (!options.anthropic_version.empty()) return options.anthropic_version;
  // Only the older version has these.
  const bool samples = !options.temperature.is_null() || !options.top_p.is_null() ||
                       options.parameters.contains("top_k");
  return std::string(samples ? "2023-06-01" : kAnthropicVersion);
}

std::string BedrockRegion(const Target& target) {
  std::string region = target.options.region;
  if (region.empty()) region = FirstSet({"AWS_REGION", "AWS_DEFAULT_REGION"}).value;
  if (region.empty() && target.model.starts_with("arn:")) {
    const std::vector<std::string> parts = Split(target.model, ':');
    if (parts.size() > 3) region = parts[3];
  }
  // It becomes part of a host's name.
  if (region.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    throw BadInput(target.where,
                   fmt::format("'{}' is not an AWS region, such as us-east-1", Excerpt(region)));
  }
  return region;
}

}  // namespace

Endpoint OpenAiEndpoint(const Target& target, std::string_view operation) {
  const Variable base = FirstSet({"OPENAI_API_KEY"})
                            ? FirstSet({"OPENAI_BASE_URL"})
                            : FirstSet({"OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT"});
  Endpoint endpoint = BaseEndpoint(target, base, "https://api.openai.com/v1");
  Url& url = endpoint.url;
  const bool openai = IsWithin(url, "openai.com");
  const bool gemini = IsWithin(url, "generativelanguage.googleapis.com");
  const bool azure = IsAzureHost(url) || url.query.find("api-version=") != std::string::npos ||
                     url.path.find("/openai/deployments/") != std::string::npos ||
                     (target.base_url.empty() && base.name == "AZURE_OPENAI_ENDPOINT");
  if (azure) AddressAzure(url, target, operation);
  EndPathWith(url, operation);
  endpoint.is_openai = openai;
  endpoint.is_azure = azure;
  if (gemini || AsciiLower(target.model).find("gemini") != std::string::npos) {
    endpoint.schema_rules = SchemaRules::kGemini;
  }

  const Variable entra_token = azure ? FirstSet({"AZURE_OPENAI_AD_TOKEN"}) : Variable{};
  const Variable key = entra_token ? entra_token
                       : azure     ? FirstSet({"AZURE_OPENAI_API_KEY", "OPENAI_API_KEY"})
                       : gemini    ? FirstSet({"GEMINI_API_KEY", "GOOGLE_API_KEY"})
                                   : FirstSet({"OPENAI_API_KEY"});
  UseKey(endpoint, key, azure && !entra_token ? "api-key" : "authorization");
  if (!CarriesKey(endpoint) && (openai || gemini || IsAzureHost(url))) {
    ThrowMissingKey(target, url, azure ? key.name + " or AZURE_OPENAI_AD_TOKEN" : key.name);
  }
  if (const Variable id = FirstSet({"OPENAI_ORG_ID"})) {
    endpoint.headers.emplace("openai-organization", id.value);
  }
  if (const Variable id = FirstSet({"OPENAI_PROJECT_ID"})) {
    endpoint.headers.emplace("openai-project", id.value);
  }
  return endpoint;
}

Endpoint AnthropicEndpoint(const Target& target) {
  Endpoint endpoint =
      BaseEndpoint(target, FirstSet({"ANTHROPIC_BASE_URL"}), "https://api.anthropic.com");
  Url& url = endpoint.url;
  EndPathWith(url, url.path.ends_with("/v1") ? "/messages" : "/v1/messages");
  endpoint.retry_rules = RetryRules::kAnthropic;

  const std::string version =
      endpoint.headers.emplace("anthropic-version", AnthropicVersion(target.options)).first->second;
  const Variable key = FirstSet({"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"});
  const bool bearer = key.name == "ANTHROPIC_AUTH_TOKEN" || version >= kAnthropicVersion;
  UseKey(endpoint, key, bearer ? "authorization" : "x-api-key");
  if (!CarriesKey(endpoint) && IsWithin(url, "anthropic.com"))
    ThrowMissingKey(target, url, key.name);
  return endpoint;
}

Endpoint BedrockEndpoint(const Target& target) {
  const Variable base = FirstSet({"AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"});
  std::string region = BedrockRegion(target);
  Endpoint endpoint = BaseEndpoint(
      target, base,
      fmt::format("https://bedrock-runtime.{}.amazonaws.com{}",
                  region.empty() ? "us-east-1" : region, region.starts_with("cn-") ? ".cn" : ""));
  Url& url = endpoint.url;
  url.path += "/model/" + PercentEncoded(target.model) + "/converse";
  url.query.clear();
  endpoint.retry_rules = RetryRules::kAws;

  const bool is_aws = IsWithin(url, "amazonaws.com") || IsWithin(url, "amazonaws.com.cn");
  const Variable api_key = FirstSet({"AWS_BEARER_TOKEN_BEDROCK"});
  const Variable key_id = FirstSet({"AWS_ACCESS_KEY_ID"});
  const Variable secret = FirstSet({"AWS_SECRET_ACCESS_KEY"});
  UseKey(endpoint, api_key, "authorization");
  const bool has_token = endpoint.headers.contains("authorization");
  if (!has_token && !(key_id && secret) && (is_aws || key_id || secret)) {
    ThrowMissingKey(target, url,
                    "AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY,");
  }
  if (region.empty() && is_aws) {
    throw BadInput(target.where,
                   "Bedrock needs a region: set AWS_REGION, or `region` under `model`",
                   ErrorCause::kMissingSetting);
  }
  if (has_token || !secret) return endpoint;

  const Variable token = FirstSet({"AWS_SESSION_TOKEN"});
  endpoint.signer = {key_id.value, secret.value, token.value,
                     region.empty() ? "us-east-1" : std::move(region)};
  endpoint.key_variable = "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN";
  for (const Variable& each : {key_id, secret, token}) endpoint.secrets.Add(each.value);
  return endpoint;
}

}  // namespace gtest_ctx::model
