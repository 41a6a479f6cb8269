#include "scope/duckdb/nodes.h"

#include "base/text.h"

namespace gtest_ctx::scope::duckdb {

Tree ColumnRef(const std::string& name) {
  return Node("ColumnRef", Node("fields", WordList({name})));
}

Tree IntegerConstant(int value) { return Node("A_Const", Node("ival", Node("ival", value))); }

Tree Unknown(Tree operands) { return FuncCall(kUnknownFunction, std::move(operands)); }

Tree CastTo(std::string_view type, Tree value) {
  Tree name = Node("names", WordList(Split(type, '.')));
  name["typemod"] = -1;
  Tree body = Node("arg", std::move(value));
  body["typeName"] = std::move(name);
  return Node("TypeCast", std::move(body));
}

Tree ValueOrNull(Tree decider, Tree value) {
  return Node("CaseExpr", Node("args", ListOf(CaseWhen(std::move(decider), std::move(value)))));
}

Tree Target(Tree value, const std::string& name) {
  Tree body = Node("val", std::move(value));
  if (!name.empty()) body["name"] = name;
  return Node("ResTarget", std::move(body));
}

Tree SelectAll(Tree item) {
  Tree star = Node("ColumnRef", Node("fields", ListOf(Star())));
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

}  // namespace gtest_ctx::scope::duckdb
