// Expressions. Most are unknown values. Those that can carry an identity get a definition.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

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
  Builder& builder = *context.builder;
  return builder.TermOf(builder.Import(context.arguments->fields[number - 1].origin));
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
  const Var chosen = builder.NewVar(type);
  std::vector<Condition> cases;
  for (Alternative& alternative : alternatives) {
    cases.push_back(
        Both(std::move(alternative.when), Same(chosen, builder.Hold(alternative.value, type))));
  }
  builder.Define(Any(std::move(cases)));
  return builder.TermOf(chosen);
}

Term LowerCoalesce(const Tree& arguments, const Context& context) {
  std::vector<Alternative> alternatives;
  for (const Tree& argument : arguments) {
    const Term term = LowerValue(argument, context);
    // A later argument is reached only when the one before it is NULL.
    const Term* before = alternatives.empty() ? nullptr : &alternatives.back().value;
    Condition when = before == nullptr                       ? Always()
                     : before->is_variable()                 ? Marked(before->var, kNull)
                     : before->kind == Term::Kind::kConstant ? Never()
                                                             : Always();
    alternatives.push_back({std::move(when), term});
  }
  // coalesce(current_setting(...), '') stays a constant, which can be compared with others.
  const Term& first = alternatives.front().value;
  if (first.is_constant() && first.type == Type::kText && alternatives.size() == 2) {
    const Term& second = alternatives.back().value;
    const bool is_text = CommonType(first.type, second.type) == Type::kText;
    if (is_text && second.is_constant() && second.text == first.text) return first;
  }
  return Choose(std::move(alternatives), context);
}

Term LowerOperator(const Tree& body, const Context& context) {
  Term left = body.contains("lexpr") ? LowerValue(At(body, "lexpr"), context) : Term();
  const Term right = LowerValue(At(body, "rexpr"), context);
  IsBuiltInOperator(LastWordOf(At(body, "name")), left, right, context);
  if (TextAt(body, "kind") != "AEXPR_NULLIF" || CommonType(left.type, right.type) != left.type) {
    return {};
  }
  if (left.is_constant() && left.type == Type::kText) {
    left.kind = Term::Kind::kConstantOrNull;
    return left;
  }
  return Choose({{Always(), left}, {Always(), Term::Null()}}, context);
}

Term LowerBoolean(const Tree& node, Context context) {
  context.tells_false_from_null = true;
  Condition when_true = LowerTest(node, true, context);
  // SQLite ranks its comparisons differently, so this may not be an operand there at all.
  if (context.schema().is_sqlite()) return {};
  const Var value = context.builder->NewVar(Type::kBoolean);
  context.builder->Define(Either(std::move(when_true), Marked(value, kFalse)));
  return context.builder->TermOf(value);
}

// Every row of the subquery matters: a second one is an error, or displaces the first.
Term LowerScalarSubquery(const Tree& link, const Context& context) {
  Builder& builder = *context.builder;
  const Use use = builder.Open(LowerQuery(BodyOf(At(link, "subselect")), context));
  builder.Read(*context.stage, {{use.block, use.arguments}});
  if (TextAt(link, "subLinkType") != "EXPR_SUBLINK" || use.columns.size() != 1) return {};
  builder.Define(RowOrNulls(use));
  return builder.TermOf(use.columns.front());
}

Term LowerIndirection(const Tree& body, const Context& context) {
  Visit(At(body, "arg"), context);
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
  const Term term = LowerValue(At(body, "arg"), context);
  const bool is_sqlite = context.schema().is_sqlite();
  if (!is_sqlite && !context.schema().has_loose_collations) return term;
  return context.translation.Grants(Hope::kEquality) ? term : Term();
}

