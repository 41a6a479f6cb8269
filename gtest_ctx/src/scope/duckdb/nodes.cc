#include "scope/duckdb/nodes.h"

#include <cstdint>
#include <limits>

#include "base/text.h"

namespace gtest_ctx::scope::duckdb {
namespace {

template <typename AnyTree>
std::vector<AnyTree*> Search(AnyTree& root, const std::function<bool(const Tree&)>& test,
                             std::string_view skip) {
  std::vector<AnyTree*> found;
  for (std::vector<AnyTree*> pending = {&root}; !pending.empty();) {
    AnyTree& node = *pending.back();
    pending.pop_back();
    if (node.is_object() && test(node)) {
      found.push_back(&node);
    } else if (node.is_structured()) {
      for (auto child = node.begin(); child != node.end(); ++child) {
        if (child->is_structured() && (node.is_array() || child.key() != skip)) {
          pending.push_back(&*child);
        }
      }
    }
  }
  return found;
}

}  // namespace

Tree Node(const char* kind, Tree body) {
  Tree node;
  node[kind] = std::move(body);
  return node;
}

Tree WordList(const std::vector<std::string>& words) {
  Tree list = Tree::array();
  for (const std::string& word : words) list.push_back(Node("String", Node("sval", word)));
  return list;
}

Tree ColumnRef(const std::string& name) {
  return Node("ColumnRef", Node("fields", WordList({name})));
}

Tree NullConstant() { return Node("A_Const", Node("isnull", true)); }

Tree IntegerConstant(int value) { return Node("A_Const", Node("ival", Node("ival", value))); }

Tree FuncCall(std::string_view name, Tree arguments) {
  Tree call = Node("funcname", WordList({std::string(name)}));
  call["funcformat"] = "COERCE_EXPLICIT_CALL";
  if (!arguments.empty()) call["args"] = std::move(arguments);
  return Node("FuncCall", std::move(call));
}

Tree Unknown(Tree operands) { return FuncCall(kUnknownFunction, std::move(operands)); }

Tree Operator(const char* kind, std::string_view op, Tree left, Tree right) {
  Tree body = Node("kind", kind);
  body["name"] = WordList({std::string(op)});
  if (!left.is_null()) body["lexpr"] = std::move(left);
  body["rexpr"] = std::move(right);
  return Node("A_Expr", std::move(body));
}

Tree Connective(const char* op, Tree operands) {
  Tree body = Node("boolop", op);
  body["args"] = std::move(operands);
  return Node("BoolExpr", std::move(body));
}

Tree Negation(Tree test) { return Connective("NOT_EXPR", ListOf(std::move(test))); }

Tree CastTo(std::string_view type, Tree value) {
  Tree name = Node("names", WordList(Split(type, '.')));
  name["typemod"] = -1;
  Tree body = Node("arg", std::move(value));
  body["typeName"] = std::move(name);
  return Node("TypeCast", std::move(body));
}

Tree SubLink(const char* type, Tree select) {
  Tree body = Node("subLinkType", type);
  body["subselect"] = Node("SelectStmt", std::move(select));
  return Node("SubLink", std::move(body));
}

Tree Target(Tree value, const std::string& name) {
  Tree body = Node("val", std::move(value));
  if (!name.empty()) body["name"] = name;
  return Node("ResTarget", std::move(body));
}

Tree SelectAll(Tree item) {
  Tree star = Node("ColumnRef", Node("fields", ListOf(Node("A_Star", Tree::object()))));
  Tree select = Node("targetList", ListOf(Target(std::move(star))));
  select["fromClause"] = ListOf(std::move(item));
  return select;
}

Tree Subselect(Tree select) {
  Tree body = Node("subquery", Node("SelectStmt", std::move(select)));
  body["lateral"] = true;
  return Node("RangeSubselect", std::move(body));
}

Tree JoinOf(const char* type, Tree left, Tree right, Tree on) {
  Tree body = Node("jointype", type);
  body["larg"] = std::move(left);
  body["rarg"] = std::move(right);
  if (!on.is_null()) body["quals"] = std::move(on);
  return Node("JoinExpr", std::move(body));
}

int LocationOf(const Tree& node) {
  const Tree& location = At(node, "query_location");
  const bool is_known = location.is_number_unsigned() &&
                        location.get<std::uint64_t>() < std::numeric_limits<int>::max();
  return is_known ? location.get<int>() : -1;
}

void MoveLocations(Tree& root, const std::function<std::size_t(std::size_t)>& move) {
  for (std::vector<Tree*> pending = {&root}; !pending.empty();) {
    Tree& node = *pending.back();
    pending.pop_back();
    if (const int location = LocationOf(node); location >= 0) {
      node["query_location"] = move(static_cast<std::size_t>(location));
    }
    for (Tree& child : node) {
      if (child.is_structured()) pending.push_back(&child);
    }
  }
}

std::vector<std::string> TextsOf(const Tree& list) {
  std::vector<std::string> texts;
  for (const Tree& text : list) texts.push_back(text.get<std::string>());
  return texts;
}

std::vector<const Tree*> FindNodes(const Tree& root, const std::function<bool(const Tree&)>& test,
                                   std::string_view skip) {
  return Search(root, test, skip);
}

std::vector<Tree*> FindNodes(Tree& root, const std::function<bool(const Tree&)>& test,
                             std::string_view skip) {
  return Search(root, test, skip);
}

std::function<bool(const Tree&)> OfClass(std::string_view name) {
  return [name](const Tree& node) { return TextAt(node, "class") == name; };
}

}  // namespace gtest_ctx::scope::duckdb
