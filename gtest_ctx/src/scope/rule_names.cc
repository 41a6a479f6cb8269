#include "scope/rule_names.h"

#include <algorithm>
#include <vector>

#include "scope/names.h"
#include "scope/semantics.h"

namespace gtest_ctx::scope {
namespace {

// Whether the node is a cast to `type` that cuts nothing and runs no user's code.
bool IsPlainCast(const Tree& node, Type type, const Schema& schema) {
  const Tree& name = At(At(node, "TypeCast"), "typeName");
  if (name.is_null() || !schema.semantics().casts_to_listed_types || name.contains("typmods") ||
      name.contains("arrayBounds")) {
    return false;
  }
  const NamedType* target =
      FindOnPath(schema.types, Qualify(WordsOf(At(name, "names")), schema), schema.search_path);
  return target != nullptr && target->type == type && !target->truncates && !target->runs_code;
}

}  // namespace

bool RuleScope::Has(const RuleRow* row) const {
  return std::ranges::any_of(rows, [&](const RuleRow& own) { return &own == row; });
}

std::optional<RuleColumn> RuleScope::FindColumn(const Tree& node, const Schema& schema) const {
  if (KindOf(node) != "ColumnRef" || IsStar(node)) return std::nullopt;
  const std::vector<std::string> words = WordsOf(At(BodyOf(node), "fields"));
  if (words.size() > 2) return std::nullopt;
  const std::string name = schema.Fold(words.back());
  std::vector<const RuleRow*> found;
  for (const RuleRow& row : rows) {
    if (words.size() == 1 ? row.table->Position(name).has_value()
                          : row.name == schema.Fold(words.front())) {
      found.push_back(&row);
    }
  }
  auto further_out = outer == nullptr ? std::nullopt : outer->FindColumn(node, schema);
  if (found.empty()) return further_out;
  // An ON clause does not see the rows that are joined after it.
  if (rows.size() > 2 && further_out) return std::nullopt;
  if (found.size() > 1 && (words.size() > 1 || !merged.contains(name))) return std::nullopt;
  const std::optional<std::size_t> position = found.front()->table->Position(name);
  if (!position) return std::nullopt;
  return RuleColumn{found.front(), name, found.front()->table->columns[*position].type};
}

std::optional<RuleColumn> RuleScope::FindOperand(const Tree& node, const Schema& schema) const {
  if (!IsPlainCast(node, Type::kText, schema)) return FindColumn(node, schema);
  std::optional<RuleColumn> column = FindColumn(At(BodyOf(node), "arg"), schema);
  if (!column || !schema.ComparesAsText(column->type)) return std::nullopt;
  column->type = Type::kText;
  return column;
}

std::optional<std::string> ConstantOfRule(const Tree& node, Type type, const Schema& schema) {
  const std::string_view kind = KindOf(node);
  const Tree& body = BodyOf(node);
  if (kind == "ParamRef") return "{subject}";
  if (IsPlainCast(node, type, schema)) return ConstantOfRule(At(body, "arg"), type, schema);
  if (type == Type::kText && TextAt(body, "kind") == "AEXPR_OP" &&
      WordsOf(At(body, "name")) == std::vector<std::string>{"||"}) {
    const auto left = ConstantOfRule(At(body, "lexpr"), type, schema);
    const auto right = ConstantOfRule(At(body, "rexpr"), type, schema);
    return left && right ? std::optional(*left + *right) : std::nullopt;
  }
  if (const std::optional<int> integer = IntegerOf(node); integer && IsNumber(type)) {
    return std::to_string(*integer);
  }
  if (body.contains("boolval") && type == Type::kInteger && schema.semantics().has_dynamic_types) {
    return FlagAt(At(body, "boolval"), "boolval") ? "1" : "0";
  }
  if (kind != "A_Const" || !body.contains("sval")) return std::nullopt;
  const std::string text(TextAt(At(body, "sval"), "sval"));
  if (text.find('{') != std::string::npos) return std::nullopt;  // It could form the placeholder.
  return IsSpecial(type) ? text : Canonical(text, type);
}

}  // namespace gtest_ctx::scope
