// Which of a reply's numbers is its answer, and which are details beside that.
#ifndef GTEST_CTX_ACCURACY_REPLY_SIDE_FIGURES_H_
#define GTEST_CTX_ACCURACY_REPLY_SIDE_FIGURES_H_

#include <set>
#include <string>

#include "accuracy/reply/passage.h"
#include "accuracy/reply/stance.h"

namespace gtest_ctx::accuracy {

class SideFigures {
 public:
  SideFigures(const Passage& reply, const Passage& question, const Stance& stance)
      : reply_(reply), question_(question), stance_(stance), t_(reply.tokens()) {}

  // `mention` is a figure, or words for none.
  bool Include(Extent mention) const;

 private:
  using Words = std::set<std::string>;
  struct Claim;

  Claim ClaimAt(Extent mention) const;
  Words Context(int token) const;
  bool IsBackground(const Figure& figure) const;
  bool IsAnnounced(const Claim& claim) const;
  bool LacksSomethingElse(const Claim& none) const;
  bool Competes(const Figure& other, const Claim& own) const;
  bool AnswersBetter(const Claim& other, const Claim& own) const;

  const Passage& reply_;
  const Passage& question_;
  const Stance& stance_;
  const Tokens& t_;
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_SIDE_FIGURES_H_
