#include "scope/commands.h"

#include <string_view>
#include <utility>

#include "base/text.h"
#include "scope/builtins.h"

namespace gtest_ctx::scope {
namespace {

Tree NodeOf(const char* kind, const char* key, Tree value) {
  Tree node;
  node[kind][key] = std::move(value);
  return node;
}

Tree QueryOfCopiedTable(const Tree& copy) {
  Tree columns = At(copy, "attlist");
  if (columns.empty()) columns.emplace_back()["A_Star"] = Tree::object();
  Tree targets;
  for (const Tree& column : columns) {
    targets.push_back(
        NodeOf("ResTarget", "val", NodeOf("ColumnRef", "fields", Tree::array({column}))));
  }
  Tree select = NodeOf("SelectStmt", "targetList", std::move(targets));
  select["SelectStmt"]["fromClause"].emplace_back()["RangeVar"] = At(copy, "relation");
  return select;
}

}  // namespace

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

Tree QueryInCommand(const Tree& statement) {
  const Tree& body = BodyOf(statement);
  const bool copies_out =
      KindOf(statement) == "CopyStmt" && !FlagAt(body, "is_from") && !body.contains("filename");
  if (!copies_out && KindOf(statement) != "DeclareCursorStmt") return {};
  return body.contains("query") ? At(body, "query") : QueryOfCopiedTable(body);
}

}  // namespace gtest_ctx::scope
