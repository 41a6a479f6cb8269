// What a statement's text shows about why two runs of it might differ.
#ifndef GTEST_CTX_AUDIT_TRAITS_H_
#define GTEST_CTX_AUDIT_TRAITS_H_

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "gtest_ctx/database.h"

namespace gtest_ctx::audit {

// The LIMIT, OFFSET, FETCH or TOP of the outermost query.
struct LimitClause {
  std::string before;  // The statement without it.
  std::string clause;
  bool ordered = false;
  bool random_rows = false;  // Whether chance has a part in `before`, other than in its order.

  // `before`, with every tie broken by its result's columns, in the direction "ASC" or "DESC".
  std::string WithTiesBroken(std::size_t columns, std::string_view direction) const;
};

struct Traits {
  Traits(const std::string& sql, Engine engine);

  // Whether the text has the name as a word, even in a string, by which a table can be read too.
  bool MayName(const std::string& name) const;

  std::string lowered;          // The text.
  bool is_scanned = false;      // If not, nothing below is known.
  std::set<std::string> names;  // In lower case.
  std::optional<LimitClause> limit;
  bool random = false;
  // Whether the order in which the server happens to read rows can change the values that come out,
  // other than through `limit`.
  bool depends_on_read_order = false;
  bool sorts = false;             // With ORDER BY, min or max.
  bool compares = false;          // Asks which of two values is the greater.
  bool reads_statistics = false;  // Which describe all rows, also in a copy that has fewer.
  bool reads_server = false;      // Its catalogue or state, which a copy does not share.
};

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_TRAITS_H_
