// The keys under a suite's `model`.
#ifndef GTEST_CTX_MODEL_OPTIONS_H_
#define GTEST_CTX_MODEL_OPTIONS_H_

#include <chrono>
#include <optional>
#include <string>

#include "base/json.h"
#include "gtest_ctx/config.h"

namespace gtest_ctx::model {

enum class Caching { kOff, kFiveMinutes, kOneHour };

struct Options {
  // What the user did not set is null, and is not sent.
  Json temperature = {};
  Json top_p = {};
  Json seed = {};
  Json max_tokens = {};
  Json reasoning_effort = {};
  Json parameters = Json::object();  // Merged into each request's body.
  std::string max_tokens_field = {};
  std::string anthropic_version = {};
  Caching caching = Caching::kOff;

  // A recording does not depend on these.
  std::chrono::milliseconds timeout = std::chrono::minutes(10);
  int retries = 2;
  std::optional<int> max_tools = {};
  std::string region = {};
  Config headers = {};  // As typed.
};

// Notes mistakes in `config`.
Options ReadOptions(const Config& config);

// The options that affect replies, in the same words however the suite ordered them.
std::string DescribeGeneration(const Options& options);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_OPTIONS_H_
