// Which columns COLUMNS('pattern'), COLUMNS([names]) and `* LIKE 'pattern'` choose.
#ifndef GTEST_CTX_SCOPE_DUCKDB_COLUMN_PATTERNS_H_
#define GTEST_CTX_SCOPE_DUCKDB_COLUMN_PATTERNS_H_

#include <optional>
#include <string>
#include <vector>

#include "scope/duckdb/names.h"

namespace gtest_ctx::scope::duckdb {

// `chooser` is what COLUMNS() holds. Nothing when it leaves the column out. Otherwise the name,
// then what the groups of a regular expression matched. Throws Undecidable for an unusual chooser.
std::optional<std::vector<std::string>> Choose(const Tree& chooser, const std::string& name,
                                               const BindContext& context);

// Whether the name passes a test such as `c LIKE 'a%'`, whose other operand is a constant.
bool PassesTest(const Tree& test, const std::string& name, const BindContext& context);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_COLUMN_PATTERNS_H_
