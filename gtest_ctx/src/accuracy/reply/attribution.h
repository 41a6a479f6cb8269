// Which name a reply states a value for.
#ifndef GTEST_CTX_ACCURACY_REPLY_ATTRIBUTION_H_
#define GTEST_CTX_ACCURACY_REPLY_ATTRIBUTION_H_

#include <vector>

#include "accuracy/reply/passage.h"

namespace gtest_ctx::accuracy {

struct Attribution {
  const Passage& reply;
  const std::vector<Extent>& labels;  // Every mention of the naming column's values, in order.
  const std::vector<Extent>& values;  // The same for the column that is stated for them.
  // How many like figures one label can have. A further one belongs to something else.
  int figures_per_label = 1;

  // The labels that `value` is stated for: several in "Leeds and Porto each have 2".
  std::vector<Extent> LabelsOf(Extent value) const;
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_ATTRIBUTION_H_
