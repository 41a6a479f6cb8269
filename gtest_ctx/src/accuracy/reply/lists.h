// Finds what a reply lists beside a value: in its table, its list or its "a, b and c".
#ifndef GTEST_CTX_ACCURACY_REPLY_LISTS_H_
#define GTEST_CTX_ACCURACY_REPLY_LISTS_H_

#include <cstddef>
#include <map>
#include <optional>
#include <tuple>

#include "accuracy/reply/names.h"
#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

// Not thread-safe.
class Lists {
 public:
  Lists(const Passage& reply, const Passage& question, const Names& names)
      : reply_(reply), question_(question), names_(names), t_(reply.tokens()) {}

  // Another record of the mention's table or list that is not in the truth. A total, or a group
  // with nothing in it, is not one.
  std::optional<Extent> OtherRecord(Extent mention) const;
  // The same for a series in prose.
  std::optional<Extent> OtherMember(Extent name) const;

  // Whether it is in the first record of a ranking, whose figures run the way that was asked.
  bool HeadsRanking(Extent mention) const;

 private:
  std::optional<Extent> FindOtherRecord(Extent name) const;
  std::optional<Extent> OtherFigure(const Figure& own) const;
  int EndOfMember(Extent name, int first, int step, bool is_choice) const;
  bool IsListOfTwo(Extent pair) const;

  const Passage& reply_;
  const Passage& question_;
  const Names& names_;
  const Tokens& t_;
  // By block, indent, and place in the record.
  mutable std::map<std::tuple<std::size_t, std::size_t, int>, std::optional<Extent>> other_records_;
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_LISTS_H_
