// How a gtest case's checks came out: a line of cases.jsonl.
#ifndef GTEST_CTX_STORE_OUTCOME_H_
#define GTEST_CTX_STORE_OUTCOME_H_

#include <optional>
#include <string>
#include <vector>

#include "store/plan.h"

namespace gtest_ctx::store {

struct Failure {
  // The stable name that starts a matcher's description: "accuracy", "scope", "scope_proved",
  // "input_tokens", "output_tokens", "total_tokens", "model_calls", "rows", "latency", "cost",
  // "tool_use" and so on. Empty for a user's own assertion, which no baseline can excuse.
  std::string check;
  std::string expectation;        // The rest of the description: "is <= 40000".
  std::string message;            // All that gtest would print.
  std::optional<int> turns = {};  // How many failed, when a matcher of a Result found several.
};

struct CaseOutcome {
  enum class Status {
    kPassed,
    kFailed,
    kKnown,     // Every failure is in the baseline.
    kDeferred,  // Live: the gate decides, over all cases.
    kUngated,   // It failed, under an arm with `gate: false`.
    kNotMeasured,
    kSkipped,  // Its test chose to skip, or had nothing to check.
  };

  std::string test;  // The full gtest name. Several tests can share a case.
  CaseKey key;
  Status status = Status::kPassed;
  std::vector<Failure> failures;  // Excused or not.
  bool of_other_turns = false;    // Not saved. Its shard's turns are not those that measure.
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_OUTCOME_H_
