// Pairs a result's rows with a truth's, one to one.
#ifndef GTEST_CTX_ACCURACY_ROW_PAIRING_H_
#define GTEST_CTX_ACCURACY_ROW_PAIRING_H_

#include <cstddef>
#include <vector>

#include "accuracy/cells.h"
#include "accuracy/columns.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

// Row numbers, in ascending order.
struct Unpaired {
  std::vector<std::size_t> truth;
  std::vector<std::size_t> given;
};

// Rows pair when they share a key and every value is the same, so no verdict rests on a hash.
// `columns` has the given column for each of the truth's.
Unpaired PairRows(const ResultSet& truth, const ResultSet& given,
                  const std::vector<std::size_t>& columns, const PairedKeys& keys,
                  Tolerance tolerance);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_ROW_PAIRING_H_
