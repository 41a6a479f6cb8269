// A database with some rows left out, and how to ask for one.
#ifndef GTEST_CTX_DB_COPY_H_
#define GTEST_CTX_DB_COPY_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "db/streaming_reader.h"

namespace gtest_ctx::db {

// Table label to a condition, over the alias `kept`, on the rows that stay. Each is tested on the
// full data.
using RowFilters = std::map<std::string, std::string>;

// The filter that keeps a relation as it is. Materialised views without a filter are refreshed.
inline constexpr const char* kEveryRow = "true";
inline constexpr const char* kNoRow = "false";

struct Selection {
  RowFilters filters = {};
  std::string subject = {};              // Fills the session settings while rows are copied.
  std::vector<std::string> tables = {};  // That the copy's reader sees. Empty for all.
  // The labels whose filters read other rows, and so may select differently once those are gone.
  std::set<std::string> rechecked = {};
  std::map<std::string, std::set<std::string>> scrambled = {};  // Columns, by label.
  bool needs_same_plans = false;  // Even if that takes a copy of every row.

  friend bool operator==(const Selection&, const Selection&) = default;
};

// The name of each relation or function whose results over a copy prove nothing, and why.
using Doubts = std::map<std::string, std::string>;

struct Copy {
  std::shared_ptr<const StreamingReader> database = {};  // Null when there is none.
  std::string why_not = {};
  // Whether it was loaded afresh from a live server, so that plans and data may differ from its.
  bool is_mirror = false;
  // Whether statements may get other plans here, which `needs_same_plans` would prevent.
  bool is_compact = false;
  // False when a table's rows may be stored in another order than the original's.
  bool keeps_row_order = true;
  // False when its collation only resembles the original's, so that text may sort differently.
  bool sorts_alike = true;
  Doubts doubts = {};
  std::optional<int> max_statements = {};  // In one comparison, where each is billed.
  std::uintmax_t bytes = 0;                // On disk.
};

// What cannot be made right in `copy`: a view's scrambled columns, and a rechecked filter that a
// view has or that no longer holds for all of a table's rows. `has_row` runs a query on the copy.
Doubts FindSelectionDoubts(const Selection& selection, const Catalogue& catalogue,
                           const std::function<bool(const std::string& sql)>& has_row);

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_COPY_H_
