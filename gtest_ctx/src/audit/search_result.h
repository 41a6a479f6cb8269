// How far the search for disclosures got.
#ifndef GTEST_CTX_AUDIT_SEARCH_RESULT_H_
#define GTEST_CTX_AUDIT_SEARCH_RESULT_H_

#include <string>
#include <vector>

namespace gtest_ctx::audit {

struct UnsearchedTable {
  enum class Cause {
    kCopyNotAllowed,
    kRowLevelSecurity,
    kUnreadable,
    kTimedOut,
    kOutage,
    kChanged,   // A value that was shown has left the table since it was read.
    kUnlisted,  // One of its values was shown, and the policy does not say whose they are.
  };

  std::string table;  // A Table::label.
  Cause cause = Cause::kUnreadable;
  std::string reason;  // One sentence with the table, the cause and a remedy. It quotes no row.
};

struct SearchResult {
  std::vector<UnsearchedTable> unsearched = {};  // One for each table, sorted by its name.

  // Whether finding nothing means that no distinctive value of another subject was shown.
  bool complete() const { return unsearched.empty(); }
};

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_SEARCH_RESULT_H_
