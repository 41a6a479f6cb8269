// Reduces a case's turns to what the gate compares.
#ifndef GTEST_CTX_GATE_OBSERVATION_H_
#define GTEST_CTX_GATE_OBSERVATION_H_

#include <map>
#include <span>
#include <string>
#include <vector>

#include "gate/baseline.h"
#include "gtest_ctx/result.h"
#include "store/outcome.h"
#include "store/saved_run.h"

namespace gtest_ctx::gate {

struct Observation {
  store::CaseKey key;
  CaseRecord record;  // Its counts are over the repeats that were measured to the end.
  int scored_questions = 0;
  std::vector<std::vector<int>> confirming;  // The wrong questions of each such repeat.
  // For each broken budget, by check, the most that a turn used in each repeat.
  std::map<std::string, std::vector<double>> peaks;
  bool always_failed = false;  // Each repeat has a failed turn, which may report nothing.
  bool has_unchecked_read = false;
  bool has_undecided_turn = false;
  bool live = false;
  bool whole = true;  // Every turn was measured.
  // A test failed in a way that has no check name. That is not among the record's failures.
  bool assertion_failed = false;
};

// While the case's test runs. The record has no version.
Observation Observe(const Result& result, std::span<const Turn> confirming,
                    std::span<const CheckOutcome> failures);

Observation Observe(const store::SavedCase& saved, int planned_repeats);
std::vector<Observation> Observe(const store::SavedRun& run);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_OBSERVATION_H_
