#include "scope/sqlite/nodes.h"

#include <charconv>
#include <cstdint>
#include <limits>
#include <string>
#include <system_error>
#include <utility>

namespace gtest_ctx::scope::sqlite {

Tree WordNode(std::string_view word) { return Node("String", Node("sval", word)); }

Tree NumberNode(std::string_view digits, bool is_negative) {
  const bool is_hex = digits.size() > 2 && (digits[1] == 'x' || digits[1] == 'X');
  const char* const end = digits.data() + digits.size();
  std::int64_t value = 0;
  const auto read = std::from_chars(digits.data() + (is_hex ? 2 : 0), end, value, is_hex ? 16 : 10);
  const bool is_integer = read.ec == std::errc() && read.ptr == end;
  if (is_integer && value <= std::numeric_limits<int>::max()) {
    return Node("A_Const", Node("ival", Node("ival", is_negative ? -value : value)));
  }
  // A longer one may be rounded to another number, so it is left unknown, but for its spelling.
  constexpr std::size_t kExactDigits = 15;
  const bool is_exact = is_integer || digits.size() <= kExactDigits;
  const std::string text =
      (is_negative ? "-" : "") + (is_integer ? std::to_string(value) : std::string(digits));
  return Node("A_Const",
              is_exact ? Node("fval", Node("fval", text)) : Node("bsval", Node("bsval", text)));
}

Tree ConnectiveNode(const char* op, Tree left, Tree right) {
  if (left.is_null()) return right;
  if (TextAt(BodyOf(left), "boolop") == op) {
    left.front()["args"].push_back(std::move(right));
    return left;
  }
  return Connective(op, ListOf(std::move(left), std::move(right)));
}

Tree CastNode(Tree operand, std::string_view type) {
  Tree body = Node("arg", std::move(operand));
  body["typeName"] = Node("names", ListOf(WordNode(type)));
  return Node("TypeCast", std::move(body));
}

Tree CallNode(std::string_view name, Tree arguments, std::size_t offset) {
  Tree call = FuncCall(name, std::move(arguments));
  call.front()["location"] = offset;
  return call;
}

}  // namespace gtest_ctx::scope::sqlite
