// Signs that a reply mentions a value for some other purpose than to answer with it.
#ifndef GTEST_CTX_ACCURACY_REPLY_ASIDES_H_
#define GTEST_CTX_ACCURACY_REPLY_ASIDES_H_

#include <string_view>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

enum class Aside {
  kNone,
  kHypothetical,
  kOtherTime,
  kComparison,
  kWhole,  // That the answer is a part of.
  kPart,
  kRunnerUp,
  kNegation,
  kOtherParty,
  kOtherMeasure,  // A median for a mean, or a change for a level.
  kSetting,       // A year, a period or an id.
};

std::string_view Describe(Aside aside);

// `span` is what the reply says of the mention.
Aside FindAside(Extent mention, Extent span, const Passage& reply, const Passage& question);

// "in 2025", "the last 30 days", "Invoice 145": it says what the answer is about.
bool IsSetting(const Figure& figure, const Passage& reply, const Passage& question);
bool IsYear(const Passage& passage, int token);

// "What was my last invoice, and who helped me?"
bool AsksSeveralThings(const Passage& question);

// Such as "most" or "latest".
bool IsRankWord(const Token& word);
// 1 when the question asks for the highest, -1 for the lowest, and otherwise 0.
int RankAskedFor(const Passage& question);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_ASIDES_H_
