// Statements other than queries, as drivers send them.
#ifndef GTEST_CTX_SCOPE_COMMANDS_H_
#define GTEST_CTX_SCOPE_COMMANDS_H_

#include <optional>
#include <string_view>

#include "scope/schema.h"
#include "scope/syntax.h"

namespace gtest_ctx::scope {

// What a command that returns no table's data does to its session.
enum class SessionEffect {
  kHarmless,  // Nothing on which a proof rests, or the end of a transaction.
  kAny,
};

// Nothing for a query, and for any command that may return or change data.
std::optional<SessionEffect> EffectOfCommand(const Tree& statement);

// Whether PostgreSQL's parser finds one command in the text, and its effect is kHarmless.
bool IsHarmlessPostgresCommand(std::string_view sql);

// Makes a syntax error from PostgreSQL's parser kUnsupported, if the engine may know more syntax.
sql::Parsed AllowForNewerSyntax(sql::Parsed parsed, const Schema& schema);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_COMMANDS_H_
