// A result column by column, hashed so that whole columns compare quickly.
#ifndef GTEST_CTX_ACCURACY_COLUMNS_H_
#define GTEST_CTX_ACCURACY_COLUMNS_H_

#include <cstdint>
#include <vector>

#include "accuracy/cells.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

using Hashes = std::vector<std::uint64_t>;

struct HashedColumn {
  Hashes hashes;
  std::vector<double> numbers;  // Each value's Measure, or NaN.
  bool inexact = false;         // Whether a tolerance applies to any of its values.

  std::uint64_t identity = 0;  // Equal for columns with the same value in every row.
  // These do not depend on the order of the rows.
  std::uint64_t all_hashes = 0;
  std::uint64_t other_hashes = 0;  // Of what is not a number.
  double sum = 0;
  double absolute_sum = 0;
};

std::vector<HashedColumn> HashColumns(const ResultSet& result, Tolerance tolerance);

// False only when they cannot hold the same values, in any order. Takes constant time.
bool MayHoldSameValues(const HashedColumn& truth, const HashedColumn& given, Tolerance tolerance);

// A key for each row of both columns. Values that are the same share a key, and others seldom do.
struct PairedKeys {
  Hashes truth;
  Hashes given;
};
PairedKeys PairKeys(const HashedColumn& truth, const HashedColumn& given, Tolerance tolerance);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_COLUMNS_H_
