// Reads what a RunWriter saved.
#ifndef GTEST_CTX_STORE_SAVED_RUN_H_
#define GTEST_CTX_STORE_SAVED_RUN_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gtest_ctx/turn.h"
#include "store/outcome.h"
#include "store/plan.h"

namespace gtest_ctx::store {

// All that was saved of one case. Valid during the visit.
struct SavedCase {
  const PlannedScenario& scenario;
  const PlannedArm& arm;
  std::span<const Turn> measuring;  // By repeat and step.
  std::span<const Turn> confirming;
  std::span<const CaseOutcome> outcomes;  // One per test that checked it.
};

// What keeps a run from being whole.
struct Shortfall {
  std::int64_t missing_turns = 0;     // Planned, and never saved.
  std::int64_t unmeasured_turns = 0;  // Saved, after an outage.
  std::int64_t unchecked_cases = 0;   // Planned, and no test has said how they came out.

  bool any() const { return missing_turns + unmeasured_turns + unchecked_cases > 0; }
};

class SavedRun {
 public:
  // One run's folder, or its shards' folders, which read as one run. Throws BadInput, naming any
  // shard that is duplicated or does not match the rest.
  explicit SavedRun(const std::vector<std::filesystem::path>& folders);
  ~SavedRun();

  // For several shards, with all their cases. The cases are ordered by scenario, then arm.
  const Plan& plan() const;
  // In the order of the cases, with long messages abbreviated.
  const std::vector<CaseOutcome>& outcomes() const;
  int shards_read() const;
  std::vector<int> missing_shards() const;
  // Within the shards that were read.
  const Shortfall& shortfall() const;
  // Such as a torn line that was dropped.
  const std::vector<std::string>& warnings() const;

  // Reads the plan's cases one at a time, those without turns too.
  void ForEachCase(const std::function<void(const SavedCase&)>& visit) const;

 private:
  struct Contents;
  std::unique_ptr<const Contents> contents_;
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_SAVED_RUN_H_
