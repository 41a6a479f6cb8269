// Casts. Marks cross one only in a direction in which no two values can merge.
#include <fmt/format.h>

#include <iterator>
#include <optional>
#include <string>

#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

Term CastConstant(Term constant, Type type, const Tree& modifiers) {
  const bool is_textual = constant.type == Type::kLiteral || constant.type == Type::kText;
  if (!is_textual && !IsPlain(constant.type) && constant.type != type) return {};
  if (!modifiers.empty()) {  // A length, which may cut the text.
    const bool fits = IntegerOf(modifiers.front()) >= std::ssize(constant.text);
    if (!fits || (type != Type::kText && !IsSpecial(type))) return {};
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
  if (!context.semantics().casts_to_listed_types) {
    return context.translation.Grants(Assumption::kEquality) ? term : Term();
  }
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
  if (term.kind == Term::Kind::kNullConstant)
    return {.kind = Term::Kind::kNullConstant, .type = type};
  Term cast;
  if (term.is_constant()) {
    cast = CastConstant(term, type, At(type_name, "typmods"));
  } else if (term.is_variable() && !type_name.contains("typmods")) {
    cast = CastVariable(term, type, context);
  }
  cast.type = type;
  return cast;
}

}  // namespace gtest_ctx::scope
