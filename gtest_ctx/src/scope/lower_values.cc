// Expressions. Most are unknown values. Those that can carry an identity get a definition.
#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <utility>

#include "scope/constants.h"
#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

Term LowerConstant(const Tree& body) {
  if (body.contains("sval")) {
    return Term::Constant(std::string(TextAt(At(body, "sval"), "sval")), Type::kLiteral);
  }
  if (body.contains("ival"))
    return Term::Constant(At(At(body, "ival"), "ival").dump(), Type::kInteger);
  if (body.contains("fval")) {  // Also any integer that needs more than 32 bits.
    const std::string text(TextAt(At(body, "fval"), "fval"));
    const std::optional<std::string> integer = Canonical(text, Type::kInteger);
    return integer && integer->size() < 19 ? Term::Constant(*integer, Type::kInteger)
                                           : Term::Constant(text, Type::kNumeric);
  }
  if (body.contains("boolval")) {
    return Term::Constant(FlagAt(At(body, "boolval"), "boolval") ? "true" : "false",
                          Type::kBoolean);
  }
  return FlagAt(body, "isnull") ? Term::Null() : Term();
}

Term LowerParameter(const Tree& body, const Context& context) {
  const std::size_t number = body.value("number", 0U);
  if (context.arguments == nullptr || number < 1 || number > context.arguments->fields.size()) {
    throw Undecidable(fmt::format("the value of ${} is not known", number));
  }
  return ValueOfArgument(number - 1, context);
}

struct Alternative {
  Condition when;
  Term value;
};

// A value that is one of several.
Term Choose(std::vector<Alternative> alternatives, const Context& context) {
  Builder& builder = *context.builder;
  Type type = Type::kLiteral;
  for (const Alternative& alternative : alternatives)
    type = CommonType(type, alternative.value.type);
  if (type == Type::kLiteral) type = Type::kText;
  if (context.translation.has_inner_collation() &&
      !context.translation.Grants(Assumption::kEquality))
    type = Type::kOpaque;
  const Var chosen = builder.NewVar(type);
  std::vector<Condition> cases;
  for (Alternative& alternative : alternatives) {
    cases.push_back(
        Both(std::move(alternative.when), Same(chosen, builder.Hold(alternative.value, type))));
  }
  builder.Define(chosen, Any(std::move(cases)));
  return builder.TermOf(chosen);
}

Term LowerCoalesce(const Tree& arguments, const Context& context) {
  std::vector<Term> terms;
  for (const Tree& argument : arguments) terms.push_back(LowerValue(argument, context));
  if (!context.semantics().has_dynamic_types) {
    if (Term constant = CoalesceConstants(terms); constant.is_known()) return constant;
  }
  std::vector<Alternative> alternatives;
  Condition when = Always();
  for (const Term& term : terms) {
    // The next argument is reached only when this one is NULL.
    alternatives.push_back({std::exchange(when, IsNull(term)), term});
  }
  return Choose(std::move(alternatives), context);
}

// Arithmetic and concatenation on constants.
Term Fold(std::string_view op, const Term& left, const Term& right) {
  if (op == "||" && IsKnownText(left) && IsKnownText(right)) {
    return Term::Constant(left.text + right.text, Type::kText);
  }
  const std::optional<std::int64_t> a = SmallInteger(left);
  const std::optional<std::int64_t> b = SmallInteger(right);
  if (!a || !b || (op != "+" && op != "-" && op != "*")) return {};
  const std::int64_t result = op == "+" ? *a + *b : op == "-" ? *a - *b : *a * *b;
  return Term::Constant(std::to_string(result), Type::kInteger);
}

// The keys in the right operand of #> or #>>, if it is a plain '{a,b}'.
std::optional<std::vector<std::string>> JsonPathIn(const Tree& node) {
  const Tree& cast = At(node, "TypeCast");
  if (!cast.is_null() && LastWordOf(At(At(cast, "typeName"), "names")) != "text") return {};
  const Tree& constant = At(cast.is_null() ? node : At(cast, "arg"), "A_Const");
  return SimpleArrayElements(TextAt(At(constant, "sval"), "sval"));
}

