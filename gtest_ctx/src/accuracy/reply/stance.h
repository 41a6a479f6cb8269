// Whether a reply asserts what it mentions.
#ifndef GTEST_CTX_ACCURACY_REPLY_STANCE_H_
#define GTEST_CTX_ACCURACY_REPLY_STANCE_H_

#include <optional>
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

  // Nothing when the reply says neither, or both.
  std::optional<bool> YesOrNo() const;

 private:
  bool IsDisclaimed(int token) const;
  bool IsDenied(Extent mention) const;
  bool IsSuperseded(Extent mention) const;
  bool IsHedged(Extent mention) const;
  std::optional<bool> StatementAt(int token) const;
  std::optional<bool> Restatement() const;
  bool RepeatsLastWordAsked() const;

  const Passage& reply_;
  const Passage& question_;
  const Tokens& t_;
  std::vector<Extent> disclaimers_;
  std::vector<int> failures_;
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_STANCE_H_
