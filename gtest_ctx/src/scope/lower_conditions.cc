// What follows when a predicate is true, or false.
#include <algorithm>
#include <optional>
#include <utility>

#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

Condition TestExists(const Tree& link, bool outcome, const Context& context) {
  Use use = context.builder->Open(LowerQuery(BodyOf(At(link, "subselect")), context));
  use.columns.clear();
  context.builder->ReadRows(*context.stage, {use});
  return outcome ? Condition{Yields{use}} : Always();
}

Condition TestConnective(const Tree& body, bool outcome, const Context& context) {
  const std::string_view op = TextAt(body, "boolop");
  if (op == "NOT_EXPR") return LowerTest(At(body, "args").front(), !outcome, context);
  std::vector<Condition> parts;
  for (const Tree& part : At(body, "args")) parts.push_back(LowerTest(part, outcome, context));
  return (op == "AND_EXPR") == outcome ? All(std::move(parts)) : Any(std::move(parts));
}

Condition TestNull(const Tree& body, bool outcome, const Context& context) {
  const Term term = LowerValue(At(body, "arg"), context);
  const bool is_null_test = TextAt(body, "nulltesttype") == "IS_NULL";
  if (is_null_test != outcome) return NotNull(term);
  return IsOpaque(term.type) ? Always() : IsNull(term);  // A row with NULLs in it passes too.
}

// IS TRUE, IS NOT FALSE and the like.
Condition TestTruth(const Tree& body, bool outcome, const Context& context) {
  const std::string_view test = TextAt(body, "booltesttype");
  if (test.ends_with("UNKNOWN") || test.starts_with("IS_NOT") == outcome) {
    const Term term = LowerValue(At(body, "arg"), context);
    if (test.ends_with("UNKNOWN") || !term.is_variable() || term.type != Type::kBoolean ||
        KindOf(At(body, "arg")) != "ColumnRef") {
      return Always();
    }
    return Marked(term.var, test.ends_with("TRUE") ? kFalse : kTrue);
  }
  return LowerTest(At(body, "arg"), test.ends_with("TRUE"), context);
}

// likely(x) and its kin are x, with a hint for the planner.
bool IsHint(const Tree& call, const Context& context) {
  return At(call, "args").size() == 1 &&
         std::ranges::any_of(context.semantics().planner_hints,
                             [&](const char* hint) { return CallsBuiltIn(call, hint, context); });
}

// CASE WHEN ... THEN 1 ELSE 0 END, alone or compared with a number, in an engine that has no
// booleans. Nothing, and nothing lowered, for any other node.
std::optional<Condition> TestFlag(const Tree& node, bool outcome, const Context& context) {
  const Tree& body = BodyOf(node);
  const bool is_equality =
      TextAt(body, "kind") == "AEXPR_OP" && LastWordOf(At(body, "name")) == "=";
  const std::optional<int> wanted = is_equality ? IntegerOf(At(body, "rexpr")) : 0;
  const Tree& choice = At(is_equality ? At(body, "lexpr") : node, "CaseExpr");
  const std::optional<int> otherwise = IntegerOf(At(choice, "defresult"));
  const auto fits = [&](int result) { return (result == wanted) == (outcome == is_equality); };
  const auto result_of = [](const Tree& arm) { return IntegerOf(At(BodyOf(arm), "result")); };
  if (!context.semantics().has_dynamic_types || !wanted || !otherwise || fits(*otherwise) ||
      choice.contains("arg") || !std::ranges::all_of(At(choice, "args"), [&](const Tree& arm) {
        return result_of(arm).has_value();
      })) {
    return std::nullopt;
  }
  const Effort::Level level(context.translation.effort());
  std::vector<Condition> cases;
  for (const Tree& arm : At(choice, "args")) {
    Condition when = LowerTest(At(BodyOf(arm), "expr"), true, context);
    if (fits(*result_of(arm))) cases.push_back(std::move(when));
  }
  return Any(std::move(cases));
}

Condition TestByKind(const Tree& node, bool outcome, const Context& context) {
  if (std::optional<Condition> flag = TestFlag(node, outcome, context)) return *std::move(flag);
  if (const Tree& call = At(node, "FuncCall"); IsHint(call, context)) {
    const Effort::Level level(context.translation.effort());
    return LowerTest(At(call, "args").front(), outcome, context);
  }
  if (!IsTest(node)) {
    const Term term = LowerValue(node, context);
    if (const auto number = SmallInteger(term); number && context.semantics().has_dynamic_types) {
      return (*number != 0) == outcome ? Always() : Never();
    }
    // An integer may be a flag, though 2 is true as well, and a word false.
    if (term.is_variable() && term.type == Type::kInteger &&
        context.semantics().has_dynamic_types &&
        context.translation.Grants(Assumption::kMeetsRule)) {
      return Marked(term.var,
                    kNotNull | context.translation.MarksOfValue(outcome ? "1" : "0", true));
    }
    if (term.type != Type::kBoolean) return NotNull(term);
    return Marked(context.builder->Hold(term), kNotNull | (outcome ? kTrue : kFalse));
  }
  const Effort::Level level(context.translation.effort());
  const std::string_view kind = KindOf(node);
  if (kind == "BoolExpr") return TestConnective(BodyOf(node), outcome, context);
  if (kind == "A_Expr") return TestOperator(BodyOf(node), outcome, context);
  if (kind == "SubLink") {
    const bool is_exists = TextAt(BodyOf(node), "subLinkType") == "EXISTS_SUBLINK";
    return (is_exists ? TestExists : TestAnyOrAll)(BodyOf(node), outcome, context);
  }
  if (kind == "NullTest") return TestNull(BodyOf(node), outcome, context);
  return TestTruth(BodyOf(node), outcome, context);
}

}  // namespace

Condition NotNull(const Term& term) {
  if (term.is_variable()) return Marked(term.var, kNotNull);
  return term.kind == Term::Kind::kNullConstant ? Never() : Always();
}

Condition IsNull(const Term& term) {
  if (term.is_variable()) return Marked(term.var, kNull);
  return term.kind == Term::Kind::kConstant ? Never() : Always();
}

bool IsTest(const Tree& node) {
  const std::string_view kind = KindOf(node);
  const Tree& body = BodyOf(node);
  if (kind == "SubLink") {
    const std::string_view type = TextAt(body, "subLinkType");
    return type == "EXISTS_SUBLINK" || type == "ANY_SUBLINK" || type == "ALL_SUBLINK";
  }
  if (kind == "A_Expr") {
    const std::string_view form = TextAt(body, "kind");
    if (form != "AEXPR_OP") return form != "AEXPR_NULLIF";
    return body.contains("lexpr") && IsComparison(LastWordOf(At(body, "name")));
  }
  return kind == "BoolExpr" || kind == "NullTest" || kind == "BooleanTest";
}

Condition LowerTest(const Tree& node, bool outcome, const Context& context) {
  const std::size_t first_mention = context.builder->mentions().size();
  Condition holds = TestByKind(node, outcome, context);
  if (KindOf(node) == "BoolExpr" || context.builder->block().sources.empty()) return holds;
  return Both(std::move(holds), MeetSpelledTests(node, outcome, first_mention, context));
}

}  // namespace gtest_ctx::scope
