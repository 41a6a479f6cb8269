// What follows from comparing a value with another, a list, an array or a subquery.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/text.h"
#include "scope/constants.h"
#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

// One value, or the fields of a row constructor.
struct Operand {
  std::vector<Term> terms;
  bool is_row = false;

  Term scalar() const { return is_row ? Term() : terms.front(); }
};

Operand LowerOperand(const Tree& node, const Context& context) {
  const Tree& fields = At(At(node, "RowExpr"), "args");
  if (fields.empty() || std::ranges::any_of(fields, IsStar)) return {{LowerValue(node, context)}};
  Operand row{.terms = {}, .is_row = true};
  for (const Tree& field : fields) row.terms.push_back(LowerValue(field, context));
  return row;
}

// Whether two constants are equal, if their spelling settles it.
std::optional<bool> ConstantsAgree(const Term& a, const Term& b) {
  if (!a.is_constant() || !b.is_constant()) return std::nullopt;
  const Type type = CommonType(a.type, b.type);
  const auto first = Canonical(a.text, type);
  const auto second = Canonical(b.text, type);
  if (!first || !second) return std::nullopt;
  // SQLite does not convert between them.
  if (*first == *second && (a.type != b.type || a.text != b.text)) return std::nullopt;
  return *first == *second;
}

// Applies `relate` to each pair of fields, unless the operator might be a user's.
template <typename Relate>
Condition Pairwise(const std::string& op, const Operand& a, const Operand& b,
                   const Context& context, const Relate& relate) {
  if (a.is_row != b.is_row || a.terms.size() != b.terms.size()) {
    IsBuiltInOperator(op, {}, {}, context);
    return Always();
  }
  std::vector<Condition> parts;
  for (std::size_t i = 0; i < a.terms.size(); ++i) {
    if (IsBuiltInOperator(op, a.terms[i], b.terms[i], context)) {
      parts.push_back(relate(a.terms[i], b.terms[i]));
    }
  }
  return All(std::move(parts));
}

// The one text that a LIKE pattern matches, if it has no wildcard.
std::optional<std::string> OnlyMatch(std::string_view pattern) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '%' || pattern[i] == '_') return std::nullopt;
    if (pattern[i] == '\\') ++i;
    if (i == pattern.size()) return std::nullopt;
    text += pattern[i];
  }
  return text;
}

// Whether a GLOB pattern matches only itself. Malformed texts can pass for some of what is not
// ASCII.
bool IsPlainGlob(std::string_view pattern) {
  return std::ranges::none_of(pattern, [](unsigned char c) {
    return c >= 0x80 || c == '*' || c == '?' || c == '[' || c == '\\';
  });
}

bool MeansEqual(const std::string& op, bool outcome) { return op == (outcome ? "=" : "<>"); }

// An integer that is neither below nor above the subject is the subject.
Condition Bound(std::string_view op, const Term& a, const Term& b, bool outcome,
                const Context& context) {
  if (op.size() > 2 || op == "<>" || (op.front() != '<' && op.front() != '>')) return Always();
  const Term& value = a.is_variable() ? a : b;
  const std::optional<std::int64_t> limit = SmallInteger(a.is_variable() ? b : a);
  const std::optional<std::int64_t> subject =
      SmallInteger(Term::Constant(context.translation.subject(), Type::kInteger));
  if (!value.is_variable() || value.type != Type::kInteger || !limit || !subject ||
      context.semantics().has_dynamic_types) {
    return Always();
  }
  const bool is_floor = (op.front() == '>') == (a.is_variable() == outcome);
  const int gap = op.ends_with('=') == outcome ? 0 : 1;
  if (is_floor ? *limit + gap < *subject : *limit - gap > *subject) return Always();
  return Both(Marked(value.var, is_floor ? kNotBelow : kNotAbove),
              {Implies{{value.var, kNotBelow | kNotAbove}, {value.var, kCaller}}});
}

Condition Compare(const std::string& op, const Operand& left, const Operand& right, bool outcome,
                  const Context& context) {
  return Pairwise(op, left, right, context, [&](const Term& a, const Term& b) {
    if (MeansEqual(op, outcome)) return Equal(a, b, context);
    if (left.is_row || !IsComparison(op)) return Always();
    if (MeansEqual(op, !outcome) && ConstantsAgree(a, b) == true) return Never();
    if (MeansEqual(op, !outcome)) return All({NotNull(a), NotNull(b), Unequal(a, b, context)});
    if (op == (outcome ? "~~" : "!~~") && a.type == Type::kText && b.is_constant() &&
        !context.semantics().like_ignores_case) {
      if (const auto text = OnlyMatch(b.text))
        return Equal(a, Term::Constant(*text, b.type), context);
    }
    if (op == "~~~" && outcome && b.is_constant() && IsPlainGlob(b.text))
      return Equal(a, b, context);
    return All(
        {NotNull(a), NotNull(b), Bound(op, a, b, outcome, context), MayExclude(a, b, context)});
  });
}

