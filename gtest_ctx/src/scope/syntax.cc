#include "scope/syntax.h"

#include <algorithm>

#include "base/text.h"

namespace gtest_ctx::scope {
namespace {

const Tree& Absent() {
  static const Tree kAbsent;
  return kAbsent;
}

std::string ImpliedName(const Tree& node);

std::string NameOfSubquery(const Tree& link) {
  const std::string_view type = TextAt(link, "subLinkType");
  if (type == "EXISTS_SUBLINK") return "exists";
  if (type == "ARRAY_SUBLINK") return "array";
  if (type != "EXPR_SUBLINK") return "";
  const Tree* select = &BodyOf(At(link, "subselect"));
  while (select->contains("larg")) select = &At(*select, "larg");
  const Tree& targets = At(*select, "targetList");
  return targets.empty() ? "column1" : ColumnNameOf(BodyOf(targets.front()));
}

// Empty when the expression suggests none.
std::string ImpliedName(const Tree& node) {
  const std::string_view kind = KindOf(node);
  const Tree& body = BodyOf(node);
  if (kind == "ColumnRef") return LastWordOf(At(body, "fields"));
  if (kind == "FuncCall") return LastWordOf(At(body, "funcname"));
  if (kind == "TypeCast" || kind == "CollateClause") return ImpliedName(At(body, "arg"));
  if (kind == "CaseExpr") return ImpliedName(At(body, "defresult"));
  if (kind == "SubLink") return NameOfSubquery(body);
  if (kind == "CoalesceExpr") return "coalesce";
  if (kind == "A_ArrayExpr") return "array";
  if (kind == "RowExpr") return "row";
  if (kind == "GroupingFunc") return "grouping";
  if (kind == "MinMaxExpr") return TextAt(body, "op") == "IS_LEAST" ? "least" : "greatest";
  if (kind == "A_Expr") return TextAt(body, "kind") == "AEXPR_NULLIF" ? "nullif" : "";
  if (kind == "SQLValueFunction") {
    return AsciiLower(ReplaceAll(ReplaceAll(TextAt(body, "op"), "SVFOP_", ""), "_N", ""));
  }
  if (kind != "A_Indirection") return "";
  std::vector<std::string> fields = WordsOf(At(body, "indirection"));
  std::erase(fields, "");
  return fields.empty() ? ImpliedName(At(body, "arg")) : fields.back();
}

}  // namespace

const Tree& At(const Tree& tree, std::string_view key) {
  const auto found = tree.find(key);
  return found == tree.end() ? Absent() : *found;
}

std::string_view TextAt(const Tree& tree, std::string_view key) {
  const Tree& text = At(tree, key);
  return text.is_string() ? text.get_ref<const std::string&>() : std::string_view();
}

bool FlagAt(const Tree& tree, std::string_view key) { return At(tree, key) == true; }

std::size_t OffsetOf(const Tree& body) {
  const Tree& location = At(body, "location");
  return location.is_number() ? static_cast<std::size_t>(std::max(location.get<int>(), 0)) : 0;
}

std::string_view KindOf(const Tree& node) {
  return node.is_object() && !node.empty() ? node.begin().key() : std::string_view();
}

const Tree& BodyOf(const Tree& node) {
  return node.is_object() && !node.empty() ? node.front() : Absent();
}

std::vector<std::string> WordsOf(const Tree& list) {
  std::vector<std::string> words;
  for (const Tree& word : list) words.emplace_back(TextAt(BodyOf(word), "sval"));
  return words;
}

std::string LastWordOf(const Tree& list) {
  return list.empty() ? "" : std::string(TextAt(BodyOf(list.back()), "sval"));
}

std::optional<int> IntegerOf(const Tree& node) {
  const Tree& integer = At(At(At(node, "A_Const"), "ival"), "ival");
  return integer.is_number() ? std::optional(integer.get<int>()) : std::nullopt;
}

bool IsStar(const Tree& node) {
  const Tree& path = At(BodyOf(node), KindOf(node) == "ColumnRef" ? "fields" : "indirection");
  return !path.empty() && KindOf(path.back()) == "A_Star";
}

std::string ColumnNameOf(const Tree& target) {
  if (target.contains("name")) return std::string(TextAt(target, "name"));
  const Tree* value = &At(target, "val");
  if (std::string name = ImpliedName(*value); !name.empty()) return name;
  while (KindOf(*value) == "CollateClause") value = &At(BodyOf(*value), "arg");
  if (KindOf(*value) == "TypeCast") return LastWordOf(At(At(BodyOf(*value), "typeName"), "names"));
  return KindOf(*value) == "CaseExpr" ? "case" : "?column?";
}

}  // namespace gtest_ctx::scope
