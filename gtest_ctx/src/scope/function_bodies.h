// The one query that a PostgreSQL function's body amounts to.
#ifndef GTEST_CTX_SCOPE_FUNCTION_BODIES_H_
#define GTEST_CTX_SCOPE_FUNCTION_BODIES_H_

#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx::scope {

// For "RETURN x" and "BEGIN ATOMIC ... END", as the server prints them.
std::string QueryOfStandardBody(std::string_view body);

// For "BEGIN RETURN x; END", "BEGIN RETURN QUERY ...; END", and a body that declares one variable,
// assigns it once and returns it, or an expression of it. Nothing for any other body.
// A name that could be a column or a parameter is an error there, so SQL's rules for names fit.
std::optional<std::string> QueryOfPlpgsql(std::string_view body, bool returns_set);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_FUNCTION_BODIES_H_
