#include "scope/sqlite/nodes.h"

#include <charconv>
#include <cstdint>
#include <limits>
#include <string>
#include <system_error>
#include <utility>

namespace gtest_ctx::scope::sqlite {

Tree Keyed(const char* key, Tree value) {
  Tree object;
  object[key] = std::move(value);
  return object;
}

Tree ListOf(Tree only) {
  Tree list;
  list.push_back(std::move(only));
  return list;
}

Tree ListOf(Tree first, Tree second) {
  Tree list = ListOf(std::move(first));
  list.push_back(std::move(second));
  return list;
}

Tree WordNode(std::string_view word) { return Keyed("String", Keyed("sval", word)); }

Tree StarNode() { return Keyed("A_Star", Tree::object()); }

Tree TextNode(std::string_view text) {
  return Keyed("A_Const", Keyed("sval", Keyed("sval", text)));
}

Tree NumberNode(std::string_view digits, bool is_negative) {
  const bool is_hex = digits.size() > 2 && (digits[1] == 'x' || digits[1] == 'X');
  const char* const end = digits.data() + digits.size();
  std::int64_t value = 0;
  const auto read = std::from_chars(digits.data() + (is_hex ? 2 : 0), end, value, is_hex ? 16 : 10);
  const bool is_integer = read.ec == std::errc() && read.ptr == end;
  if (is_integer && value <= std::numeric_limits<int>::max()) {
    return Keyed("A_Const", Keyed("ival", Keyed("ival", is_negative ? -value : value)));
  }
  // A longer one may be rounded to another number, so it is left unknown, but for its spelling.
  constexpr std::size_t kExactDigits = 15;
  const bool is_exact = is_integer || digits.size() <= kExactDigits;
  const std::string text =
      (is_negative ? "-" : "") + (is_integer ? std::to_string(value) : std::string(digits));
  return Keyed("A_Const", is_exact ? Keyed("fval", Keyed("fval", text))
                                   : Keyed("bsval", Keyed("bsval", text)));
}

Tree NullNode() { return Keyed("A_Const", Keyed("isnull", true)); }

Tree OperatorNode(const char* kind, std::string_view name, Tree left, Tree right) {
  Tree body = Keyed("kind", kind);
  body["name"] = ListOf(WordNode(name));
  if (!left.is_null()) body["lexpr"] = std::move(left);
  body["rexpr"] = std::move(right);
  return Keyed("A_Expr", std::move(body));
}

Tree NotNode(Tree operand) {
  Tree body = Keyed("boolop", "NOT_EXPR");
  body["args"] = ListOf(std::move(operand));
  return Keyed("BoolExpr", std::move(body));
}

Tree ConnectiveNode(const char* op, Tree left, Tree right) {
  if (left.is_null()) return right;
  if (TextAt(BodyOf(left), "boolop") == op) {
    left.front()["args"].push_back(std::move(right));
    return left;
  }
  Tree body = Keyed("boolop", op);
  body["args"] = ListOf(std::move(left), std::move(right));
  return Keyed("BoolExpr", std::move(body));
}

Tree NullTestNode(Tree operand, bool is_negated) {
  Tree body = Keyed("arg", std::move(operand));
  body["nulltesttype"] = is_negated ? "IS_NOT_NULL" : "IS_NULL";
  return Keyed("NullTest", std::move(body));
}

Tree CastNode(Tree operand, std::string_view type) {
  Tree body = Keyed("arg", std::move(operand));
  body["typeName"] = Keyed("names", ListOf(WordNode(type)));
  return Keyed("TypeCast", std::move(body));
}

Tree CallNode(std::string_view name, Tree arguments, std::size_t offset) {
  Tree body = Keyed("funcname", ListOf(WordNode(name)));
  if (!arguments.empty()) body["args"] = std::move(arguments);
  body["location"] = offset;
  return Keyed("FuncCall", std::move(body));
}

Tree SubqueryNode(const char* type, Tree select) {
  Tree body = Keyed("subLinkType", type);
  body["subselect"] = Keyed("SelectStmt", std::move(select));
  return Keyed("SubLink", std::move(body));
}

}  // namespace gtest_ctx::scope::sqlite
