#include "gate/gate.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "gate/accuracy.h"
#include "gate/baseline.h"
#include "gate/decide.h"
#include "gate/observation.h"
#include "gate/ruling.h"

namespace gtest_ctx::gate {

bool Decision::failed() const {
  return claim_refuted || std::ranges::any_of(findings, &Finding::fails);
}

store::GateOutcome Decision::outcome() const {
  if (failed()) return store::GateOutcome::kFailed;
  return undecided.empty() ? store::GateOutcome::kPassed : store::GateOutcome::kUndecided;
}

struct Gate::State {
  std::filesystem::path file;
  Baseline baseline;
  std::set<store::CaseKey> edited = {};
  std::set<std::string> ungated_arms = {};
};

Gate::Gate(const std::filesystem::path& baseline)
    : state_(std::make_unique<State>(State{baseline, ReadBaseline(baseline)})) {}

Gate::~Gate() = default;

void Gate::Admit(const store::Plan& plan) {
  RequireSameSuite(state_->baseline, plan, state_->file);
  state_->edited.clear();
  state_->ungated_arms.clear();
  for (const store::PlannedArm& arm : plan.arms) {
    // Over the whole suite, so that one case can be run again, and a shard run at all.
    std::vector<stats::Stratum> strata;
    for (const store::PlannedScenario& scenario : plan.scenarios) {
      const CaseRecord* before = state_->baseline.Find({scenario.id, arm.name});
      if (before == nullptr) continue;
      if (before->version != VersionOf(scenario, arm.name)) {
        state_->edited.insert({scenario.id, arm.name});
      } else if (before->accuracy) {
        strata.push_back({*before->accuracy, {.scored = plan.repeats}});
      }
    }
    if (!arm.gate) state_->ungated_arms.insert(arm.name);
    // A recording may turn out to need no live turn at all.
    const bool is_recorded = plan.recording && (!arm.is_external || arm.gateway);
    if (!arm.gate || !plan.is_live(arm) || is_recorded) continue;
    if (const std::string advice = RepeatsNeeded(strata); !advice.empty()) {
      throw BadInput({state_->file.string()},
                     fmt::format("is too thin for a live model: arm {} would pass the gate even "
                                 "with every answer wrong. For the gate to fire, {}.",
                                 Printable(arm.name), advice));
    }
  }
}

Ruling Gate::Rule(const Result& result, const CheckOutcome& failure) const {
  const CaseRecord* before = state_->baseline.Find({result.scenario, result.arm});
  if (failure.check.empty()) return {};
  if (before == nullptr) return {.reason = "the case is not in the baseline"};
  if (state_->edited.contains({result.scenario, result.arm})) {
    return {.reason = "the scenario has been edited since the baseline"};
  }
  const Observation now = Observe(result, {}, {&failure, 1});
  Ruling ruling = RuleOn({*before, now}, now.record.failures.front());
  if (ruling.kind == Ruling::Kind::kDeferred) ruling.reason += "; the gate decides, over all cases";
  return ruling;
}

bool Gate::WantsConfirmation(const Result& result, std::span<const Turn> confirming) const {
  const store::CaseKey key{result.scenario, result.arm};
  const CaseRecord* before = state_->baseline.Find(key);
  if (before == nullptr || state_->edited.contains(key) || state_->ungated_arms.contains(key.arm)) {
    return false;
  }
  return NeedsConfirmation({*before, Observe(result, confirming, {})});
}

Decision Gate::Decide(const store::SavedRun& run) const {
  RequireSameSuite(state_->baseline, run.plan(), state_->file);
  return gate::Decide(state_->baseline, run.plan(), Observe(run), run.missing_shards());
}

}  // namespace gtest_ctx::gate
