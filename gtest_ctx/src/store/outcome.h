// How a gtest case's checks came out: a line of cases.jsonl.
#ifndef GTEST_CTX_STORE_OUTCOME_H_
#define GTEST_CTX_STORE_OUTCOME_H_

#include <string>
#include <vector>

#include "gtest_ctx/checks.h"
#include "store/plan.h"

namespace gtest_ctx::store {

struct CaseOutcome {
  enum class Status {
    kPassed,
    kFailed,
    kKnown,     // Every failure is in the baseline.
    kDeferred,  // Live: the gate decides, over all cases.
    kUngated,   // It failed, under an arm with `gate: false`.
    kNotMeasured,
    kSkipped,    // Its test chose to skip, or had nothing to check.
    kUnchecked,  // No failure stands, but a read was not settled.
    kUndecided,  // No failure stands, but nothing could tell whether a reply was right.
  };

  std::string test;  // The full gtest name. Several tests can share a case.
  CaseKey key;
  Status status = Status::kPassed;
  std::vector<CheckOutcome> failures;  // Excused or not.
  bool of_other_turns = false;         // Not saved. Its shard's turns are not those that measure.
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_OUTCOME_H_
