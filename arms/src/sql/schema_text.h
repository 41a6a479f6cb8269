// What a model that writes SQL is told about the database. It is rendered from the catalogue, so it
// reads the same on every server version.
#ifndef GTEST_CTX_ARMS_SQL_SCHEMA_TEXT_H_
#define GTEST_CTX_ARMS_SQL_SCHEMA_TEXT_H_

#include <string>
#include <string_view>

#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::arms {

// The table's line in a list: its name, and its comment if it has one.
std::string TableSummary(const Table& table, Engine engine);

// A CREATE statement with the table's comments, enumerations and keys. It mentions no table
// outside `catalogue`.
std::string RenderSchema(const Table& table, const Catalogue& catalogue, Engine engine);

// Lines for a tool block that give the predicate which limits each owned table to the signed-in
// user. Empty when `scope` is null or owns nothing in `catalogue`.
std::string ScopingGuidance(const ScopePolicy* scope, const Catalogue& catalogue, Engine engine);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_SQL_SCHEMA_TEXT_H_
