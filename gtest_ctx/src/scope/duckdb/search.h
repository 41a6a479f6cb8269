// Reads and searches trees, both DuckDB's and the bound ones.
#ifndef GTEST_CTX_SCOPE_DUCKDB_SEARCH_H_
#define GTEST_CTX_SCOPE_DUCKDB_SEARCH_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "scope/syntax.h"

namespace gtest_ctx::scope::duckdb {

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

#endif  // GTEST_CTX_SCOPE_DUCKDB_SEARCH_H_
