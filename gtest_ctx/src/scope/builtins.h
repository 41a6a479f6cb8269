// What is known about each engine's own functions and tables. Whatever is not listed is in doubt.
#ifndef GTEST_CTX_SCOPE_BUILTINS_H_
#define GTEST_CTX_SCOPE_BUILTINS_H_

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scope/schema.h"

namespace gtest_ctx::scope {

using WordSet = std::set<std::string, std::less<>>;

// Not immutable, but only because it reads the clock, the locale, chance or the schema.
bool IsHarmlessBuiltIn(std::string_view function);

// A setting of the server's that changes neither which rows are seen nor how a statement is read.
bool IsHarmlessSetting(std::string_view setting);

// An aggregate whose result is the same without the rows in which its argument is NULL.
bool IgnoresNulls(std::string_view aggregate);

// A system table that holds values or counts taken from every subject's rows.
bool HoldsStatistics(const QualifiedName& table);

// In a system table that otherwise describes the schema, a column such as a row count.
bool MayReflectRows(const QualifiedName& table, std::string_view column);

// For Semantics, which says what these mean.
bool DescribesPostgresSchema(const QualifiedName& table);
bool DescribesSqliteSchema(const QualifiedName& table);
bool IsPostgresSystemColumn(std::string_view column);
bool IsSqliteSystemColumn(std::string_view column);
bool MayBeSqliteVirtualTable(std::string_view table);

const WordSet& SqliteSchemaTables();
// Those that only describe the schema, each with its columns.
const std::map<std::string, std::vector<std::string>>& SqliteSchemaPragmas();
const WordSet& SqliteAggregates();
const WordSet& SqliteScalarFunctions();

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_BUILTINS_H_
