// Reading libpg_query's JSON, which leaves out whatever is empty, false or zero.
//
// Another engine's parser may add these keys:
//   "or_string", on a ColumnRef: the text that it is if no column has its name.
//   "index", on a RangeVar: the one that it must be read by.
//   "through", on a RangeSubselect: what it stands for, if the statement does not spell it out.
//   "label", on a ResTarget with no alias: the name that it has as a subquery's column.
#ifndef GTEST_CTX_SCOPE_SYNTAX_H_
#define GTEST_CTX_SCOPE_SYNTAX_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/parse.h"

namespace gtest_ctx::scope {

using sql::Tree;

// Names of columns that a statement cannot ask for by these words.
inline constexpr const char* kUnnamed = "?column?";
inline constexpr const char* kRowId = "?rowid?";

// Null when absent. A null has no members and no elements, so these calls chain and loop safely.
const Tree& At(const Tree& tree, std::string_view key);
std::string_view TextAt(const Tree& tree, std::string_view key);
bool FlagAt(const Tree& tree, std::string_view key);
std::size_t OffsetOf(const Tree& body);

// A node is {"Kind": body}.
std::string_view KindOf(const Tree& node);
const Tree& BodyOf(const Tree& node);

// Every object in the tree. Safe however deep the tree is.
std::vector<const Tree*> ObjectsIn(const Tree& tree);

// The parts of a dotted name. A star is "".
std::vector<std::string> WordsOf(const Tree& list);
std::string LastWordOf(const Tree& list);

const Tree& WithoutCollation(const Tree& node);
std::optional<int> IntegerOf(const Tree& node);
bool IsStar(const Tree& node);  // * or t.*
bool IsNamedArgument(const Tree& node);
bool IsEmptyArray(const Tree& node);  // '{}' or ARRAY[], with any cast.

// The name that PostgreSQL gives an entry of a select list.
std::string ColumnNameOf(const Tree& target);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_SYNTAX_H_
