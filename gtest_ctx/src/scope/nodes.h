// Makers of the tree's nodes. Pass subtrees by std::move: a copy recurses, and takes time.
#ifndef GTEST_CTX_SCOPE_NODES_H_
#define GTEST_CTX_SCOPE_NODES_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scope/syntax.h"

namespace gtest_ctx::scope {

template <typename... Parts>
Tree ListOf(Parts&&... parts) {
  Tree list = Tree::array();
  (list.push_back(std::forward<Parts>(parts)), ...);
  return list;
}

Tree Node(const char* kind, Tree body);
Tree WordList(const std::vector<std::string>& words);
Tree ItemList(Tree items);
Tree Star();
Tree NullConstant();
Tree TextConstant(std::string_view text);
Tree FuncCall(std::string_view name, Tree arguments);
// `left` is null for a prefix.
Tree Operator(const char* kind, std::string_view op, Tree left, Tree right);
Tree Connective(const char* op, Tree operands);
Tree Negation(Tree test);
Tree NullTest(Tree operand, bool is_negated);
// IS TRUE, IS NOT FALSE and the like.
Tree BooleanTest(Tree operand, bool truth, bool is_negated);
Tree CaseWhen(Tree when, Tree result);
// `select` is the body of a SelectStmt.
Tree SubLink(const char* type, Tree select);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_NODES_H_