// ->, ->>, #> and #>>, which is how policies read the claims of a token.
Term LowerJsonField(std::string_view op, const Term& document, const Term& key,
                    const Tree& key_node) {
  const Type type = op.ends_with(">>") ? Type::kText : Type::kJson;
  if (op.starts_with('#')) {
    const std::optional<std::vector<std::string>> path = JsonPathIn(key_node);
    return path ? JsonField(document, *path, type) : Term();
  }
  return IsKnownText(key) ? JsonField(document, {key.text}, type) : Term();
}

Term LowerOperator(const Tree& body, const Context& context) {
  const Term left = body.contains("lexpr") ? LowerValue(At(body, "lexpr"), context) : Term();
  Term right = LowerValue(At(body, "rexpr"), context);
  const std::string op = LastWordOf(At(body, "name"));
  if (!IsBuiltInOperator(op, left, right, context)) return {};
  // There, a plus sign leaves even a text as it is.
  if (op == "+" && !body.contains("lexpr") && context.semantics().unary_plus_keeps_value)
    return right;
  if (TextAt(body, "kind") != "AEXPR_NULLIF") {
    const bool is_field =
        left.type == Type::kJson && (op == "->" || op == "->>" || op == "#>" || op == "#>>");
    Term result =
        is_field ? LowerJsonField(op, left, right, At(body, "rexpr")) : Fold(op, left, right);
    if (!result.is_known()) NoteUnfollowed({left, right}, context);
    return result;
  }
  if (CommonType(left.type, right.type) != left.type) return {};
  if (!context.semantics().has_dynamic_types) {
    if (Term constant = NullIfConstants(left, right); constant.is_known()) return constant;
  }
  return Choose({{Always(), left}, {Always(), Term::Null()}}, context);
}

Term LowerBoolean(const Tree& node, Context context) {
  context.tells_false_from_null = true;
  Condition when_true = LowerTest(node, true, context);
  const Var value = context.builder->NewVar(Type::kBoolean);
  context.builder->Define(value, Either(std::move(when_true), Marked(value, kFalse)));
  return context.builder->TermOf(value);
}

// Every row of the subquery matters: a second one is an error, or displaces the first.
Term LowerScalarSubquery(const Tree& link, const Context& context) {
  Builder& builder = *context.builder;
  const Use use = builder.Open(LowerQuery(BodyOf(At(link, "subselect")), context));
  builder.Read(*context.stage, {{use.block, use.arguments}});
  if (TextAt(link, "subLinkType") != "EXPR_SUBLINK" || use.columns.size() != 1) return {};
  if (Term constant = context.translation.ConstantResult(*use.block); constant.is_known()) {
    return constant;
  }
  builder.DefineLookup(use);
  return builder.TermOf(use.columns.front());
}

Term LowerIndirection(const Tree& body, const Context& context) {
  NoteUnfollowed({LowerValue(At(body, "arg"), context)}, context);
  for (const Tree& step : At(body, "indirection")) {
    Visit(At(BodyOf(step), "lidx"), context);
    Visit(At(BodyOf(step), "uidx"), context);
    const std::string field(TextAt(BodyOf(step), "sval"));
    for (const Function* function : FindFunctions({field}, context)) {
      if (function->kind == Function::Kind::kPure && !function->is_aggregate) continue;
      throw Undecidable(fmt::format("(value).{} may call the function of that name", field));
    }
  }
  return {};
}

Term LowerArray(const Tree& body, const Context& context) {
  bool of_scalars = true;
  for (const Tree& element : At(body, "elements")) {
    of_scalars = LowerValue(element, context).type != Type::kOpaque && of_scalars;
  }
  return {.type = of_scalars ? Type::kList : Type::kOpaque};
}

