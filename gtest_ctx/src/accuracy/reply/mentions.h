// Where a passage holds a value, in whatever formatting.
#ifndef GTEST_CTX_ACCURACY_REPLY_MENTIONS_H_
#define GTEST_CTX_ACCURACY_REPLY_MENTIONS_H_

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "accuracy/cells.h"
#include "accuracy/reply/passage.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

// An index, so that looking for each value of a large truth stays near linear. The passages must
// outlive it.
class Mentions {
 public:
  Mentions(const Passage& reply, const Passage& question, Tolerance tolerance);

  // Every place that reads as the value in answer to the question, asserted or not, in order.
  std::vector<Extent> Of(const Value& value) const;

  // Whether the reply has the value in any spelling, rounded, or without its sign.
  bool HoldLiterally(const Value& value) const;

 private:
  using DateKey = std::tuple<int, int, int>;  // Month, day and minutes.

  void IndexNumber(const Figure& figure);
  void IndexDateTime(const Figure& figure);
  std::vector<const Figure*> NumbersNear(double truth) const;
  std::vector<Extent> Spellings(const Value& value) const;
  bool IsSameNumber(const Decimal& truth, bool is_integer, const Figure& figure) const;

  const Passage& reply_;
  const Passage& question_;
  const Tolerance tolerance_;
  // The size of each way to read a number, by the power of ten at which it may have been rounded.
  std::map<int, std::multimap<double, const Figure*>> numbers_;
  std::multimap<DateKey, const Figure*> date_times_;
};

// Whether the question is "how many", or the like.
bool AsksForCount(const Passage& question);

// Nothing unless all of the value's text is one figure.
const Figure* AsFigure(const Passage& value);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_MENTIONS_H_