Term CastConstant(Term constant, Type type, const Tree& modifiers) {
  const bool is_textual = constant.type == Type::kLiteral || constant.type == Type::kText;
  if (!is_textual && !IsPlain(constant.type) && constant.type != type) return {};
  if (!modifiers.empty()) {  // A length, which may cut the text.
    const bool fits = IntegerOf(modifiers.front()) >= std::ssize(constant.text);
    if (!fits || !(type == Type::kText || IsSpecial(type))) return {};
  }
  if (IsPlain(type) || type == Type::kNumeric) {
    const std::optional<std::string> printed = Canonical(constant.text, type);
    if (!printed) return {};
    constant.text = *printed;
  } else if (!is_textual && constant.type != type) {
    return {};
  }
  constant.type = type;
  return constant;
}

Term CastVariable(const Term& term, Type type, const Context& context) {
  Builder& builder = *context.builder;
  const Term cast = builder.TermOf(builder.Hold(term, type));
  const std::string& subject = context.translation.subject();
  if (term.type == type) return cast;
  if (IsPlain(term.type) && type == Type::kText) {
    builder.Define(Same(term.var, cast.var));
  } else if (IsSpecial(term.type) && type == Type::kText) {  // Other spellings may equal it too.
    builder.Define({Passes{cast.var, term.var, kCaller}});
  } else if (term.type == Type::kText && Canonical(subject, type) == subject) {  // '042' is 42 too.
    builder.Define({Passes{term.var, cast.var, kCaller}});
  }
  return cast;
}

}  // namespace

Term Cast(const Term& term, const Tree& type_name, const Context& context, bool element) {
  const Schema& schema = context.schema();
  if (schema.is_sqlite()) return context.translation.Grants(Hope::kEquality) ? term : Term();
  const QualifiedName name = Qualify(WordsOf(At(type_name, "names")), schema);
  const NamedType* target = FindOnPath(schema.types, name, *context.access.search_path);
  if (target == nullptr) throw Invalid(fmt::format("there is no type '{}'", name.name));
  if (target->runs_code) {
    context.NoteDoubt(fmt::format("a cast to '{}' may run a user's function", name.name),
                      type_name);
    return {};
  }
  if (type_name.contains("arrayBounds") && !element) {
    return {.type = target->is_scalar ? Type::kList : Type::kOpaque};
  }

  const Type type = target->type;
  // A value keeps its collation through a cast.
  const bool may_be_loose = schema.has_loose_collations && type == Type::kText &&
                            (IsOpaque(term.type) || IsSpecial(term.type));
  if (may_be_loose || target->truncates) return {};
  if (term.kind == Term::Kind::kNull) return {.kind = Term::Kind::kNull, .type = type};
  Term cast;
  if (term.is_constant()) {
    cast = CastConstant(term, type, At(type_name, "typmods"));
  } else if (term.is_variable() && !type_name.contains("typmods")) {
    cast = CastVariable(term, type, context);
  }
  cast.type = type;
  return cast;
}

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
  if (IsTest(node)) return LowerBoolean(node, context);
  const Effort::Level level(context.translation.effort());
  const std::string_view kind = KindOf(node);
  const Tree& body = BodyOf(node);
  if (kind == "ColumnRef") return ResolveColumn(body, context);
  if (kind == "A_Const") return LowerConstant(body);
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
  if (kind == "SortBy") {
    IsBuiltInOperator(LastWordOf(At(body, "useOp")), {}, {}, context);
    return LowerValue(At(body, "node"), context);
  }
  if (kind != "RowExpr" && kind != "MinMaxExpr" && kind != "GroupingFunc" &&
      kind != "SQLValueFunction") {
    throw Undecidable(fmt::format("the judge has no rule for an expression of the kind {}", kind));
  }
  Visit(At(body, "args"), context);
  return {};
}

void Visit(const Tree& nodes, const Context& context) {
  if (nodes.is_object()) {
    LowerValue(nodes, context);
    return;
  }
  for (const Tree& node : nodes) LowerValue(node, context);
}

}  // namespace gtest_ctx::scope
