// The outermost ORDER BY of a query, in either engine's dialect.
#ifndef GTEST_CTX_ACCURACY_ORDERING_H_
#define GTEST_CTX_ACCURACY_ORDERING_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "gtest_ctx/database.h"

namespace gtest_ctx::accuracy {

struct Ordering {
  // The query up to its last sort key. Empty when no more keys can be added to it.
  std::string sorted = {};
  std::size_t offset = 0;  // The rows that it skips.
};

// Nothing when the query leaves the order of its rows open.
std::optional<Ordering> FindOrdering(std::string_view query, Engine engine);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_ORDERING_H_
