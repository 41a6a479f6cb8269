// The judge has PostgreSQL's parser. It is trusted only with what Snowflake reads in the same way.
#ifndef GTEST_CTX_SCOPE_SNOWFLAKE_DIALECT_H_
#define GTEST_CTX_SCOPE_SNOWFLAKE_DIALECT_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "scope/schema.h"
#include "types/snowflake/description.h"

namespace gtest_ctx::scope::snowflake {

// Schema::parser_state.
struct KnownNames {
  gtest_ctx::snowflake::Description description;
  // The stored names of schemas, tables and columns, by their form in lower case.
  std::map<std::string, std::set<std::string>> spellings = {};
  std::set<std::string> columns = {};  // In lower case.
};

Schema ReadSchema(const Database& database, const std::string& subject);
sql::Parsed Parse(std::string_view sql, const Schema& schema);

// What stands in the way of a proof: in the text, and in the tree that the parser made of it.
std::optional<std::string> FindOwnSyntax(std::string_view sql, const KnownNames& known);
std::optional<std::string> FindOtherMeaning(const sql::Tree& tree, const KnownNames& known);

void AddBuiltInFunctions(Schema& schema);
// Whether its first argument may be a bare word such as `month`.
bool TakesDatePart(std::string_view function);
bool IsDatePart(std::string_view word);

}  // namespace gtest_ctx::scope::snowflake

#endif  // GTEST_CTX_SCOPE_SNOWFLAKE_DIALECT_H_
