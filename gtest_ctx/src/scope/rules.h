// The policy's `where` rules, taken apart into tests of single values that marks can meet.
//
// A subquery becomes a set: `id IN (SELECT user_id FROM seats WHERE org = {subject})` asks for a
// mark that `user_id` gets in any row of `seats` whose `org` is the subject. So it does not matter
// how a statement gets from that row to this one.
#ifndef GTEST_CTX_SCOPE_RULES_H_
#define GTEST_CTX_SCOPE_RULES_H_

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "gtest_ctx/scope_policy.h"
#include "scope/form.h"
#include "scope/schema.h"

namespace gtest_ctx::scope {

// A set of values: those that a column has in the caller's rows. With no table, the subject alone.
struct KeySet {
  const Relation* table = nullptr;
  std::size_t column = 0;
  std::size_t serial = 0;  // Not 0 for a set that a rule selects in some other way.

  friend bool operator==(const KeySet&, const KeySet&) = default;
  friend bool operator<(const KeySet& a, const KeySet& b) {
    if (a.table != b.table) return std::less<>()(a.table, b.table);
    return std::tie(a.column, a.serial) < std::tie(b.column, b.serial);
  }
};

// A set of values too: one constant, or all the others.
struct RuleConstant {
  std::string text;  // It may have "{subject}" in it.
  bool is_excluded = false;

  friend auto operator<=>(const RuleConstant&, const RuleConstant&) = default;
};

// A condition on one row. As made, it is true.
struct RowTest {
  enum class Kind {
    kAll,        // Of `parts`.
    kAny,        //
    kValue,      // `column` has `marks`, and is NULL or in `keys` and `constant`.
    kSubjectIs,  // `constant`.
    kSpelled,    // The table's SpelledTest of that index holds.
  };

  Kind kind = Kind::kAll;
  std::vector<RowTest> parts = {};
  std::string column = {};
  Marks marks = 0;
  std::optional<KeySet> keys = {};
  std::optional<RuleConstant> constant = {};
  std::size_t spelled = 0;
};

// The test's parts if it is of that kind, or else the test itself.
std::vector<const RowTest*> PartsOf(const RowTest& test, RowTest::Kind kind);

// A part of a rule that marks cannot express. A statement meets it by saying the same thing.
struct SpelledTest {
  std::vector<std::string> spellings;  // None if it reads more than the row.
  std::set<std::string> columns;
  bool has_other_spellings = true;  // So any filter on those columns may amount to it.
};

// The values that a column has in the rows that pass a test.
struct Selection {
  KeySet keys;
  RowTest test;
};

struct Rules {
  std::map<const Relation*, RowTest> conditions;  // Of each table that has a `where`.
  std::map<const Relation*, std::vector<Selection>> selections;
  std::map<const Relation*, std::vector<SpelledTest>> spelled;
  std::map<KeySet, std::set<KeySet>> unions;  // That each set is a part of.
  std::set<KeySet> owned_keys;                // The sets of the caller's values that are asked for.
  std::set<RuleConstant> constants;
  std::set<Type> subject_types;  // Of what the subject is compared with.
};

// Throws BadInput as RowCondition does.
Rules ReadRules(const Schema& schema, const ScopePolicy& policy, const Catalogue& catalogue);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_RULES_H_