// An explicit collation changes what equality means.
Term LowerCollate(const Tree& body, const Context& context) {
  Term term = LowerValue(At(body, "arg"), context);
  const bool spreads = context.semantics().collate_spreads_outward;
  if (!spreads && !context.schema().has_loose_collations) return term;
  if (spreads && LastWordOf(At(body, "collname")) == "binary") return term;
  if (spreads) context.translation.NoteInnerCollation();
  return context.translation.Grants(Assumption::kEquality) ? term : Term();
}

Term LowerCompound(const Tree& node, const Context& context) {
  const Effort::Level level(context.translation.effort());
  const std::string_view kind = KindOf(node);
  const Tree& body = BodyOf(node);
  if (kind == "FuncCall") return LowerCall(body, context);
  if (kind == "A_Expr") return LowerOperator(body, context);
  if (kind == "TypeCast")
    return Cast(LowerValue(At(body, "arg"), context), At(body, "typeName"), context);
  if (kind == "SubLink") return LowerScalarSubquery(body, context);
  if (kind == "CaseExpr") return LowerCase(body, context);
  if (kind == "CoalesceExpr") return LowerCoalesce(At(body, "args"), context);
  if (kind == "CollateClause") return LowerCollate(body, context);
  if (kind == "A_ArrayExpr") return LowerArray(body, context);
  if (kind == "A_Indirection") return LowerIndirection(body, context);
  if (kind == "ParamRef") return LowerParameter(body, context);
  if (kind == "NamedArgExpr") return LowerValue(At(body, "arg"), context);
  if (kind == "SQLValueFunction") return LowerSessionValue(body, context);
  if (kind == "SortBy") {
    IsBuiltInOperator(LastWordOf(At(body, "useOp")), {}, {}, context);
    return LowerValue(At(body, "node"), context);
  }
  if (kind != "RowExpr" && kind != "MinMaxExpr" && kind != "GroupingFunc") {
    throw Undecidable(fmt::format("the judge has no rule for an expression of the kind {}", kind));
  }
  Visit(At(body, "args"), context);
  return {};
}

}  // namespace

Term LowerCase(const Tree& body, const Context& context, bool else_is_null) {
  Context choosing = context;
  choosing.tells_false_from_null = false;
  const Term tested = body.contains("arg") ? LowerValue(At(body, "arg"), context) : Term();
  std::vector<Alternative> alternatives;
  for (const Tree& arm : At(body, "args")) {
    const Tree& when = At(BodyOf(arm), "expr");
    Condition condition;
    if (!body.contains("arg")) {
      condition = LowerTest(when, true, choosing);
    } else if (const Term other = LowerValue(when, context);
               IsBuiltInOperator("=", tested, other, context)) {
      condition = Equal(tested, other, context);
    }
    alternatives.push_back({std::move(condition), LowerValue(At(BodyOf(arm), "result"), context)});
  }
  const Tree& otherwise = At(body, "defresult");
  alternatives.push_back({Always(), otherwise.is_null() || else_is_null
                                        ? Term::Null()
                                        : LowerValue(otherwise, context)});
  return Choose(std::move(alternatives), context);
}

Term LowerValue(const Tree& node, const Context& context) {
  if (KindOf(node) == "ColumnRef") return ResolveColumn(BodyOf(node), context);
  if (KindOf(node) == "A_Const") return LowerConstant(BodyOf(node));
  Term term = IsTest(node) ? LowerBoolean(node, context) : LowerCompound(node, context);
  return context.notes != nullptr && context.notes->may_null_expressions ? Term() : std::move(term);
}

void Visit(const Tree& nodes, const Context& context) {
  if (nodes.is_object()) {
    LowerValue(nodes, context);
    return;
  }
  for (const Tree& node : nodes) LowerValue(node, context);
}

}  // namespace gtest_ctx::scope
