// Where a passage holds a value, in whatever formatting.
#ifndef GTEST_CTX_ACCURACY_REPLY_MENTIONS_H_
#define GTEST_CTX_ACCURACY_REPLY_MENTIONS_H_

#include <vector>

#include "accuracy/cells.h"
#include "accuracy/reply/passage.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

// Every place that reads as the value in answer to `question`, asserted or not, in order.
std::vector<Extent> FindMentions(const Value& value, const Passage& reply, const Passage& question,
                                 Tolerance tolerance);

// Whether the passage has the value in any spelling, rounded, or without its sign.
bool HoldsLiterally(const Value& value, const Passage& passage);

// Whether the question is "how many", or the like.
bool AsksForCount(const Passage& question);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_MENTIONS_H_