// Whether a text among them may be compared as some other type, under which unlike texts are equal.
bool MayConvertText(const Operand& left, const std::vector<Operand>& list) {
  bool has_text = false;
  bool has_other = false;
  const auto note = [&](const Operand& operand) {
    const Type type = operand.scalar().type;
    (type == Type::kText ? has_text : has_other) |= type != Type::kLiteral;
  };
  note(left);
  std::ranges::for_each(list, note);
  return has_text && has_other;
}

Condition CompareWithList(const std::string& op, const Operand& left,
                          const std::vector<Operand>& list, bool any, bool outcome,
                          const Context& context) {
  if (context.semantics().lists_share_one_type && any == outcome && MayConvertText(left, list)) {
    return NotNull(left.scalar());
  }
  std::vector<Condition> parts;
  for (const Operand& item : list) parts.push_back(Compare(op, left, item, outcome, context));
  return any == outcome ? Any(std::move(parts)) : All(std::move(parts));
}

// `x op ANY (SELECT y ...)` is true, or `x op ALL (...)` false, because of some one row.
Condition CompareWithSubquery(const std::string& op, const Operand& left, const Tree& link,
                              bool any, bool outcome, const Context& context) {
  Builder& builder = *context.builder;
  const Block& subquery = LowerQuery(BodyOf(At(link, "subselect")), context);
  const auto row_of = [&](const Use& use) {
    Operand row{.terms = {}, .is_row = left.is_row};
    for (const Var column : use.columns) row.terms.push_back(builder.TermOf(column));
    return row;
  };

  // Only a row that equals `left` can decide IN. One with a NULL can turn false into NULL.
  BlockRead read{builder.Open(subquery)};
  const bool nulls_matter = any != outcome || context.tells_false_from_null;
  read.given = Pairwise(op, left, row_of(read.use), context, [&](const Term& a, const Term& b) {
    if (!MeansEqual(op, any)) return Always();
    Condition equal = Equal(a, b, context);
    return nulls_matter ? Either(std::move(equal), Either(IsNull(a), IsNull(b))) : std::move(equal);
  });
  builder.Read(*context.stage, std::move(read));

  if (any != outcome) return Always();
  const Use witness = builder.Open(subquery);
  return Both({Yields{witness}}, Compare(op, left, row_of(witness), outcome, context));
}

// The elements of ARRAY[...] or of '{a,b}', with any cast. Lowers nothing if it is
// neither.
std::optional<std::vector<Operand>> LowerElements(const Tree& node, const Context& context) {
  const Tree& body = BodyOf(node);
  std::vector<Operand> elements;
  if (KindOf(node) == "TypeCast") {
    const Effort::Level level(context.translation.effort());
    if (!At(body, "typeName").contains("arrayBounds")) return std::nullopt;
    auto inner = LowerElements(At(body, "arg"), context);
    if (!inner) return std::nullopt;
    for (Operand& element : *inner) {
      element.terms = {Cast(element.scalar(), At(body, "typeName"), context, /*element=*/true)};
    }
    return inner;
  }
  if (KindOf(node) == "A_ArrayExpr") {
    for (const Tree& item : At(body, "elements")) {
      const Term term = LowerValue(item, context);
      // An element that may be an array could be empty, or hold anything.
      if (IsOpaque(term.type)) return std::vector<Operand>();
      elements.push_back({{term}});
    }
    return elements;
  }
  if (At(body, "args").size() == 2 &&
      CallsBuiltIn(At(node, "FuncCall"), "string_to_array", context)) {
    const std::vector<Term> given = LowerArguments(body, context);
    if (given[0].type != Type::kText || !given[0].is_constant() || given[0].text.empty() ||
        !IsKnownText(given[1]) || given[1].text.size() != 1 ||
        IsNamedArgument(At(body, "args")[1])) {
      return std::nullopt;
    }
    for (const std::string& item : Split(given[0].text, given[1].text.front())) {
      elements.push_back({{Term::Constant(item, Type::kText)}});
    }
    return elements;
  }
  const auto items = SimpleArrayElements(TextAt(At(At(node, "A_Const"), "sval"), "sval"));
  if (!items) return std::nullopt;
  for (const std::string& item : *items) {
    elements.push_back(
        {{AsciiLower(item) == "null" ? Term::Null() : Term::Constant(item, Type::kLiteral)}});
  }
  return elements;
}

Condition CompareWithArray(const std::string& op, const Operand& left, const Tree& array, bool any,
                           bool outcome, const Context& context) {
  const Tree& link = At(array, "SubLink");
  if (TextAt(link, "subLinkType") == "ARRAY_SUBLINK" && IsPlain(left.scalar().type) &&
      any == outcome) {
    return CompareWithSubquery(op, left, link, any, outcome, context);
  }
  if (IsEmptyArray(array) && any == outcome) {
    LowerValue(array, context);  // Which doubts a user's cast.
    return Never();
  }
  const std::optional<std::vector<Operand>> elements = LowerElements(array, context);
  if (elements && !elements->empty()) {
    return CompareWithList(op, left, *elements, any, outcome, context);
  }
  NoteUnfollowed({LowerValue(array, context)}, context);
  if (!IsBuiltInOperator(op, {}, {}, context) || any != outcome) return Always();
  std::optional<Member> member = LowerMember(array, context);
  if (!member) return Always();
  return Both(std::move(member->holds), Compare(op, left, {{member->value}}, outcome, context));
}

}  // namespace

