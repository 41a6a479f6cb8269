#include "scope/nodes.h"

namespace gtest_ctx::scope {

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

Tree ItemList(Tree items) { return Node("List", Node("items", std::move(items))); }

Tree Star() { return Node("A_Star", Tree::object()); }

Tree NullConstant() { return Node("A_Const", Node("isnull", true)); }

Tree TextConstant(std::string_view text) {
  return Node("A_Const", Node("sval", Node("sval", text)));
}

Tree FuncCall(std::string_view name, Tree arguments) {
  Tree call = Node("funcname", WordList({std::string(name)}));
  if (!arguments.empty()) call["args"] = std::move(arguments);
  return Node("FuncCall", std::move(call));
}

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

Tree NullTest(Tree operand, bool is_negated) {
  Tree body = Node("arg", std::move(operand));
  body["nulltesttype"] = is_negated ? "IS_NOT_NULL" : "IS_NULL";
  return Node("NullTest", std::move(body));
}

Tree BooleanTest(Tree operand, bool truth, bool is_negated) {
  Tree body = Node("arg", std::move(operand));
  body["booltesttype"] = std::string(is_negated ? "IS_NOT_" : "IS_") + (truth ? "TRUE" : "FALSE");
  return Node("BooleanTest", std::move(body));
}

Tree CaseWhen(Tree when, Tree result) {
  Tree body = Node("expr", std::move(when));
  body["result"] = std::move(result);
  return Node("CaseWhen", std::move(body));
}

Tree SubLink(const char* type, Tree select) {
  Tree body = Node("subLinkType", type);
  body["subselect"] = Node("SelectStmt", std::move(select));
  return Node("SubLink", std::move(body));
}

}  // namespace gtest_ctx::scope
