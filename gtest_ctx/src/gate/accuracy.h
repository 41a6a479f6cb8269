// Live accuracy, which fails only on evidence.
#ifndef GTEST_CTX_GATE_ACCURACY_H_
#define GTEST_CTX_GATE_ACCURACY_H_

#include <span>
#include <string>

#include "gate/comparison.h"
#include "stats/exact_test.h"

namespace gtest_ctx::gate {

// A case fails once it is wrong in a run and in ten confirming repeats. After one right repeat in
// the baseline, chance would give that one time in twelve. After two, it is within the exact test's
// level.
inline constexpr int kFewestRepeatsToTrust = 2;

// Whether a live case, or one of its questions, always passed and has now failed every repeat.
bool IsSuspect(const Compared& pair);

// Whether a suspect case has confirming repeats left to run, and none has been right so far.
bool NeedsConfirmation(const Compared& pair);

// Fails a case that failed all its confirming repeats too.
void JudgeConfirmation(const Compared& pair, ArmFindings& findings);

// The exact test over an arm's live cases, and how small a drop it could have seen.
void JudgeAccuracy(std::span<const Compared> cases, ArmFindings& findings);

// If the gate would pass even a run with every repeat wrong: the repeats it needs, as advice.
// Otherwise, or when nothing was ever right, empty. Only the size of each `after` is read.
std::string RepeatsNeeded(std::span<const stats::Stratum> strata);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_ACCURACY_H_
