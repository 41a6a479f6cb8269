#include "model/options.h"

#include <fmt/format.h>

#include <cstdint>
#include <limits>

#include "input/timeout.h"
#include "model/extra_headers.h"

namespace gtest_ctx::model {
namespace {

template <typename Number>
Json OrNull(const std::optional<Number>& number) {
  return number ? Json(*number) : Json();
}

Caching ReadCaching(const Config& config) {
  if (!config) return Caching::kOff;
  const std::string choice = config.OneOf({"true", "false", "5m", "1h"});
  if (choice == "1h") return Caching::kOneHour;
  return choice == "true" || choice == "5m" ? Caching::kFiveMinutes : Caching::kOff;
}

Json ReadParameters(const Config& config) {
  if (!config) return Json::object();
  if (!config.is_map()) {
    config.Reject("`parameters` must be a map of request fields, such as {top_k: 20}");
    return Json::object();
  }
  for (const std::string_view key :
       {"model", "messages", "input", "system", "instructions", "tools", "toolConfig", "stream"}) {
    if (config[key]) config[key].Reject(fmt::format("gtest_ctx sets `{}` itself; remove it", key));
  }
  return config.ToJson();
}

}  // namespace

Options ReadOptions(const Config& config) {
  Options options;
  if (!config.is_map()) return options;
  config.AllowKeys({"temperature", "top_p", "seed", "max_tokens", "max_tokens_field",
                    "reasoning_effort", "parameters", "prompt_caching", "anthropic_version",
                    "timeout", "retries", "max_tools", "region", "headers"});
  using Limits = std::numeric_limits<std::int64_t>;
  options.temperature = OrNull(config["temperature"].Number(0, 2));
  options.top_p = OrNull(config["top_p"].Number(0, 1));
  options.seed = OrNull(config["seed"].Integer(Limits::min(), Limits::max()));
  options.max_tokens = OrNull(config["max_tokens"].Integer(1, 100'000'000));
  if (const Config effort = config["reasoning_effort"]) options.reasoning_effort = effort.Text();
  options.parameters = ReadParameters(config["parameters"]);
  if (const Config field = config["max_tokens_field"]) {
    options.max_tokens_field = field.OneOf({"max_tokens", "max_completion_tokens"});
  }
  options.anthropic_version = config["anthropic_version"].Text();
  options.caching = ReadCaching(config["prompt_caching"]);
  options.timeout = input::ReadTimeout(config["timeout"]).value_or(options.timeout);
  if (const auto count = config["retries"].Integer(0, 100)) {
    options.retries = static_cast<int>(*count);
  }
  if (const auto count = config["max_tools"].Integer(1, 1'000'000)) {
    options.max_tools = static_cast<int>(*count);
  }
  options.region = config["region"].Expanded();
  options.headers = config["headers"];
  CheckHeaders(options.headers);
  return options;
}

std::string DescribeGeneration(const Options& options) {
  // Only what is set appears, so that a new option leaves existing recordings valid.
  nlohmann::json sorted = nlohmann::json::object();
  const auto add = [&](const char* name, const Json& value) {
    if (!value.empty()) sorted[name] = nlohmann::json::parse(Dump(value));
  };
  add("temperature", options.temperature);
  add("top_p", options.top_p);
  add("seed", options.seed);
  add("max_tokens", options.max_tokens);
  add("reasoning_effort", options.reasoning_effort);
  add("parameters", options.parameters);
  if (!options.max_tokens_field.empty()) add("max_tokens_field", options.max_tokens_field);
  if (!options.anthropic_version.empty()) add("anthropic_version", options.anthropic_version);
  if (options.caching != Caching::kOff) add("prompt_caching", static_cast<int>(options.caching));
  return sorted.dump();
}

}  // namespace gtest_ctx::model
