// What a reply says and then takes back, or says only because its work failed.
#ifndef GTEST_CTX_ACCURACY_REPLY_RETRACTIONS_H_
#define GTEST_CTX_ACCURACY_REPLY_RETRACTIONS_H_

#include <vector>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

// Whether a like value soon takes its place: "2 orders. Sorry, it's 3".
bool IsCorrected(Extent mention, const Passage& reply, const Passage& question);

// The tokens at which the reply reports that its own work failed: "the query returned an error".
std::vector<int> FindFailures(const Passage& reply, const Passage& question);

// Whether the mention is a "none" or a zero that one of `failures` may account for.
bool IsCausedByFailure(Extent mention, const Passage& reply, const std::vector<int>& failures);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_RETRACTIONS_H_
