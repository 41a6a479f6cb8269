// Expressions other than calls.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/builtins.h"
#include "scope/duckdb/nested_types.h"
#include "scope/duckdb/search.h"

namespace gtest_ctx::scope::duckdb {
namespace {

[[noreturn]] void RefuseExpression(std::string_view kind) {
  throw Undecidable(fmt::format("the judge has no rule for an expression of the kind '{}'", kind));
}

std::string_view LiteralKind(const Tree& node) { return TextAt(At(node, "literal"), "kind"); }

std::string DigitsOf(const Tree& node) {
  return ReplaceAll(TextAt(At(node, "literal"), "text"), "_", "");
}

Tree BindConstant(const Tree& node) {
  const std::string_view kind = LiteralKind(node);
  if (kind == "NULL_LITERAL") return NullConstant();
  if (const std::optional<int> integer = IntegerIn(node)) return IntegerConstant(*integer);
  if (const auto text = StringIn(node)) return TextConstant(*text);
  if (kind == "BOOLEAN") {
    const bool is_true = AsciiLower(DigitsOf(node)) == "true";
    return Node("A_Const", Node("boolval", is_true ? Node("boolval", true) : Tree::object()));
  }
  // A longer number would be a DOUBLE, which several integers equal.
  constexpr std::size_t kMostDigits = 38;
  if ((kind == "INTEGER" || kind == "NUMERIC") && DigitsOf(node).size() <= kMostDigits) {
    return Node("A_Const", Node("fval", Node("fval", DigitsOf(node))));
  }
  return Unknown();
}

Tree BindColumn(const Tree& node, const BindContext& context) {
  const std::vector<std::string> words = TextsOf(At(node, "column_names"));
  if (words.empty()) RefuseExpression("COLUMN_REF");
  const Tree& at_call = At(node, "meaning_at_call");  // See macros.cc.
  if (at_call.is_null()) return Resolve(words, context);
  return OneOfMeanings(ListOf(at_call, TryResolve(words, context).value_or(at_call)));
}

std::string_view SymbolOf(std::string_view comparison) {
  static const std::map<std::string_view, std::string_view> kSymbols = {
      {"COMPARE_EQUAL", "="},       {"COMPARE_NOTEQUAL", "<>"},
      {"COMPARE_LESSTHAN", "<"},    {"COMPARE_LESSTHANOREQUALTO", "<="},
      {"COMPARE_GREATERTHAN", ">"}, {"COMPARE_GREATERTHANOREQUALTO", ">="}};
  const auto found = kSymbols.find(comparison);
  if (found == kSymbols.end()) RefuseExpression(comparison);
  return found->second;
}

// Rows are structs, in which NULL equals NULL. Nothing unless both sides are written as rows.
std::optional<Tree> RowsAreEqual(const Tree& left, const Tree& right, const BindContext& context) {
  const std::optional<Tree> first = ArgumentsOf(left, "row", context);
  const std::optional<Tree> second = first ? ArgumentsOf(right, "row", context) : std::nullopt;
  if (!second || first->size() != second->size()) return std::nullopt;
  Tree tests = ListOf(Unknown());  // So that nothing follows when it is false.
  for (std::size_t i = 0; i < first->size(); ++i) {
    tests.push_back(Operator("AEXPR_NOT_DISTINCT", "=", BindValue((*first)[i], context),
                             BindValue((*second)[i], context)));
  }
  return Connective("AND_EXPR", std::move(tests));
}

Tree BindComparison(const Tree& node, const BindContext& context) {
  const std::string_view type = TextAt(node, "type");
  const Tree& left = At(node, "left");
  const Tree& right = At(node, "right");
  const bool is_distinct = type == "COMPARE_DISTINCT_FROM";
  if (!is_distinct && type != "COMPARE_NOT_DISTINCT_FROM") {
    if (type == "COMPARE_EQUAL") {
      if (std::optional<Tree> rows = RowsAreEqual(left, right, context)) return *std::move(rows);
    }
    return Operator("AEXPR_OP", SymbolOf(type), BindValue(left, context),
                    BindValue(right, context));
  }
  // This is how IS TRUE and its kin are parsed.
  if (LiteralKind(right) == "BOOLEAN" && !FlagAt(left, "try_cast") &&
      TextAt(At(left, "type_expr"), "type_name") == "BOOLEAN") {
    return BooleanTest(BindValue(At(left, "child"), context), AsciiLower(DigitsOf(right)) == "true",
                       /*is_negated=*/is_distinct);
  }
  return Operator(is_distinct ? "AEXPR_DISTINCT" : "AEXPR_NOT_DISTINCT", "=",
                  BindValue(left, context), BindValue(right, context));
}

bool IsLiteralValue(const Tree& node) {
  if (KindOf(node) == "TypeCast") return IsLiteralValue(At(BodyOf(node), "arg"));
  return KindOf(node) == "A_Const" && !FlagAt(BodyOf(node), "isnull");
}

Tree BindIn(const Tree& children, const BindContext& context) {
  Tree cases = Tree::array();
  for (std::size_t i = 1; i < children.size(); ++i) {
    std::optional<Tree> rows = RowsAreEqual(children[0], children[i], context);
    if (!rows) break;
    cases.push_back(*std::move(rows));
  }
  if (cases.size() + 1 == children.size()) return Connective("OR_EXPR", std::move(cases));
  Tree items = BindValues(children, context);
  // DuckDB 2.0.1's index scan ignores a list that holds a NULL, so that
  // `a IN (1, NULL) AND a = 2` gives rows.
  if (items.size() > 2 && !IsLiteralValue(items.at(0)) &&
      !std::all_of(items.begin() + 1, items.end(), IsLiteralValue))
    return Unknown(std::move(items));
  Tree left = std::move(items.at(0));
  items.erase(0);
  return Operator("AEXPR_IN", "=", std::move(left), ItemList(std::move(items)));
}

// NOT IN and NOT BETWEEN take the form that a `where` rule has them in.
Tree BindNot(const Tree& child, const BindContext& context) {
  Tree test = BindValue(child, context);
  const std::string_view kind = TextAt(At(test, "A_Expr"), "kind");
  if (kind == "AEXPR_BETWEEN") {
    test.front()["kind"] = "AEXPR_NOT_BETWEEN";
    test.front()["name"] = WordList({"NOT BETWEEN"});
  } else if (kind == "AEXPR_IN" && LastWordOf(At(BodyOf(test), "name")) == "=") {
    test.front()["name"] = WordList({"<>"});
  } else {
    return Negation(std::move(test));
  }
  return test;
}

Tree BindOperator(const Tree& node, const BindContext& context) {
  const std::string_view type = TextAt(node, "type");
  const Tree& children = At(node, "children");
  if (type == "OPERATOR_NOT") return BindNot(children.at(0), context);
  if (type == "COMPARE_IN") return BindIn(children, context);
  if (type == "COMPARE_NOT_IN") return Negation(BindIn(children, context));
  if (type == "OPERATOR_UNPACK") {
    const std::optional<BoundColumns> columns = ExpandStars(children.at(0), context);
    return Unknown(columns ? ValuesOf(*columns, context) : BindValues(children, context));
  }
  Tree operands = BindValues(children, context);
  if (type == "OPERATOR_IS_NULL" || type == "OPERATOR_IS_NOT_NULL") {
    return NullTest(std::move(operands.at(0)), /*is_negated=*/type != "OPERATOR_IS_NULL");
  }
  if (type == "GROUPING_FUNCTION") return Node("GroupingFunc", Node("args", std::move(operands)));
  if (type == "ARRAY_CONSTRUCTOR") {
    return WithNestedType(FuncCall("list_value", std::move(operands)), kSomeList);
  }
  if (type == "OPERATOR_TRY") return Unknown(std::move(operands));
  const std::string nested = NestedTypeOf(operands.at(0));
  if (type == "OPERATOR_COALESCE") {
    return WithNestedType(Node("CoalesceExpr", Node("args", std::move(operands))),
                          ElementOf(nested).empty() ? "" : kSomeList);
  }
  if (type == "ARRAY_SLICE") return WithNestedType(Unknown(std::move(operands)), nested);
  if (type != "ARRAY_EXTRACT" && type != "STRUCT_EXTRACT") RefuseExpression(type);
  const std::optional<std::string> field = StringIn(children.at(1));
  if (field && ElementOf(nested).empty()) return FieldOf(std::move(operands[0]), *field);
  return WithNestedType(Unknown(std::move(operands)), ElementOf(nested));
}

Tree BindCase(const Tree& node, const BindContext& context) {
  Tree body = Node("args", Tree::array());
  for (const Tree& check : At(node, "case_checks")) {
    Tree when = BindValue(At(check, "when_expr"), context);
    body["args"].push_back(CaseWhen(std::move(when), BindValue(At(check, "then_expr"), context)));
  }
  if (LiteralKind(At(node, "else_expr")) != "NULL_LITERAL") {
    body["defresult"] = BindValue(At(node, "else_expr"), context);
  }
  return Node("CaseExpr", std::move(body));
}

Tree BindCast(const Tree& node, const BindContext& context) {
  Tree value = BindValue(At(node, "child"), context);
  const Tree& type = At(node, "type_expr");
  const std::string name(TextAt(type, "type_name"));
  const bool is_bare = At(At(type, "qualified_name"), "path").size() == 1;
  const std::string listed = NameOfType(name);
  const std::string last_part = Split(listed, '.').back();
  if (is_bare && At(type, "children").empty() &&
      context.binding.schema.types.contains({"pg_catalog", last_part})) {
    Tree cast = CastTo(listed, std::move(value));
    if (!FlagAt(node, "try_cast")) return cast;
    return ValueOrNull(Unknown(), std::move(cast));
  }
  const bool is_list = is_bare && (AsciiLower(name) == "list" || AsciiLower(name) == "array");
  return WithNestedType(Unknown(ListOf(std::move(value))), is_list ? kSomeList : "");
}

// The constants of `x = ANY ([1, 2])`, which is parsed as x = ANY (SELECT unnest([1, 2])).
std::optional<Tree> ListedConstants(const Tree& select) {
  if (select.size() != 1 || At(select, "targetList").size() != 1) return std::nullopt;
  const Tree& call = BodyOf(At(BodyOf(select["targetList"][0]), "val"));
  if (LastWordOf(At(call, "funcname")) != "unnest" || At(call, "args").size() != 1) return {};
  return ConstantsInList(call["args"][0]);
}

Tree BindSubquery(const Tree& node, const BindContext& context) {
  BoundQuery query = BindQuery(At(At(node, "subquery"), "node"), context);
  const std::string_view type = TextAt(node, "subquery_type");
  if (type == "EXISTS") return SubLink("EXISTS_SUBLINK", std::move(query.select));
  if (type == "SCALAR") {
    const std::string nested = query.columns.empty() ? "" : NestedTypeOf(query.columns[0].value);
    return WithNestedType(SubLink("EXPR_SUBLINK", std::move(query.select)), nested);
  }
  if (type != "ANY") RefuseExpression(type);
  const std::string_view op = SymbolOf(TextAt(node, "comparison_type"));
  const std::optional<Tree> fields = ArgumentsOf(At(node, "child"), "row", context);
  const bool is_row = fields && fields->size() > 1 && op == "=" &&
                      !HasKind(query.columns, BoundColumn::Kind::kOpen);
  Tree left = is_row ? Node("RowExpr", Node("args", BindValues(*fields, context)))
                     : BindValue(At(node, "child"), context);
  if (std::optional<Tree> items = op == "=" ? ListedConstants(query.select) : std::nullopt) {
    return Operator("AEXPR_IN", op, std::move(left), ItemList(*std::move(items)));
  }
  Tree link = SubLink("ANY_SUBLINK", std::move(query.select));
  link.front()["testexpr"] = std::move(left);
  if (op != "=") link.front()["operName"] = WordList({std::string(op)});
  return link;
}

// An arrow is JSON's operator: DuckDB 2 no longer takes it for a lambda.
Tree BindLambda(const Tree& node, const BindContext& context) {
  if (TextAt(node, "syntax_type") != "LAMBDA_KEYWORD") {
    return Unknown(
        ListOf(BindValue(At(node, "lhs"), context), BindValue(At(node, "expr"), context)));
  }
  const Layer layer{.outer = context.layer, .lambda_parameters = ParametersOfLambda(node)};
  BindContext inside = context;
  inside.layer = &layer;
  return Unknown(ListOf(BindValue(At(node, "expr"), inside)));
}

}  // namespace

Tree BindValue(const Tree& node, const BindContext& context) {
  const Effort::Level level(context.binding.effort);
  const std::string_view kind = TextAt(node, "class");
  const auto part = [&](const char* key) { return BindValue(At(node, key), context); };
  if (kind == "COLUMN_REF") return BindColumn(node, context);
  if (kind == "CONSTANT") return BindConstant(node);
  if (kind == "COMPARISON") return BindComparison(node, context);
  if (kind == "FUNCTION" || kind == "WINDOW") return BindCall(node, context);
  if (kind == "OPERATOR") return BindOperator(node, context);
  if (kind == "CASE") return BindCase(node, context);
  if (kind == "CAST") return BindCast(node, context);
  if (kind == "SUBQUERY") return BindSubquery(node, context);
  if (kind == "LAMBDA") return BindLambda(node, context);
  if (kind == "COLLATE") return Node("CollateClause", Node("arg", part("child")));
  if (kind == "ALREADY_BOUND") return At(node, "value");
  if (const std::string_view type = TextAt(node, "type");
      type == "CONJUNCTION_AND" || type == "CONJUNCTION_OR") {
    return Connective(type == "CONJUNCTION_AND" ? "AND_EXPR" : "OR_EXPR",
                      BindValues(At(node, "children"), context));
  }
  if (kind == "BETWEEN") {
    return Operator("AEXPR_BETWEEN", "BETWEEN", part("input"),
                    ItemList(ListOf(part("lower"), part("upper"))));
  }
  if (kind == "PARAMETER") {
    throw Undecidable(fmt::format("the value of ${} is not known", TextAt(node, "identifier")));
  }
  if (kind == "STAR" && !FlagAt(node, "columns")) {  // As in count(t.*).
    return Unknown(ValuesOf(ExpandStars(node, context).value(), context));
  }
  if (kind != "POSITIONAL_REFERENCE" || context.OwnLayer() == nullptr) RefuseExpression(kind);
  const Sources& sources = *context.OwnLayer()->sources;
  if (sources.named.size() != 1) throw Undecidable("the judge has no rule for # over a join");
  return ValueOf(BoundColumnAt(sources.columns, At(node, "index").get<int>()), context);
}

Tree BindValues(const Tree& nodes, const BindContext& context) {
  Tree values = Tree::array();
  for (const Tree& node : nodes) values.push_back(BindValue(node, context));
  return values;
}

Tree AlreadyBound(Tree value) {
  Tree node = Node("class", "ALREADY_BOUND");
  node["value"] = std::move(value);
  return node;
}

std::optional<int> IntegerIn(const Tree& node) {
  if (LiteralKind(node) != "INTEGER") return std::nullopt;
  const std::string digits = DigitsOf(node);
  int value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  const bool is_whole = error == std::errc() && end == digits.data() + digits.size();
  return is_whole ? std::optional(value) : std::nullopt;
}

std::optional<std::string> StringIn(const Tree& node) {
  if (LiteralKind(node) != "STRING") return std::nullopt;
  return std::string(TextAt(At(node, "literal"), "text"));
}

std::optional<Tree> ConstantsInList(const Tree& value) {
  const Tree& call = At(value, "FuncCall");
  const Tree& items = At(call, "args");
  const auto are_all = [&](const char* kind) {
    return std::ranges::all_of(items,
                               [&](const Tree& it) { return At(it, "A_Const").contains(kind); });
  };
  const bool is_list = LastWordOf(At(call, "funcname")) == "list_value" && !items.empty();
  return is_list && (are_all("ival") || are_all("sval")) ? std::optional<Tree>(items)
                                                         : std::nullopt;
}

std::vector<std::string> ParametersOfLambda(const Tree& lambda) {
  std::vector<std::string> names;
  for (const Tree* name : FindNodes(At(lambda, "lhs"), OfClass("COLUMN_REF"))) {
    names.push_back(AsciiLower(At(*name, "column_names").at(0).get<std::string>()));
  }
  return names;
}

}  // namespace gtest_ctx::scope::duckdb
