// Makers of the nodes that only DuckDB's binder needs.
#ifndef GTEST_CTX_SCOPE_DUCKDB_NODES_H_
#define GTEST_CTX_SCOPE_DUCKDB_NODES_H_

#include <string>
#include <string_view>

#include "scope/nodes.h"

namespace gtest_ctx::scope::duckdb {

// A function that reads only its arguments, and of which nothing else is known.
inline constexpr const char* kUnknownFunction = "?";

Tree ColumnRef(const std::string& name);
Tree IntegerConstant(int value);
// A value that depends on all of these in some way.
Tree Unknown(Tree operands = Tree::array());
// `type` is one of the Schema's.
Tree CastTo(std::string_view type, Tree value);
// CASE WHEN decider THEN value END.
Tree ValueOrNull(Tree decider, Tree value);
Tree Target(Tree value, const std::string& name = "");
// The body of `SELECT * FROM item`.
Tree SelectAll(Tree item);
// An item of FROM, which sees those to its left.
Tree Subselect(Tree select);
Tree JoinOf(const char* type, Tree left, Tree right, Tree on);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_NODES_H_
