// Expressions. SQLite's shorthands become the nodes that they stand for.
#include <fmt/format.h>

#include <charconv>
#include <string>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "scope/sqlite/builtins.h"
#include "scope/sqlite/grammar.h"
#include "scope/sqlite/nodes.h"
#include "sql/sqlite_tokens.h"

namespace gtest_ctx::scope::sqlite {
namespace {

Tree ParameterNode(std::string_view text) {
  const char* const end = text.data() + text.size();
  unsigned number = 0;
  const auto read = std::from_chars(text.data() + 1, end, number);
  if (!text.starts_with('$') || read.ec != std::errc() || read.ptr != end) {
    throw Undecidable(fmt::format("the value of {} is not known", Excerpt(text)));
  }
  return Node("ParamRef", Node("number", number));
}

Tree InSubqueryNode(Tree value, Tree select) {
  Tree link = SubLink("ANY_SUBLINK", std::move(select));
  link.front()["testexpr"] = std::move(value);
  return link;
}

// The node of a call that only chooses among its arguments, or else null.
Tree ChoiceNode(const std::string& function, Tree& arguments) {
  if ((function == "coalesce" || function == "ifnull") && arguments.size() > 1) {
    return Node("CoalesceExpr", Node("args", std::move(arguments)));
  }
  if (function == "nullif" && arguments.size() == 2) {
    return Operator("AEXPR_NULLIF", "=", std::move(arguments[0]), std::move(arguments[1]));
  }
  if (function != "iif" || arguments.size() < 2) return {};
  Tree body;
  for (std::size_t i = 0; i + 1 < arguments.size(); i += 2) {
    body["args"].push_back(CaseWhen(std::move(arguments[i]), std::move(arguments[i + 1])));
  }
  if (arguments.size() % 2 == 1) body["defresult"] = std::move(arguments.back());
  return Node("CaseExpr", std::move(body));
}

}  // namespace

Tree Grammar::Expression(Rank above) {
  const Effort::Level level(effort_);
  Tree value = Operand();
  for (Rank rank = RankOfNext(); rank > above; rank = RankOfNext()) {
    value = Operation(std::move(value), rank);
  }
  return value;
}

Tree Grammar::Expressions() {
  Tree list;
  do {
    list.push_back(Expression());
  } while (in_.Take(","));
  return list;
}

Grammar::Rank Grammar::RankOfNext() const {
  if (in_.Sees({"", ",", ")"})) return Rank::kNone;
  if (in_.Sees({"or"})) return Rank::kOr;
  if (in_.Sees({"and"})) return Rank::kAnd;
  if (in_.Sees({"=", "==", "<>", "!=", "is", "isnull", "notnull", "not", "in", "between", "like",
                "glob", "regexp", "match"})) {
    return Rank::kEquality;
  }
  if (in_.Sees({"<", "<=", ">", ">="})) return Rank::kOrder;
  if (in_.Sees({"&", "|", "<<", ">>"})) return Rank::kBits;
  if (in_.Sees({"+", "-"})) return Rank::kSum;
  if (in_.Sees({"*", "/", "%"})) return Rank::kProduct;
  if (in_.Sees({"||", "->", "->>"})) return Rank::kConcatenation;
  return in_.Sees({"collate"}) ? Rank::kCollate : Rank::kNone;
}

Tree Grammar::Operation(Tree left, Rank rank) {
  if (in_.Take("or")) return ConnectiveNode("OR_EXPR", std::move(left), Expression(rank));
  if (in_.Take("and")) return ConnectiveNode("AND_EXPR", std::move(left), Expression(rank));
  if (in_.Take("is")) return Is(std::move(left));
  if (in_.Take("isnull")) return NullTest(std::move(left), /*is_negated=*/false);
  if (in_.Take("notnull")) return NullTest(std::move(left), /*is_negated=*/true);
  if (in_.Take("collate")) {
    Tree body = Node("arg", std::move(left));
    body["collname"] = ListOf(WordNode(AsciiLower(in_.TakeName())));
    return Node("CollateClause", std::move(body));
  }

  const bool is_negated = in_.Take("not");
  if (is_negated && in_.Take("null")) return NullTest(std::move(left), is_negated);
  if (in_.Sees({"like", "glob", "regexp", "match"})) return Pattern(std::move(left), is_negated);
  if (in_.Take("in")) return is_negated ? Negation(In(std::move(left))) : In(std::move(left));
  if (in_.Take("between")) {
    Tree low = Expression(Rank::kAnd);
    in_.Expect("and");
    Tree bounds = ItemList(ListOf(std::move(low), Expression(rank)));
    return Operator(is_negated ? "AEXPR_NOT_BETWEEN" : "AEXPR_BETWEEN", "BETWEEN", std::move(left),
                    std::move(bounds));
  }
  if (is_negated) in_.Fail();
  const std::string_view op = in_.Next().text;
  return Operator("AEXPR_OP",
                  op == "=="   ? "="
                  : op == "!=" ? "<>"
                               : op,
                  std::move(left), Expression(rank));
}

Tree Grammar::Is(Tree left) {
  bool is_negated = in_.Take("not");
  if (in_.Take("distinct")) {
    in_.Expect("from");
    is_negated = !is_negated;
  }
  Tree right = Expression(Rank::kEquality);
  if (FlagAt(BodyOf(right), "isnull")) return NullTest(std::move(left), is_negated);
  const Tree& truth = At(BodyOf(WithoutCollation(right)), "boolval");
  if (truth.is_null()) {
    return Operator(is_negated ? "AEXPR_DISTINCT" : "AEXPR_NOT_DISTINCT", "=", std::move(left),
                    std::move(right));
  }
  return BooleanTest(std::move(left), FlagAt(truth, "boolval"), is_negated);
}

Tree Grammar::In(Tree left) {
  if (!in_.Take("(")) {
    Tree all = Node("ColumnRef", Node("fields", ListOf(Star())));
    Tree select = Node("targetList", ListOf(Node("ResTarget", Node("val", std::move(all)))));
    select["fromClause"] = ListOf(TableOrFunction());
    return InSubqueryNode(std::move(left), std::move(select));
  }
  const bool is_query = SeesQuery();
  Tree inside = is_query ? Query() : in_.Sees({")"}) ? Tree::array() : Expressions();
  in_.Expect(")");
  if (is_query) return InSubqueryNode(std::move(left), std::move(inside));
  if (quirks_.unwraps_listed_subquery && inside.size() == 1 &&
      TextAt(BodyOf(inside.front()), "subLinkType") == "EXPR_SUBLINK") {
    return InSubqueryNode(std::move(left), std::move(inside.front().front()["subselect"].front()));
  }
  return Operator("AEXPR_IN", "=", std::move(left), ItemList(std::move(inside)));
}

// Each of these operators calls the function of its name.
Tree Grammar::Pattern(Tree left, bool is_negated) {
  const std::size_t start = in_.offset();
  const std::string function = AsciiLower(in_.Next().text);
  Tree pattern = Expression(Rank::kEquality);
  Tree test;
  // With a blob for a pattern, the result is not NULL even when the value is.
  if (BodyOf(pattern).contains("sval") && !in_.Sees({"escape"}) &&
      (function == "like" || function == "glob")) {
    if (function == "glob" && quirks_.patterns_match_blobs)
      left = CastNode(std::move(left), "text");
    test = Operator("AEXPR_LIKE", function == "like" ? "~~" : "~~~", std::move(left),
                    std::move(pattern));
  } else {
    Tree arguments = ListOf(std::move(pattern), std::move(left));
    if (in_.Take("escape")) arguments.push_back(Expression(Rank::kEquality));
    test = CallNode(function, std::move(arguments), start);
  }
  return is_negated ? Negation(std::move(test)) : std::move(test);
}

Tree Grammar::Operand() {
  using Kind = sql::Token::Kind;
  const sql::Token& token = in_.Peek();
  if (token.kind == Kind::kNumber) return NumberNode(in_.Next().text, /*is_negative=*/false);
  if (token.kind == Kind::kParameter) return ParameterNode(in_.Next().text);
  if (token.kind == Kind::kString && !in_.Sees({"."}, 1)) {
    in_.Next();
    if (token.text.starts_with('\'')) return TextConstant(sql::Unquoted(token));
    return Node("A_Const", Node("bsval", Node("bsval", AsciiLower(token.text))));
  }
  if (in_.Take("null")) return NullConstant();
  if (in_.Take("not")) return Negation(Expression(Rank::kNot));
  if (in_.Sees({"-", "+", "~"})) return Signed();
  if (in_.Take("(")) return Bracketed();
  if (in_.Take("case")) return Case();
  if (in_.Take("cast")) return Cast();
  if (in_.Take("exists")) {
    in_.Expect("(");
    Tree link = SubLink("EXISTS_SUBLINK", Query());
    in_.Expect(")");
    return link;
  }
  if (in_.Sees({"current_date", "current_time", "current_timestamp"})) {
    const char* const op = in_.Sees({"current_date"})   ? "SVFOP_CURRENT_DATE"
                           : in_.Sees({"current_time"}) ? "SVFOP_CURRENT_TIME"
                                                        : "SVFOP_CURRENT_TIMESTAMP";
    in_.Next();
    return Node("SQLValueFunction", Node("op", op));
  }
  return in_.Sees({"("}, 1) ? Call() : Column();
}

Tree Grammar::Signed() {
  const std::string_view sign = in_.Next().text;
  if (sign == "-" && in_.Peek().kind == sql::Token::Kind::kNumber) {
    return NumberNode(in_.Next().text, /*is_negative=*/true);
  }
  return Operator("AEXPR_OP", sign, Tree(), Expression(Rank::kPrefix));
}

Tree Grammar::Bracketed() {
  Tree list = SeesQuery() ? ListOf(SubLink("EXPR_SUBLINK", Query())) : Expressions();
  in_.Expect(")");
  if (list.size() == 1) return std::move(list.front());
  return Node("RowExpr", Node("args", std::move(list)));
}

Tree Grammar::Column() {
  if (in_.Sees({"true", "false"}) && !in_.Sees({"."}, 1)) {
    has_truth_word_ = true;
    const bool truth = AsciiLower(in_.Next().text) == "true";
    return Node("A_Const", Node("boolval", Node("boolval", truth)));
  }
  const bool may_be_string = in_.Peek().text.starts_with('"') && !in_.Sees({"."}, 1);
  Tree column = Node("location", in_.offset());
  do {
    const std::string name = in_.TakeName();
    if (name.empty() && !may_be_string) throw Undecidable("it uses an empty name");
    if (may_be_string) column["or_string"] = name;
    column["fields"].push_back(WordNode(name));
  } while (in_.Take("."));
  return Node("ColumnRef", std::move(column));
}

Tree Grammar::Call() {
  const std::size_t start = in_.offset();
  const std::string name = AsciiLower(in_.TakeName());
  in_.Expect("(");
  Tree extras = Tree::object();
  if (!in_.Take("all") && in_.Take("distinct")) extras["agg_distinct"] = true;
  Tree arguments = in_.Take("*") || in_.Sees({")"}) ? Tree::array() : Expressions();
  if (in_.Sees({"order"})) extras["agg_order"] = SortKeys();
  in_.Expect(")");
  if (in_.Sees({"("}, 1) && in_.Take("filter")) {
    in_.Next();
    in_.Expect("where");
    extras["agg_filter"] = Expression();
    in_.Expect(")");
  }
  if ((in_.Sees({"("}, 1) || in_.SeesName(1)) && in_.Take("over")) {
    extras["over"] = in_.Sees({"("}) ? Window() : Node("name", in_.TakeName());
  }
  if (Tree choice = extras.empty() ? ChoiceNode(name, arguments) : Tree(); !choice.is_null()) {
    return choice;
  }
  Tree call = CallNode(name, std::move(arguments), start);
  for (auto extra = extras.begin(); extra != extras.end(); ++extra) {
    call.front()[extra.key()] = std::move(*extra);
  }
  return call;
}

Tree Grammar::Case() {
  Tree body;
  if (!in_.Sees({"when"})) body["arg"] = Expression();
  do {
    in_.Expect("when");
    Tree when = Expression();
    in_.Expect("then");
    body["args"].push_back(CaseWhen(std::move(when), Expression()));
  } while (in_.Sees({"when"}));
  if (in_.Take("else")) body["defresult"] = Expression();
  in_.Expect("end");
  return Node("CaseExpr", std::move(body));
}

// Any words make a type, and only their affinity counts.
Tree Grammar::Cast() {
  in_.Expect("(");
  Tree value = Expression();
  in_.Expect("as");
  const std::size_t start = in_.offset();
  do {
    if (in_.Word().empty()) in_.Fail();  // SQLite reads only a part of a type that has quotes.
    in_.TakeName();
  } while (in_.SeesName());
  if (in_.Take("(")) {
    while (in_.Peek().kind == sql::Token::Kind::kNumber || in_.Sees({"+", "-", ","})) in_.Next();
    in_.Expect(")");
  }
  const std::string_view type = in_.TextSince(start);
  if (type.find_first_of("/-") != std::string_view::npos) in_.Fail();  // It may read a comment.
  in_.Expect(")");
  return CastNode(std::move(value), AffinityOf(type));
}

}  // namespace gtest_ctx::scope::sqlite
