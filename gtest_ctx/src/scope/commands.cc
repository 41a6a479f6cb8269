#include "scope/commands.h"

#include <string_view>

#include "base/text.h"
#include "scope/builtins.h"

namespace gtest_ctx::scope {

std::optional<SessionEffect> EffectOfCommand(const Tree& statement) {
  const std::string_view kind = KindOf(statement);
  const Tree& body = BodyOf(statement);
  if (statement.is_null() || kind == "VariableShowStmt" || kind == "DeallocateStmt" ||
      kind == "ClosePortalStmt" || kind == "UnlistenStmt") {
    return SessionEffect::kHarmless;
  }
  // PREPARE changes nothing yet, but a later EXECUTE depends on it.
  if (kind == "DiscardStmt" || kind == "PrepareStmt") return SessionEffect::kAny;
  if (kind == "VariableSetStmt") {
    const bool is_of_transaction = TextAt(body, "kind") == "VAR_SET_MULTI";
    return is_of_transaction || IsHarmlessSetting(AsciiLower(TextAt(body, "name")))
               ? SessionEffect::kHarmless
               : SessionEffect::kAny;
  }
  if (kind != "TransactionStmt" || body.contains("gid")) return std::nullopt;
  return SessionEffect::kHarmless;
}

bool IsHarmlessPostgresCommand(std::string_view sql) {
  const sql::Parsed command = sql::ParseAnyStatement(sql);
  return !command.tree.is_null() && EffectOfCommand(command.tree) == SessionEffect::kHarmless;
}

sql::Parsed AllowForNewerSyntax(sql::Parsed parsed, const Schema& schema) {
  if (parsed.status == sql::Parsed::Status::kUnreadable && schema.is_newer_than_parser) {
    parsed.status = sql::Parsed::Status::kUnsupported;
    parsed.problem = "the judge's parser, PostgreSQL 15's, cannot read it: " + parsed.problem;
  }
  return parsed;
}

}  // namespace gtest_ctx::scope
