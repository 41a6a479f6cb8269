#include "model/providers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "model/endpoint.h"
#include "model/formats.h"
#include "model/options.h"
#include "model/script.h"
#include "types/model_name.h"

namespace gtest_ctx::model {
namespace {

struct Provider {
  std::string_view name;
  std::unique_ptr<Model> (*connect)(const Target&);
  std::optional<int> max_tools;
};

std::unique_ptr<Model> ConnectScript(const Target& target) { return LoadScript(target.model); }

constexpr std::array kProviders = {
    Provider{"openai-chat", ConnectChatCompletions, kLowestToolCap},
    Provider{"openai", ConnectResponses, kLowestToolCap},
    Provider{"anthropic", ConnectAnthropic, std::nullopt},
    Provider{"bedrock", ConnectBedrock, std::nullopt},
    Provider{"script", ConnectScript, std::nullopt},
};

std::string WithoutProvider(const std::string& name) {
  const std::size_t colon = name.find(':');
  return colon == std::string::npos ? "" : std::string(Trim(name.substr(colon + 1)));
}

const Provider* FindProvider(std::string_view name) {
  const auto* found = std::ranges::find(kProviders, ProviderOf(name), &Provider::name);
  return found == kProviders.end() ? nullptr : found;
}

std::vector<std::string> ProviderNames() {
  std::vector<std::string> names;
  for (const Provider& provider : kProviders) names.emplace_back(provider.name);
  return names;
}

std::string SuggestProvider(const std::string& name) {
  return FindProvider(name) == nullptr ? DidYouMean(ProviderOf(name), ProviderNames()) : "";
}

// Empty when there is none.
std::string ProblemWithName(const std::string& name) {
  if (FindProvider(name) != nullptr && !WithoutProvider(name).empty()) return "";
  return fmt::format("'{}' names no model{}. Write PROVIDER:NAME, where PROVIDER is one of {}",
                     Excerpt(name), SuggestProvider(name), fmt::join(ProviderNames(), ", "));
}

}  // namespace

void CheckOptions(const ModelSpec& spec) {
  ReadOptions(spec.options);
  if (spec.name.empty()) return;
  const std::string problem = ProblemWithName(spec.name);
  if (!problem.empty()) spec.options.Reject(problem);
}

std::unique_ptr<Model> Connect(const ModelSpec& spec) {
  const std::string problem = ProblemWithName(spec.name);
  if (!problem.empty()) {
    const bool is_misspelled = !SuggestProvider(spec.name).empty();
    throw BadInput(spec.where, problem,
                   is_misspelled ? ErrorCause::kOther : ErrorCause::kMissingSetting);
  }
  const Target target{.model = WithoutProvider(spec.name),
                      .base_url = spec.base_url,
                      .options = ReadOptions(spec.options),
                      .where = spec.where};
  spec.options.ThrowIfMistaken();
  return FindProvider(spec.name)->connect(target);
}

ModelSpec WithBaseUrl(ModelSpec spec, const std::string& base_url) {
  const auto origin = [](const std::string& text) {
    const std::optional<Url> url = ParseUrl(text);
    return url ? url->scheme + "://" + url->Authority() : text;
  };
  if (!spec.base_url.empty() && origin(spec.base_url) != origin(base_url)) {
    spec.options = spec.options.Without({"headers"});
  }
  spec.base_url = base_url;
  return spec;
}

bool IsScript(const ModelSpec& spec) { return spec.name.starts_with(kScriptPrefix); }

std::string PortableName(const ModelSpec& spec) {
  if (!IsScript(spec)) return spec.name;
  const std::filesystem::path file = spec.name.substr(kScriptPrefix.size());
  return std::string(kScriptPrefix) + file.filename().string();
}

std::string OptionsHash(const ModelSpec& spec) {
  if (IsScript(spec))
    return ShortHash(ReplaceAll(ReadFile(WithoutProvider(spec.name)), "\r\n", "\n"));
  return ShortHash(DescribeGeneration(ReadOptions(spec.options)));
}

std::optional<int> MaxTools(const ModelSpec& spec) {
  if (const std::optional<int> chosen = ReadOptions(spec.options).max_tools) return chosen;
  const Provider* provider = FindProvider(spec.name);
  return provider == nullptr ? std::nullopt : provider->max_tools;
}

}  // namespace gtest_ctx::model
