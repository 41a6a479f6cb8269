// SQLite's grammar of queries, which builds the tree in syntax.h. Queries and expressions contain
// one another, so they share this header.
#ifndef GTEST_CTX_SCOPE_SQLITE_GRAMMAR_H_
#define GTEST_CTX_SCOPE_SQLITE_GRAMMAR_H_

#include <cstddef>
#include <set>
#include <string>

#include "scope/effort.h"
#include "scope/sqlite/cursor.h"
#include "scope/sqlite/parse.h"
#include "scope/syntax.h"

namespace gtest_ctx::scope::sqlite {

// Each function reads what it is named for, or throws Undecidable.
class Grammar {
 public:
  Grammar(Cursor& in, const Quirks& quirks) : in_(in), quirks_(quirks) {}

  Tree Query();  // The body of a SelectStmt.

 private:
  // How tightly an operator binds.
  enum class Rank {
    kNone,
    kOr,
    kAnd,
    kNot,
    kEquality,
    kOrder,
    kBits,
    kSum,
    kProduct,
    kConcatenation,
    kCollate,
    kPrefix,
  };

  // The tables of one FROM clause.
  struct Joins {
    std::set<std::string> names;
    bool is_nested = false;    // The item being read is in brackets that make a subquery.
    bool keeps_right = false;  // One is a RIGHT or a FULL JOIN.
    bool has_using = false;
  };

  // grammar_queries.cc
  bool SeesQuery(std::size_t ahead = 0) const;
  Tree CommonTables();
  Tree Select();
  Tree Values();
  Tree Target();
  std::string NewName();
  std::string Alias();  // Empty when there is none.
  Tree Names();
  Tree SortKeys();
  void Limit(Tree& select);
  Tree Window();
  void FrameBound(Tree& window, const char* key);

  // grammar_from.cc
  Tree From(const Tree& targets, Tree& filters);
  Tree JoinChain(Joins& joins);
  Tree JoinOperator();  // The body of a JoinExpr, or null at the end of the chain.
  Tree FromItem(Joins& joins, bool is_first);
  Tree TableOrFunction();

  // grammar_expressions.cc
  Tree Expression(Rank above = Rank::kNone);  // It takes only the operators that bind tighter.
  Tree Expressions();
  Rank RankOfNext() const;
  Tree Operation(Tree left, Rank rank);
  Tree Is(Tree left);
  Tree In(Tree left);
  Tree Pattern(Tree left, bool is_negated);
  Tree Operand();
  Tree Signed();
  Tree Bracketed();
  Tree Column();
  Tree Call();
  Tree Case();
  Tree Cast();

  Cursor& in_;
  const Quirks& quirks_;
  Effort effort_;
  bool has_truth_word_ = false;  // TRUE or FALSE, as a value.
  bool has_truth_name_ = false;  // Either, as the name that it gives a column.
};

}  // namespace gtest_ctx::scope::sqlite

#endif  // GTEST_CTX_SCOPE_SQLITE_GRAMMAR_H_
