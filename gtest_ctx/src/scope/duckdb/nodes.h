// Makes the nodes that the lowering reads, and searches trees.
#ifndef GTEST_CTX_SCOPE_DUCKDB_NODES_H_
#define GTEST_CTX_SCOPE_DUCKDB_NODES_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scope/syntax.h"

namespace gtest_ctx::scope::duckdb {

// A function that reads only its arguments, and of which nothing else is known.
inline constexpr const char* kUnknownFunction = "?";

template <typename... Parts>
Tree ListOf(Parts&&... parts) {
  Tree list = Tree::array();
  (list.push_back(std::forward<Parts>(parts)), ...);
  return list;
}

Tree Node(const char* kind, Tree body);
Tree WordList(const std::vector<std::string>& words);
Tree ColumnRef(const std::string& name);
Tree NullConstant();
Tree IntegerConstant(int value);
Tree FuncCall(std::string_view name, Tree arguments);
// A value that depends on all of these in some way.
Tree Unknown(Tree operands = Tree::array());
Tree Operator(const char* kind, std::string_view op, Tree left, Tree right);
Tree Connective(const char* op, Tree operands);
Tree Negation(Tree test);
// `type` is one of the Schema's.
Tree CastTo(std::string_view type, Tree value);
Tree SubLink(const char* type, Tree select);
Tree Target(Tree value, const std::string& name = "");
// The body of `SELECT * FROM item`.
Tree SelectAll(Tree item);
// An item of FROM, which sees those to its left.
Tree Subselect(Tree select);
Tree JoinOf(const char* type, Tree left, Tree right, Tree on);

// Where a node of DuckDB's tree starts, or -1.
int LocationOf(const Tree& node);
void MoveLocations(Tree& root, const std::function<std::size_t(std::size_t)>& move);
std::vector<std::string> TextsOf(const Tree& list);

// The objects that pass `test`, from the root down, but none inside another or under the key
// `skip`.
std::vector<const Tree*> FindNodes(const Tree& root, const std::function<bool(const Tree&)>& test,
                                   std::string_view skip = "");
std::vector<Tree*> FindNodes(Tree& root, const std::function<bool(const Tree&)>& test,
                             std::string_view skip = "");
// A test for DuckDB's expressions of one class.
std::function<bool(const Tree&)> OfClass(std::string_view name);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_NODES_H_
