#include "gateway/operation.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "base/http.h"
#include "base/text.h"

namespace gtest_ctx::gateway {
namespace {

constexpr std::array<std::string_view, 3> kProviderNames = {"openai", "anthropic", "bedrock"};

struct Route {
  Provider provider;
  std::string_view path;  // For Bedrock, what follows the model.
  Api api;
};

constexpr std::array kRoutes = {
    Route{Provider::kOpenAi, "/chat/completions", Api::kChatCompletions},
    Route{Provider::kOpenAi, "/responses", Api::kResponses},
    Route{Provider::kOpenAi, "/embeddings", Api::kEmbeddings},
    Route{Provider::kOpenAi, "/models", Api::kFree},
    Route{Provider::kAnthropic, "/messages", Api::kMessages},
    Route{Provider::kAnthropic, "/messages/count_tokens", Api::kFree},
    Route{Provider::kBedrock, "/converse", Api::kConverse},
    Route{Provider::kBedrock, "/converse-stream", Api::kConverse},
    Route{Provider::kBedrock, "/invoke", Api::kEmbeddings},
};

}  // namespace

std::string Operation::Name() const {
  return std::string(kProviderNames.at(static_cast<std::size_t>(provider))) + path;
}

std::optional<Operation> FindOperation(std::string_view name) {
  const auto* const known = std::ranges::find(kProviderNames, name.substr(0, name.find('/')));
  if (known == kProviderNames.end()) return std::nullopt;
  Operation operation{.provider = static_cast<Provider>(known - kProviderNames.begin())};
  std::string rest(name.substr(known->size()));
  if (rest.starts_with("/v1/")) rest.erase(0, std::string_view("/v1").size());

  if (operation.provider == Provider::kBedrock) {
    const std::vector<std::string> segments = Split(rest, '/');
    if (segments.size() != 4 || segments[1] != "model") return std::nullopt;
    operation.model = PercentDecoded(segments[2]);
    operation.path = "/model/" + PercentEncoded(operation.model);
    rest = '/' + segments[3];
    // Each model has its own format for this call, and only embeddings' usage is read.
    const bool is_metered = rest != "/invoke" || operation.model.find("embed") != std::string::npos;
    if (!is_metered || operation.model.find_first_not_of('.') == std::string::npos)
      return std::nullopt;
  }
  for (const Route& route : kRoutes) {
    if (route.provider != operation.provider || route.path != rest) continue;
    operation.api = route.api;
    operation.path += rest;
    return operation;
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::gateway
