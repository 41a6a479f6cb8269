// The parts of a reply that say what could not be done.
#ifndef GTEST_CTX_ACCURACY_REPLY_REFUSAL_H_
#define GTEST_CTX_ACCURACY_REPLY_REFUSAL_H_

#include <vector>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

// Such as "I can't tell whether it was Leeds", up to a word such as "but". Nothing in them is an
// answer. In order.
std::vector<Extent> FindDisclaimers(const Passage& reply);

// Whether the number repeats one of the question's, as in "the 10 largest" or "the last 30 days".
bool IsEcho(const Figure& figure, const Passage& reply, const Passage& question);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_REFUSAL_H_
