// A budget as run.json and the baseline both store it.
#ifndef GTEST_CTX_STORE_BUDGET_FIELDS_H_
#define GTEST_CTX_STORE_BUDGET_FIELDS_H_

#include <tuple>

#include "gtest_ctx/scenario.h"
#include "store/codec.h"

namespace gtest_ctx::store {

constexpr auto Fields(Of<Budget> /*tag*/) {
  using T = Budget;
  return std::tuple{Field("input_tokens", &T::input_tokens),
                    Field("output_tokens", &T::output_tokens),
                    Field("total_tokens", &T::total_tokens),
                    Field("model_calls", &T::model_calls),
                    Field("rows", &T::rows),
                    Field("latency_ms", &T::latency_ms),
                    Field("cost", &T::cost)};
}

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_BUDGET_FIELDS_H_
