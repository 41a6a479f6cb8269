// The rows that a `where` rule can name: its table's, and those of its subqueries.
#ifndef GTEST_CTX_SCOPE_RULE_NAMES_H_
#define GTEST_CTX_SCOPE_RULE_NAMES_H_

#include <list>
#include <optional>
#include <set>
#include <string>

#include "scope/schema.h"
#include "scope/syntax.h"

namespace gtest_ctx::scope {

struct RuleRow {
  std::string name;
  const Relation* table;
};

struct RuleColumn {
  const RuleRow* row;
  std::string name;
  Type type;  // After any cast.
};

// The rule's own row, or the FROM of one subquery.
struct RuleScope {
  const RuleScope* outer = nullptr;
  std::list<RuleRow> rows = {};
  std::set<std::string> merged = {};  // By USING.

  bool Has(const RuleRow* row) const;
  // Nothing unless the node is a ColumnRef whose meaning is certain.
  std::optional<RuleColumn> FindColumn(const Tree& node, const Schema& schema) const;
  // The same, or such a column cast to text in a way that keeps its marks.
  std::optional<RuleColumn> FindOperand(const Tree& node, const Schema& schema) const;
};

// How the constant prints as a value of `type`, with "{subject}" for the subject. Nothing for any
// other expression.
std::optional<std::string> ConstantOfRule(const Tree& node, Type type, const Schema& schema);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_RULE_NAMES_H_
