// Turns a model's name into a Model.
#ifndef GTEST_CTX_MODEL_PROVIDERS_H_
#define GTEST_CTX_MODEL_PROVIDERS_H_

#include <memory>
#include <optional>
#include <string>

#include "gtest_ctx/model.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::model {

// Notes mistakes in the suite's `model` keys, whether or not the model is to be called.
void CheckOptions(const ModelSpec& spec);

// Calls nothing yet. Throws BadInput for an unknown provider, a bad option or a missing key.
// A script's Complete throws BadInput for a call that it does not cover.
std::unique_ptr<Model> Connect(const ModelSpec& spec);

// Headers that were written for another server are left behind, since they may hold its keys.
ModelSpec WithBaseUrl(ModelSpec spec, const std::string& base_url);

bool IsScript(const ModelSpec& spec);
// Without a script's folder, which would tie a baseline or a recording to one machine.
std::string PortableName(const ModelSpec& spec);

// Changes with whatever, beside the model's name, affects its replies: the generation options, or
// a script's contents. Time-outs, retries and addresses are left out.
std::string OptionsHash(const ModelSpec& spec);

// OpenAI's, and the lowest of any provider.
inline constexpr int kLowestToolCap = 128;

// The most tools that the provider takes in one request, when it has such a limit.
std::optional<int> MaxTools(const ModelSpec& spec);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_PROVIDERS_H_
