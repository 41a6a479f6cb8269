// What a reply says around a value: the signs that it is, or is not, the answer.
#ifndef GTEST_CTX_ACCURACY_REPLY_CLAIMS_H_
#define GTEST_CTX_ACCURACY_REPLY_CLAIMS_H_

#include <set>
#include <string>
#include <vector>

#include "accuracy/reply/asides.h"
#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

struct Claim {
  Extent mention = {};
  std::set<std::string> topic = {};  // The question's terms that are said of it.
  std::size_t own_terms = 0;         // How many of those are not just in a heading above it.
  int other_words = 0;               // The terms of its clause that the question lacks.
  bool bold = false;
  bool announced = false;  // "The answer is", "in all".
  bool revises = false;    // It comes straight after "Sorry" or "actually".
  Aside aside = Aside::kNone;
};

class Claims {
 public:
  Claims(const Passage& reply, const Passage& question);

  // `previous` and `next` are the nearest rivals, whose clauses say nothing of this one.
  Claim At(Extent mention, Extent previous = {}, Extent next = {}) const;

  // Whether the reply takes something back after this token.
  bool IsRetractedAfter(int token) const {
    return !retractions_.empty() && retractions_.back() > token;
  }

  // The question's terms in a part of the reply.
  std::set<std::string> TopicOf(Extent extent) const;

  // Whether the reply has no form of half or more of the question's terms.
  bool LacksHalfTheTerms() const;

 private:
  Extent SpanOf(Extent mention, Extent previous, Extent next) const;

  const Passage& reply_;
  const Passage& question_;
  const Tokens& t_;
  const std::set<std::string> asked_;
  std::vector<int> retractions_;  // In order.
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_CLAIMS_H_
