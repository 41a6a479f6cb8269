// Follows lists and structs through a statement, as far as they decide how many columns it has.
// A type is written as DuckDB prints it, with "?" for an element that is not known.
#ifndef GTEST_CTX_SCOPE_DUCKDB_NESTED_TYPES_H_
#define GTEST_CTX_SCOPE_DUCKDB_NESTED_TYPES_H_

#include <string>
#include <string_view>
#include <vector>

#include "scope/syntax.h"

namespace gtest_ctx::scope::duckdb {

inline constexpr std::string_view kSomeList = "?[]";

// Notes the type in a column or a call, if it is a list or a struct.
Tree WithNestedType(Tree value, std::string_view type);
// Empty when it is neither, or is not known.
std::string NestedTypeOf(const Tree& value);

// Empty unless it is a list.
std::string ElementOf(std::string_view type);
// Empty unless it is a struct.
std::vector<std::string> FieldNamesOf(std::string_view type);
Tree FieldOf(Tree value, std::string_view name);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_NESTED_TYPES_H_
