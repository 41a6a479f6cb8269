// Casts. Marks cross one only in a direction in which no two values can merge.
#include <fmt/format.h>

#include <iterator>
#include <string>

#include "scope/constants.h"
#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

// Whether the modifiers, if any, are a length that does not cut the text.
bool Fits(const Term& constant, Type type, const Tree& modifiers) {
  return modifiers.empty() || (IntegerOf(modifiers.front()) >= std::ssize(constant.text) &&
                               (type == Type::kText || IsSpecial(type)));
}

Term CastVariable(const Term& term, Type type, const Context& context) {
  Builder& builder = *context.builder;
  const Term cast = builder.TermOf(builder.Hold(term, type));
  const std::string& subject = context.translation.subject();
  if (term.type == type) return cast;
  if (context.schema().ComparesAsText(term.type) && type == Type::kText) {
    builder.Define(Same(term.var, cast.var));
  } else if (IsSpecial(term.type) && type == Type::kText) {  // Other spellings may equal it too.
    builder.Define({Passes{cast.var, term.var, kCaller}});
  } else if (term.type == Type::kText && Canonical(subject, type) == subject) {  // '042' is 42 too.
    builder.Define({Passes{term.var, cast.var, kCaller}});
  }
  return cast;
}

// A constant that the cast is sure to leave as it prints. It becomes a variable, since it now has
// an affinity, by which it converts the columns that it meets.
Term CastToAffinity(const Term& term, const Tree& type_name, const Context& context) {
  const auto type_of_cast = context.semantics().type_of_cast;
  if (type_of_cast == nullptr || term.kind != Term::Kind::kConstant ||
      (term.type != Type::kLiteral && !IsPlain(term.type))) {
    return {};
  }
  const Type type = type_of_cast(LastWordOf(At(type_name, "names")));
  const Term cast = Term::Constant(term.text, type);
  const bool is_kept = type == Type::kText || (type == Type::kInteger && SmallInteger(cast));
  if (!is_kept || context.translation.Grants(Assumption::kEquality)) return {};
  return context.builder->TermOf(context.builder->Hold(cast));
}

}  // namespace

Term Cast(const Term& term, const Tree& type_name, const Context& context, bool element) {
  const Schema& schema = context.schema();
  if (!context.semantics().casts_to_listed_types) {
    if (Term kept = CastToAffinity(term, type_name, context); kept.is_known()) return kept;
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
  if (!term.is_variable()) {
    if (Fits(term, type, At(type_name, "typmods"))) cast = CastConstant(term, type);
  } else if (!type_name.contains("typmods")) {
    cast = CastVariable(term, type, context);
  }
  cast.type = type;
  return cast;
}

}  // namespace gtest_ctx::scope
