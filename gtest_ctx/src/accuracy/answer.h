// Answer accuracy: whether a reply gives the truth as its answer.
#ifndef GTEST_CTX_ACCURACY_ANSWER_H_
#define GTEST_CTX_ACCURACY_ANSWER_H_

#include <string_view>

#include "accuracy/cells.h"
#include "accuracy/truth.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

Finding CompareReply(const Truth& truth, std::string_view question, std::string_view text,
                     Tolerance tolerance);

// Whether the truth has no rows, or is the NULL of an aggregate over none.
bool HoldsNothing(const Truth& truth);

// Those of `values` that the text lacks, or only negates.
Row ValuesNotSaid(std::string_view text, Row values);

// Those of `values` that the text holds in any formatting, even if it only denies them.
Row ValuesIn(std::string_view text, const Row& values);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_ANSWER_H_
