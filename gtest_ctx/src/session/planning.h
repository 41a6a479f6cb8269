// Describes a run before it starts, for run.json.
#ifndef GTEST_CTX_SESSION_PLANNING_H_
#define GTEST_CTX_SESSION_PLANNING_H_

#include <vector>

#include "harness/harness.h"
#include "session/model_choice.h"
#include "session/settings.h"
#include "store/plan.h"

namespace gtest_ctx::session {

// Also probes the arms that claim to bind the subject. Throws BadInput for an arm that has more
// tools than the provider takes.
store::Plan MakePlan(const harness::Harness& harness, const Settings& settings,
                     const ModelChoice& model, std::vector<store::CaseKey> cases,
                     const store::Shard& shard);

// The suite's limits, with the scenario's own on top.
Budget BudgetOf(const Suite& suite, const Scenario& scenario);

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_PLANNING_H_
