// Makers of the nodes that only SQLite's grammar needs.
#ifndef GTEST_CTX_SCOPE_SQLITE_NODES_H_
#define GTEST_CTX_SCOPE_SQLITE_NODES_H_

#include <cstddef>
#include <string_view>

#include "scope/nodes.h"

namespace gtest_ctx::scope::sqlite {

Tree WordNode(std::string_view word);
Tree NumberNode(std::string_view digits, bool is_negative);
// `op` is AND_EXPR or OR_EXPR, whose chains stay flat. `left` may be null.
Tree ConnectiveNode(const char* op, Tree left, Tree right);
Tree CastNode(Tree operand, std::string_view type);
Tree CallNode(std::string_view name, Tree arguments, std::size_t offset);

}  // namespace gtest_ctx::scope::sqlite

#endif  // GTEST_CTX_SCOPE_SQLITE_NODES_H_
