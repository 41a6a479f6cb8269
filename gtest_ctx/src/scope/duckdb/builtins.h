// What is known about DuckDB's own functions, tables and types. Whatever is not listed is in doubt.
// Names are in lower case.
#ifndef GTEST_CTX_SCOPE_DUCKDB_BUILTINS_H_
#define GTEST_CTX_SCOPE_DUCKDB_BUILTINS_H_

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "scope/types.h"

namespace gtest_ctx::scope::duckdb {

// A function, aggregate or window that reads only its arguments, the clock, chance or the schema.
bool IsPureFunction(std::string_view name);
bool IsSymbol(std::string_view function);
// An aggregate whose result is NULL or one of the values of its first argument.
bool PicksAValue(std::string_view aggregate, std::size_t arguments);
// One that DuckDB may look up by name although the statement does not call it.
bool IsCalledImplicitly(std::string_view function);
// Such as current_date, which is parsed as a column.
bool IsSessionWord(std::string_view word);

// For a table function that makes rows from its arguments alone. Empty for any other.
std::vector<std::string> ColumnsOfGenerator(std::string_view function);
// A table function that shows values from all over the table that its first argument names.
bool SummarisesTable(std::string_view function);
// A system view or table function that says nothing about rows.
bool DescribesSchema(std::string_view name);
bool MayBeSystemTable(std::string_view name);
bool MayBeFile(std::string_view name);

// The types that a cast can be followed to.
const std::map<std::string, Type, std::less<>>& ListedTypes();
// As PostgreSQL's parser would name it in a `where` rule. `written` is from DuckDB's tree.
std::string NameOfType(std::string_view written);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_BUILTINS_H_