bool IsComparison(std::string_view op) {
  return op == "=" || op == "<>" || op == "<" || op == "<=" || op == ">" || op == ">=" ||
         op == "~~" || op == "!~~" || op == "~~*" || op == "!~~*" || op == "~~~";
}

Condition TestOperator(const Tree& body, bool outcome, const Context& context) {
  const std::string_view kind = TextAt(body, "kind");
  const std::string op = LastWordOf(At(body, "name"));
  const Tree& right = At(body, "rexpr");
  const Operand left = LowerOperand(At(body, "lexpr"), context);
  if (kind == "AEXPR_OP_ANY" || kind == "AEXPR_OP_ALL") {
    return CompareWithArray(op, left, right, kind == "AEXPR_OP_ANY", outcome, context);
  }

  std::vector<Operand> list;
  for (const Tree& item : At(At(right, "List"), "items"))
    list.push_back(LowerOperand(item, context));
  if (kind == "AEXPR_IN") return CompareWithList(op, left, list, op == "=", outcome, context);
  if (kind.find("BETWEEN") != std::string_view::npos) {
    for (const char* bound : {"<", "<=", ">", ">="}) {
      if (!IsBuiltInOperator(bound, left.scalar(), list.at(0).scalar(), context)) return Always();
    }
    const bool is_inside = outcome != kind.starts_with("AEXPR_NOT");
    const bool is_point = ConstantsAgree(list.at(0).scalar(), list.at(1).scalar()) == true;
    return is_inside && is_point ? Equal(left.scalar(), list.at(0).scalar(), context)
                                 : NotNull(left.scalar());
  }

  const Operand other = LowerOperand(right, context);
  if (kind == "AEXPR_DISTINCT" || kind == "AEXPR_NOT_DISTINCT") {
    return Pairwise(op, left, other, context, [&](const Term& a, const Term& b) {
      // Against a bare NULL it is IS NULL, which a row of NULLs passes.
      const bool has_null =
          a.kind == Term::Kind::kNullConstant || b.kind == Term::Kind::kNullConstant;
      if (has_null) return Always();
      // Against an alias of TRUE it may be IS TRUE, which 2 passes too.
      if (b.type == Type::kBoolean && context.semantics().has_dynamic_types) return Always();
      if (outcome == (kind == "AEXPR_DISTINCT")) {
        return left.is_row || b.kind != Term::Kind::kConstant ? Always() : Unequal(a, b, context);
      }
      return Either(Equal(a, b, context), Both(IsNull(a), IsNull(b)));
    });
  }
  Condition compared = Compare(op, left, other, outcome, context);
  // A server may be set to read `= NULL` as IS NULL.
  const bool has_null =
      FlagAt(BodyOf(right), "isnull") || FlagAt(BodyOf(At(body, "lexpr")), "isnull");
  return has_null ? Always() : std::move(compared);
}

Condition TestAnyOrAll(const Tree& link, bool outcome, const Context& context) {
  const std::string op = link.contains("operName") ? LastWordOf(At(link, "operName")) : "=";
  return CompareWithSubquery(op, LowerOperand(At(link, "testexpr"), context), link,
                             TextAt(link, "subLinkType") == "ANY_SUBLINK", outcome, context);
}

Condition Equal(const Term& a, const Term& b, const Context& context) {
  if (!a.is_variable() && b.is_variable()) return Equal(b, a, context);
  if (ConstantsAgree(a, b) == false) return Never();
  Condition present = Both(NotNull(a), NotNull(b));
  if (!a.is_variable()) return present;

  const bool is_unsure =
      context.semantics().has_dynamic_types || IsSpecial(a.type) || IsSpecial(b.type);
  if (b.is_variable()) {
    const bool same = Comparable(a.type, b.type) ||
                      (is_unsure && context.translation.Grants(Assumption::kEquality));
    return same ? Both(std::move(present), Same(a.var, b.var)) : std::move(present);
  }
  if (!b.is_constant()) return present;
  Marks marks = context.builder->MarksOf(b, a.type);
  if (marks == 0 && is_unsure && AsciiLower(b.text) == AsciiLower(context.translation.subject()) &&
      context.translation.Grants(Assumption::kEquality)) {
    marks = kCaller;
  }
  return Marked(a.var, marks | kNotNull);
}

bool IsBuiltInOperator(const std::string& name, const Term& left, const Term& right,
                       const Context& context) {
  const auto found = context.schema().user_operators.find(name);
  if (found == context.schema().user_operators.end()) return true;
  const bool is_on_user_types = !found->second;
  if (is_on_user_types && IsComparison(name) && IsPlain(CommonType(left.type, right.type))) {
    return true;
  }
  context.builder->NoteDoubt({fmt::format("the operator {} may run a user's function", name)});
  return context.translation.Grants(Assumption::kOpaqueFunction);
}

}  // namespace gtest_ctx::scope
