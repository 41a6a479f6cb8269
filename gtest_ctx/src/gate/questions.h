// The questions of a conversation one by one, so that a wrong one does not hide the rest.
#ifndef GTEST_CTX_GATE_QUESTIONS_H_
#define GTEST_CTX_GATE_QUESTIONS_H_

#include <optional>
#include <vector>

#include "gate/comparison.h"
#include "stats/exact_test.h"

namespace gtest_ctx::gate {

// The wrong questions, from 1, of each repeat that had any.
using WrongByRepeat = std::vector<std::vector<int>>;

// Sets `wrong_questions` and `wrong_by_repeat`. REQUIRES: `accuracy` has been set.
void RecordWrongQuestions(WrongByRepeat wrong, CaseRecord& record);

// In how many repeats the question was wrong. Nothing when a baseline does not say.
std::optional<int> TimesWrong(const CaseRecord& record, int question);

// The repeats that were right, then and now, apart from questions that were wrong in every repeat
// of both. That rule treats the two runs alike, so the exact test stays fair.
// REQUIRES: both were scored.
stats::Stratum AccuracyStratum(const Compared& pair);

// The questions that were right in every repeat of the baseline, and are wrong in every repeat now.
std::vector<int> BrokenQuestions(const Compared& pair);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_QUESTIONS_H_
