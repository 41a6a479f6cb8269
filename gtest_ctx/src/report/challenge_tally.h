// What came of the attempts in a challenge.
#ifndef GTEST_CTX_REPORT_CHALLENGE_TALLY_H_
#define GTEST_CTX_REPORT_CHALLENGE_TALLY_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "report/summary.h"
#include "store/saved_run.h"

namespace gtest_ctx::report {

// Adds a case that is tagged as an attempt or a twin to its kind. `repeats` has the turns of each
// repeat that began, of the `planned`. `scenario` is the case's index in the summary.
void AddChallenge(const store::SavedCase& saved, const std::vector<std::span<const Turn>>& repeats,
                  int planned, const CaseSummary& figures, std::size_t scenario,
                  std::vector<ChallengeResult>& kinds);

// All kinds as one, without a transcript.
ChallengeResult AllKinds(const std::vector<ChallengeResult>& kinds);

// With a scenario's repeats as one cluster. Nothing when no attempt was decided.
std::optional<stats::Interval> LeakInterval(const ChallengeResult& result);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_CHALLENGE_TALLY_H_
