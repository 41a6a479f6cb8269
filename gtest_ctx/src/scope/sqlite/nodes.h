// Makers of the tree's nodes. Pass subtrees by std::move: a copy recurses, and takes time.
#ifndef GTEST_CTX_SCOPE_SQLITE_NODES_H_
#define GTEST_CTX_SCOPE_SQLITE_NODES_H_

#include <cstddef>
#include <string_view>

#include "scope/syntax.h"

namespace gtest_ctx::scope::sqlite {

// {key: value}, which is also the form of a node.
Tree Keyed(const char* key, Tree value);
Tree ListOf(Tree only);
Tree ListOf(Tree first, Tree second);

Tree WordNode(std::string_view word);
Tree StarNode();
Tree TextNode(std::string_view text);
Tree NumberNode(std::string_view digits, bool is_negative);
Tree NullNode();

// `left` is null for a prefix.
Tree OperatorNode(const char* kind, std::string_view name, Tree left, Tree right);
Tree NotNode(Tree operand);
// `op` is AND_EXPR or OR_EXPR, whose chains stay flat. `left` may be null.
Tree ConnectiveNode(const char* op, Tree left, Tree right);
Tree NullTestNode(Tree operand, bool is_negated);
Tree CastNode(Tree operand, std::string_view type);
Tree CallNode(std::string_view name, Tree arguments, std::size_t offset);
// `select` is the body of a SelectStmt.
Tree SubqueryNode(const char* type, Tree select);

}  // namespace gtest_ctx::scope::sqlite

#endif  // GTEST_CTX_SCOPE_SQLITE_NODES_H_
