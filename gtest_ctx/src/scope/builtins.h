// What is known about PostgreSQL's own functions and tables. Whatever is not listed is in doubt.
#ifndef GTEST_CTX_SCOPE_BUILTINS_H_
#define GTEST_CTX_SCOPE_BUILTINS_H_

#include <set>
#include <string>
#include <string_view>

#include "scope/schema.h"

namespace gtest_ctx::scope {

using WordSet = std::set<std::string, std::less<>>;
WordSet WordsIn(std::string_view text);  // Which has one space between each two.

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
bool IsPostgresSystemColumn(std::string_view column);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_BUILTINS_H_
