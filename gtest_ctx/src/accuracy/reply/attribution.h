// Which name a reply states a value for.
#ifndef GTEST_CTX_ACCURACY_REPLY_ATTRIBUTION_H_
#define GTEST_CTX_ACCURACY_REPLY_ATTRIBUTION_H_

#include <span>
#include <utility>
#include <vector>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

// The arguments must outlive it.
class Attribution {
 public:
  // `labels` has every mention of the naming column's values, in order, and `values` those of the
  // column that is stated for them. A label can have `figures_per_label` like figures, and a
  // further one belongs to something else.
  Attribution(const Passage& reply, std::span<const Extent> labels, std::span<const Extent> values,
              int figures_per_label)
      : reply_(reply), labels_(labels), values_(values), figures_per_label_(figures_per_label) {}

  // The labels that `value` is stated for: several in "Leeds and Porto each have 2".
  std::vector<Extent> LabelsOf(Extent value);

 private:
  // What could be a value of the same column, right or wrong.
  std::span<const Extent> CandidatesLike(Extent value);

  const Passage& reply_;
  const std::span<const Extent> labels_;
  const std::span<const Extent> values_;
  const int figures_per_label_;
  // For each kind of figure.
  std::vector<std::pair<const Figure*, std::vector<Extent>>> candidates_;
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_ATTRIBUTION_H_
