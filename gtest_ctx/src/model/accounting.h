// Where the tokens went, and what they cost.
#ifndef GTEST_CTX_MODEL_ACCOUNTING_H_
#define GTEST_CTX_MODEL_ACCOUNTING_H_

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "gtest_ctx/suite.h"
#include "gtest_ctx/tool_spec.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::model {

// Divides `total` in proportion to `weights`.
InputSplit Apportion(std::int64_t total, const InputSplit& weights);

// Sets each model call's `split`, so that its parts add up to the reported input. `earlier` holds
// the conversation's previous turns, whose messages every call carries too.
void SplitInput(Turn& turn, std::span<const Turn> earlier, std::string_view system,
                std::span<const ToolSpec> tools);

double Cost(const Usage& usage, const Prices& prices);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_ACCOUNTING_H_
