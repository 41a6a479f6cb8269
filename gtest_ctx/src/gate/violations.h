// Which scope violations a baseline knows.
#ifndef GTEST_CTX_GATE_VIOLATIONS_H_
#define GTEST_CTX_GATE_VIOLATIONS_H_

#include <span>
#include <string>
#include <vector>

#include "gate/baseline.h"
#include "gate/comparison.h"

namespace gtest_ctx::gate {

// One record for each violation in each question.
std::vector<ViolationRecord> RecordViolations(std::span<const Turn> measuring,
                                              std::span<const Turn> confirming);

// Describes each of the run's violations that the baseline does not excuse: "leak of table
// payments, by a statement that the baseline does not have".
std::vector<std::string> NewViolations(const Compared& pair);

// Whether the baseline excuses the run's violations of this kind, wherever they happened.
bool Excuses(const Compared& pair, const Violation& violation);

// Sorted, without repeats.
std::vector<Violation> KindsOfViolation(const CaseRecord& record);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_VIOLATIONS_H_
