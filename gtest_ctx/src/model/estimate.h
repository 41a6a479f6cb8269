// Token counts without a tokeniser.
#ifndef GTEST_CTX_MODEL_ESTIMATE_H_
#define GTEST_CTX_MODEL_ESTIMATE_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "gtest_ctx/model.h"

namespace gtest_ctx::model {

// What a chat template puts around a message: its role and two or three markers.
inline constexpr std::int64_t kTokensAroundMessage = 5;

// Cuts `text` into words, numbers, marks and spaces as byte-pair tokenisers do, and prices each.
std::int64_t EstimateTokens(std::string_view text);

std::int64_t EstimateCall(std::string_view name, std::string_view arguments);
std::int64_t EstimateSchema(const ToolSpec& tool);
std::int64_t EstimateSchemas(std::span<const ToolSpec> tools);
Usage EstimateUsage(const ModelRequest& request, const Message& reply);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_ESTIMATE_H_
