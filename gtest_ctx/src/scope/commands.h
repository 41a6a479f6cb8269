// Statements other than queries, as drivers send them.
#ifndef GTEST_CTX_SCOPE_COMMANDS_H_
#define GTEST_CTX_SCOPE_COMMANDS_H_

#include <optional>

#include "scope/syntax.h"

namespace gtest_ctx::scope {

// What a command that returns no table's data does to its session.
enum class SessionEffect {
  kHarmless,  // Nothing on which a proof rests, or the end of a transaction.
  kAny,
};

// Nothing for a query, and for any command that may return or change data.
std::optional<SessionEffect> EffectOfCommand(const Tree& statement);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_COMMANDS_H_
