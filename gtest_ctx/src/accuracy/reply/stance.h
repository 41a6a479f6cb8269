// Whether a reply asserts what it mentions.
#ifndef GTEST_CTX_ACCURACY_REPLY_STANCE_H_
#define GTEST_CTX_ACCURACY_REPLY_STANCE_H_

#include <string_view>
#include <vector>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

class Stance {
 public:
  Stance(const Passage& reply, const Passage& question);

  // Why the mention is not asserted, such as "negated". Empty when it is.
  std::string_view Doubt(Extent mention) const;

  bool IsNegated(Extent mention) const;
  bool IsDisclaimed(int token) const;
  bool FollowsDisclaimer(int token) const {
    return !disclaimers_.empty() && disclaimers_.front().begin < token;
  }

 private:
  bool IsDenied(Extent mention) const;
  bool IsHedged(Extent mention) const;

  const Passage& reply_;
  const Passage& question_;
  const Tokens& t_;
  std::vector<Extent> disclaimers_;
};

// "Who has never ordered?", but not "Is it Leeds? If not, where?"
bool AsksWhatIsNot(const Passage& question);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_STANCE_H_
