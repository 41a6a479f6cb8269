// From the parse tree to the relational form. The parts of SQL contain one another, so their
// functions share this header. Each throws Invalid or Undecidable.
//
// Two duties keep the proof sound. Every subexpression is lowered, so that no subquery or call goes
// unseen. And a condition says only what is true: when in doubt, it is Always().
#ifndef GTEST_CTX_SCOPE_LOWER_H_
#define GTEST_CTX_SCOPE_LOWER_H_

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scope/names.h"

namespace gtest_ctx::scope {

// What the select list, HAVING and ORDER BY turn out to contain.
struct SelectNotes {
  const Scope* ungrouped = nullptr;  // What the arguments of aggregates see.
  // Under ROLLUP and its kin, an expression that is grouped by may be replaced by NULL as a whole.
  bool may_null_expressions = false;
  std::vector<Condition> counted;  // For each aggregate, the rows that it takes in.
  std::vector<Passes> extremes;    // From the argument of each min and max to its result.
  std::map<std::string, Partition> named_windows;
  std::vector<Partition> windows;
  std::vector<std::string> aliases;  // Of each column, or "". Those of a star count as aliases.
};

// lower_select.cc. `select` is the body of a SelectStmt.

const Block& LowerQuery(const Tree& select, const Context& context);
// Fills the context's block. `first_branch` is called once a UNION's columns are known.
void LowerQueryInto(const Tree& select, const Context& context,
                    const std::function<void()>& first_branch = {});
// The variable for an entry of a select list, whose expression has been lowered to `term`.
Var ColumnFor(const Tree& value, const Term& term, Builder& builder);

// lower_sets.cc

void LowerValues(const Tree& lists, const Context& context);
void LowerSetOperation(const Tree& select, const Context& context,
                       const std::function<void()>& first_branch);
// Makes the builder's block the UNION, INTERSECT or EXCEPT of the branches.
void Combine(std::string_view operation, const std::vector<const Block*>& branches,
             Builder& builder);

// lower_with.cc

// The common tables of one WITH clause, for as long as it lives.
class WithClause {
 public:
  WithClause(const Tree& clause, const Context& outer);
  WithClause(const WithClause&) = delete;
  WithClause& operator=(const WithClause&) = delete;

  const Context& context() const { return context_; }

 private:
  std::map<std::string, CommonTable> tables_;
  Scope scope_;
  Context context_;
};

// Joins the common table of that name to the context's rows, if there is one.
std::optional<Range> JoinCommonTable(const std::string& name, const Context& context);

// lower_from.cc

Names LowerFrom(const Tree& select, const Context& context);
// Joins `other` to the context's rows. `read` needs no `use`.
Range JoinBlock(const Block& other, const Context& context, BlockRead read = {});

// lower_relations.cc

// `reference` is the body of a RangeVar: a table, a view or a common table.
Range LowerRelation(const Tree& reference, const Context& context);

// lower_rules.cc

// Says what the `where` rules make of a row that is scanned. `listed` is its table, or the parent
// that the policy lists. `mine` stands for "this row is the caller's".
void ApplyRules(const Relation& listed, const Range& row, std::optional<Var> mine,
                const Context& context);
// The parts of rules that hold when the test is `outcome`. Lowering it has just made the builder's
// mentions from `first_mention` on.
Condition MeetSpelledTests(const Tree& node, bool outcome, std::size_t first_mention,
                           const Context& context);
// What `a <> b` shows that a rule may ask for.
Condition Unequal(const Term& a, const Term& b, const Context& context);
// The same for a range or a pattern, which is only assumed to leave out what a rule does.
Condition MayExclude(const Term& a, const Term& b, const Context& context);

// lower_conditions.cc

// What holds when the expression is `outcome`, which excludes NULL.
Condition LowerTest(const Tree& node, bool outcome, const Context& context);
bool IsTest(const Tree& node);
Condition NotNull(const Term& term);
Condition IsNull(const Term& term);

// lower_comparisons.cc

// As LowerTest, for the body of an A_Expr, and that of a SubLink of ANY or ALL.
Condition TestOperator(const Tree& body, bool outcome, const Context& context);
Condition TestAnyOrAll(const Tree& link, bool outcome, const Context& context);
bool IsComparison(std::string_view op);
Condition Equal(const Term& a, const Term& b, const Context& context);
// Notes a doubt and returns false when the operator might be a user's.
bool IsBuiltInOperator(const std::string& name, const Term& left, const Term& right,
                       const Context& context);

// lower_members.cc

// Any one element of an array.
struct Member {
  Condition holds;
  Term value;
};

// Nothing unless a query makes the array. REQUIRES: the array is lowered as a value too.
std::optional<Member> LowerMember(const Tree& array, const Context& context);
// Has a row for each element of the array that `select` gives, or no column if that is unclear.
const Block& LowerMembersOfQuery(const Tree& select, const Context& outer);

// lower_values.cc

Term LowerValue(const Tree& node, const Context& context);
Term LowerCase(const Tree& body, const Context& context, bool else_is_null = false);
// Lowers expressions, or lists of them, whose values prove nothing.
void Visit(const Tree& nodes, const Context& context);

// lower_session.cc

Term CurrentSetting(const std::vector<Term>& arguments, const Context& context);
// `body` is that of an SQLValueFunction, such as current_user.
Term LowerSessionValue(const Tree& body, const Context& context);
// Notes that a value which the judge does not work out is made from these.
void NoteUnfollowed(const std::vector<Term>& operands, const Context& context);

// lower_casts.cc

// `type_name` is the body of a TypeName. With `element`, it is an array's and the term is in it.
Term Cast(const Term& term, const Tree& type_name, const Context& context, bool element = false);

// lower_calls.cc

struct Callee {
  std::string name;
  const Function* function = nullptr;  // Null when nothing is known of it.
  Function::Kind kind = Function::Kind::kOpaque;
  bool is_aggregate = false;
  bool has_one_shape = false;          // Every overload that fits returns the same columns.
  bool is_overloaded_by_user = false;  // So its name says nothing of what it does.

  bool IsBuiltIn(std::string_view other) const {
    return name == other && kind == Function::Kind::kPure && !is_overloaded_by_user;
  }
};

std::vector<Term> LowerArguments(const Tree& call, const Context& context);
Term LowerCall(const Tree& call, const Context& context);
// `call` may be null.
bool CallsBuiltIn(const Tree& call, std::string_view name, const Context& context);
// As LowerMembersOfQuery, for a function that can be followed and returns an array.
std::optional<Use> OpenMembersOfCall(const Tree& call, const Context& context);
// `item` is the body of a RangeFunction.
Range LowerFunctionRange(const Tree& item, const Context& context);

// lower_aggregates.cc

Term LowerAggregate(const Callee& callee, const Tree& call, const Context& context);
// `window` is the body of a WindowDef: after OVER if `is_use`, else in a WINDOW clause.
Partition LowerWindow(const Tree& window, const Context& context, bool is_use = false);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_LOWER_H_
