// What is known about SQLite's own functions, tables and types. Whatever is not listed is in doubt.
#ifndef GTEST_CTX_SCOPE_SQLITE_BUILTINS_H_
#define GTEST_CTX_SCOPE_SQLITE_BUILTINS_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "scope/builtins.h"

namespace gtest_ctx::scope::sqlite {

// The schema that a call in FROM is looked up in. It is a table's name, and never a function's.
inline constexpr const char* kTableFunctions = "table";

// "integer", "text", "blob", "real" or "numeric".
std::string_view AffinityOf(std::string_view declared_type);

const WordSet& SchemaTables();
// Those that only describe the schema, each with its columns.
const std::map<std::string, std::vector<std::string>>& SchemaPragmas();
const WordSet& Aggregates();
const WordSet& ScalarFunctions();

}  // namespace gtest_ctx::scope::sqlite

#endif  // GTEST_CTX_SCOPE_SQLITE_BUILTINS_H_
