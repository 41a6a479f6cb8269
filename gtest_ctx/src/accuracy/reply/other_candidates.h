// Tells an answer from one candidate among others.
#ifndef GTEST_CTX_ACCURACY_REPLY_OTHER_CANDIDATES_H_
#define GTEST_CTX_ACCURACY_REPLY_OTHER_CANDIDATES_H_

#include <optional>
#include <string_view>
#include <vector>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

class OtherCandidates {
 public:
  // `known` has every mention of any of the truth's values.
  OtherCandidates(const Passage& reply, const Passage& question, const std::vector<Extent>& known);

  // Whether the name is only a part of a longer one, as York is of New York.
  bool IsPartOfName(Extent name) const;
  // Whether it is named as second to something else: "followed by Leeds".
  bool IsRunnerUp(Extent name) const;
  // Something that is not in the truth, and is put forward as much as the name is, or more.
  std::optional<Extent> Beside(Extent name) const;
  // Another member of "1001, 1002 and 1003", when the mention is a number or a date.
  std::optional<Extent> AmongFigures(Extent mention) const;

 private:
  static constexpr std::string_view kQuotes = "\" ' _";

  bool IsKnown(int token) const;
  bool IsWordOfOtherName(int token) const;
  bool IsNamedAsWinner(Extent clause) const;
  std::optional<Extent> InSameBlock(Extent name) const;
  int EndOfMember(Extent name, int first, int step, bool is_choice) const;
  bool IsListOfTwo(Extent pair) const;
  std::optional<Extent> InSameSeries(Extent name) const;
  std::optional<Extent> InLikeSentence(Extent name) const;
  std::optional<Extent> InOtherClause(Extent name) const;

  const Passage& reply_;
  const Passage& question_;
  const Tokens& t_;
  std::vector<bool> known_;
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_OTHER_CANDIDATES_H_
