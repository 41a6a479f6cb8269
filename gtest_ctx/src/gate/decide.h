// The gate's verdict, from values alone.
#ifndef GTEST_CTX_GATE_DECIDE_H_
#define GTEST_CTX_GATE_DECIDE_H_

#include <span>
#include <vector>

#include "gate/baseline.h"
#include "gate/gate.h"
#include "gate/observation.h"
#include "store/plan.h"

namespace gtest_ctx::gate {

// Failing findings come first. While shards are missing, only single cases are judged.
Decision Decide(const Baseline& baseline, const store::Plan& plan,
                std::span<const Observation> cases, const std::vector<int>& missing_shards = {});

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_DECIDE_H_
