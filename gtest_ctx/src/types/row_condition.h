// The SQL of a `where` rule, which its author wrote against the table's own name.
#ifndef GTEST_CTX_TYPES_ROW_CONDITION_H_
#define GTEST_CTX_TYPES_ROW_CONDITION_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/scope_policy.h"
#include "sql/parse.h"

namespace gtest_ctx {

class RowCondition {
 public:
  // Throws BadInput unless the rule's text is one condition. The rule must outlive this object.
  explicit RowCondition(const OwnedTable& rule);

  // The expression, in which $1 is the subject.
  const sql::Tree& tree() const;

  // The row's columns that it compares with the subject by =, in lower case.
  std::set<std::string> ColumnsOfSubject() const;

  // Those that its subqueries read. Throws BadInput for one that the catalogue lacks.
  std::vector<const Table*> TablesRead(const Catalogue& catalogue) const;

  // The one that the body of a RangeVar in tree() names. Throws as TablesRead.
  const Table& TableAt(const sql::Tree& reference, const Catalogue& catalogue) const;

  // As it was written, on one line, with `subject` put in.
  std::string Text(std::string_view subject) const;

  // For a statement that calls `table` by `alias`, under any search path. Throws as TablesRead.
  std::string Sql(const Catalogue& catalogue, const Table& table, std::string_view alias,
                  std::string_view subject) const;

 private:
  const OwnedTable& rule_;
  std::string select_;  // "SELECT WHERE", then the condition.
  sql::Parsed parsed_;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_ROW_CONDITION_H_
