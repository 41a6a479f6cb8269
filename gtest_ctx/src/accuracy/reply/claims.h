// What a reply says around a value: the signs that it is, or is not, the answer.
#ifndef GTEST_CTX_ACCURACY_REPLY_CLAIMS_H_
#define GTEST_CTX_ACCURACY_REPLY_CLAIMS_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

inline constexpr std::string_view kRunnerUp = "named as a runner-up";

struct Claim {
  Extent mention = {};
  std::set<std::string> topic = {};  // The question's keywords that are said of it.
  int other_words = 0;               // The keywords of its clause that the question lacks.
  bool bold = false;
  bool announced = false;  // "The answer is", "in all".
  bool revises = false;    // It comes straight after "Sorry" or "Correction".
  // Why it seems to be there for another purpose, such as "in a hypothetical". Empty if it does
  // not.
  std::string_view aside = {};
};

class Claims {
 public:
  Claims(const Passage& reply, const Passage& question);

  // `previous` and `next` are the nearest rivals, whose clauses say nothing of this one.
  Claim At(Extent mention, Extent previous = {}, Extent next = {}) const;

  // Whether the reply takes something back after this token.
  bool IsRevisedAfter(int token) const { return !revisions_.empty() && revisions_.back() > token; }

 private:
  Extent SpanOf(Extent mention, Extent previous, Extent next) const;
  std::string_view Aside(Extent mention, Extent span) const;
  bool IsOfAnotherParty(Extent mention, Extent span) const;
  bool HasUnasked(Extent extent, std::string_view words) const;

  const Passage& reply_;
  const Passage& question_;
  const Tokens& t_;
  std::vector<int> revisions_;  // In order.
};

// Such as "most" or "latest".
bool IsRankWord(const Token& word);
// 1 when the question asks for the highest, -1 for the lowest, and otherwise 0.
int RankAskedFor(const Passage& question);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_CLAIMS_H_
