// What is known about each engine's own functions and tables. Whatever is not listed is in doubt.
#ifndef GTEST_CTX_SCOPE_BUILTINS_H_
#define GTEST_CTX_SCOPE_BUILTINS_H_

#include <set>
#include <string>
#include <string_view>

#include "scope/schema.h"

namespace gtest_ctx::scope {

using WordSet = std::set<std::string, std::less<>>;

// Not immutable, but only because it reads the clock, the locale, chance or the schema.
bool IsHarmlessBuiltIn(std::string_view function);

// An aggregate whose result is the same without the rows in which its argument is NULL.
bool IgnoresNulls(std::string_view aggregate);

// A system table that holds values or counts taken from every subject's rows.
bool HoldsStatistics(const QualifiedName& table);

// For Semantics, which says what these mean.
bool DescribesPostgresSchema(const QualifiedName& table);
bool DescribesSqliteSchema(const QualifiedName& table);
bool IsPostgresSystemColumn(std::string_view column);
bool IsSqliteSystemColumn(std::string_view column);
bool MayBeSqliteVirtualTable(std::string_view table);

const WordSet& SqliteAggregates();
const WordSet& SqliteScalarFunctions();

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_BUILTINS_H_
