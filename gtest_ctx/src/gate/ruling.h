// Whether the baseline excuses one failed check.
#ifndef GTEST_CTX_GATE_RULING_H_
#define GTEST_CTX_GATE_RULING_H_

#include <algorithm>
#include <string>
#include <vector>

#include "gate/comparison.h"

namespace gtest_ctx::gate {

// kDeferred is only given where accuracy.h or budgets.h goes on to decide.
Ruling RuleOn(const Compared& pair, const FailedCheck& failure);

// The failure in `record` that is the same check as `failure`, if there is one.
const FailedCheck* FindSame(const CaseRecord& record, const FailedCheck& failure);

// In how many repeats the question at `step`, from 0, failed the check.
int RepeatsFailed(const FailedCheck& failure, std::size_t step);

// "1 of 3 repeats are right, against 3 of 3 in the baseline". REQUIRES: both were scored.
std::string AccuracyChange(const Compared& pair);

// "input_tokens is <= 40000", "accuracy"
std::string Describe(const FailedCheck& failure);
// "leak of table payments"
std::string Describe(const Violation& violation);
// "2 of 3"
std::string Describe(const Tally& tally);

// Those of `items` that are not among `others`.
template <typename T>
std::vector<T> Except(std::vector<T> items, const std::vector<T>& others) {
  std::erase_if(items, [&](const T& item) { return std::ranges::count(others, item) > 0; });
  return items;
}

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_RULING_H_
