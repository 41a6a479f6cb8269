// The names in a reply that are not the truth's.
#ifndef GTEST_CTX_ACCURACY_REPLY_NAMES_H_
#define GTEST_CTX_ACCURACY_REPLY_NAMES_H_

#include <optional>
#include <span>
#include <vector>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

class Names {
 public:
  // `known` has every mention of any of the truth's values.
  Names(const Passage& reply, const Passage& question, std::span<const Extent> known);

  bool IsKnown(int token) const;
  bool IsWordOfOtherName(int token) const;
  // Whether the name is only a part of a longer one, as York is of New York.
  bool IsPartOfName(Extent name) const;

  // Those that could be given in place of `name`: other names, or other ids of its shape.
  std::vector<Extent> RivalsOf(Extent name) const;

 private:
  bool IsProperName(Extent run) const;

  const Passage& reply_;
  const Passage& question_;
  const Tokens& t_;
  std::vector<bool> known_;
};

// The token beyond the word, id or address that token `i` starts or, going backwards, ends.
int PastWord(const Tokens& t, int i, int step);

// Whether both are ids of one pattern, such as TCK-1 and TCK-20, or both addresses.
bool AreLikeCodes(const Tokens& t, Extent one, Extent other);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_NAMES_H_
