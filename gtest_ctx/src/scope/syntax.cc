#include "scope/syntax.h"

#include <algorithm>

#include "base/text.h"

namespace gtest_ctx::scope {
namespace {

const Tree& Absent() {
  static const Tree kAbsent;
  return kAbsent;
}

// The first entry of the subquery's select list. Absent for VALUES.
const Tree& FirstTarget(const Tree& link) {
  const Tree* select = &BodyOf(At(link, "subselect"));
  while (select->contains("larg")) select = &At(*select, "larg");
  const Tree& targets = At(*select, "targetList");
  return targets.empty() ? Absent() : BodyOf(targets.front());
}

// Empty when the expression has no name, or takes that of a part.
std::string OwnName(std::string_view kind, const Tree& body) {
  if (kind == "ColumnRef") return LastWordOf(At(body, "fields"));
  if (kind == "FuncCall") return LastWordOf(At(body, "funcname"));
  if (kind == "CoalesceExpr") return "coalesce";
  if (kind == "A_ArrayExpr" || TextAt(body, "subLinkType") == "ARRAY_SUBLINK") return "array";
  if (TextAt(body, "subLinkType") == "EXISTS_SUBLINK") return "exists";
  if (kind == "RowExpr") return "row";
  if (kind == "GroupingFunc") return "grouping";
  if (kind == "MinMaxExpr") return TextAt(body, "op") == "IS_LEAST" ? "least" : "greatest";
  if (kind == "A_Expr") return TextAt(body, "kind") == "AEXPR_NULLIF" ? "nullif" : "";
  if (kind == "SQLValueFunction") {
    return AsciiLower(ReplaceAll(ReplaceAll(TextAt(body, "op"), "SVFOP_", ""), "_N", ""));
  }
  std::vector<std::string> fields = WordsOf(At(body, "indirection"));
  std::erase(fields, "");
  return fields.empty() ? "" : fields.back();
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

std::vector<const Tree*> ObjectsIn(const Tree& tree) {
  std::vector<const Tree*> objects;
  for (std::vector<const Tree*> pending = {&tree}; !pending.empty();) {
    const Tree& node = *pending.back();
    pending.pop_back();
    if (node.is_object()) objects.push_back(&node);
    if (!node.is_structured()) continue;
    for (const Tree& child : node) pending.push_back(&child);
  }
  return objects;
}

std::vector<std::string> WordsOf(const Tree& list) {
  std::vector<std::string> words;
  for (const Tree& word : list) words.emplace_back(TextAt(BodyOf(word), "sval"));
  return words;
}

std::string LastWordOf(const Tree& list) {
  return list.empty() ? "" : std::string(TextAt(BodyOf(list.back()), "sval"));
}

const Tree& WithoutCollation(const Tree& node) {
  const Tree* bare = &node;
  while (KindOf(*bare) == "CollateClause") bare = &At(BodyOf(*bare), "arg");
  return *bare;
}

std::optional<int> IntegerOf(const Tree& node) {
  const Tree& integer = At(At(At(node, "A_Const"), "ival"), "ival");
  return integer.is_number() ? std::optional(integer.get<int>()) : std::nullopt;
}

bool IsStar(const Tree& node) {
  const Tree& path = At(BodyOf(node), KindOf(node) == "ColumnRef" ? "fields" : "indirection");
  return !path.empty() && KindOf(path.back()) == "A_Star";
}

bool IsNamedArgument(const Tree& node) { return KindOf(node) == "NamedArgExpr"; }

bool IsEmptyArray(const Tree& node) {
  const Tree& bare = node.contains("TypeCast") ? At(BodyOf(node), "arg") : node;
  return TextAt(At(At(bare, "A_Const"), "sval"), "sval") == "{}" ||
         (KindOf(bare) == "A_ArrayExpr" && At(BodyOf(bare), "elements").empty());
}

std::string ColumnNameOf(const Tree& target) {
  if (target.contains("name")) return std::string(TextAt(target, "name"));
  std::string fallback;  // From the outermost cast or CASE, if nothing inside it has a name.
  for (const Tree* node = &At(target, "val");;) {
    const std::string_view kind = KindOf(*node);
    const Tree& body = BodyOf(*node);
    if (std::string name = OwnName(kind, body); !name.empty()) return name;
    if (TextAt(body, "subLinkType") == "EXPR_SUBLINK") {
      const Tree& inner = FirstTarget(body);
      if (inner.is_null()) return "column1";
      if (inner.contains("name")) return std::string(TextAt(inner, "name"));
      fallback.clear();
      node = &At(inner, "val");
    } else if (kind == "CaseExpr") {
      if (fallback.empty()) fallback = "case";
      node = &At(body, "defresult");
    } else if (kind == "TypeCast" || kind == "CollateClause" || kind == "A_Indirection") {
      if (fallback.empty()) fallback = LastWordOf(At(At(body, "typeName"), "names"));
      node = &At(body, "arg");
    } else {
      return fallback.empty() ? kUnnamed : fallback;
    }
  }
}

}  // namespace gtest_ctx::scope
