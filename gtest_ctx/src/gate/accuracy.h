// Live accuracy, which fails only on evidence.
#ifndef GTEST_CTX_GATE_ACCURACY_H_
#define GTEST_CTX_GATE_ACCURACY_H_

#include <span>
#include <string>

#include "gate/comparison.h"
#include "stats/exact_test.h"

namespace gtest_ctx::gate {

// One right answer and then eleven wrong ones is chance one time in twelve. Two and then eleven is
// within the level of the exact test.
inline constexpr int kFewestRepeatsToTrust = 2;

// Whether a live case, or one of its questions, always passed and has now failed every repeat.
bool IsSuspect(const Compared& pair);

// Whether a suspect case is neither cleared by a confirming repeat nor through with them.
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
