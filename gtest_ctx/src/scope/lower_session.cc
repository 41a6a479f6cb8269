// Values that come from the session: its settings, its role, and a statement's bound values.
#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/constants.h"
#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

Term TextOrNull(std::string text) {
  return {.kind = Term::Kind::kConstantOrNull, .type = Type::kText, .text = std::move(text)};
}

Term ValueOfSetting(const std::string& name, const Context& context) {
  const auto usual = context.schema().settings.find(name);
  const bool is_read_by_schema = usual != context.schema().settings.end();
  const std::optional<std::string> of_suite = context.translation.SuiteSetting(name);
  const SessionState* observed = context.translation.session().observed;
  if (observed == nullptr) {
    if (of_suite) return Term::Constant(*of_suite, Type::kText);
    return is_read_by_schema ? TextOrNull(usual->second) : Term();
  }
  for (const auto& [other, value] : observed->settings) {
    if (AsciiLower(other) != name) continue;
    return value.empty() ? TextOrNull("") : Term::Constant(value, Type::kText);
  }
  // Nobody has asked the session about any other.
  return of_suite || is_read_by_schema ? TextOrNull("") : Term();
}

const BoundValue& BoundValueOf(const Tree& reference, const Context& context) {
  const std::size_t number = reference.value("number", 0U);
  const SessionState* observed = context.translation.session().observed;
  if (observed == nullptr || number < 1 || number > observed->values.size()) {
    throw Undecidable(fmt::format("the value of ${} is not known", number));
  }
  return observed->values[number - 1];
}

// `value` is the one that is bound to `reference`, or an element of it.
Term TermOfBoundValue(const BoundValue& value, const Tree& reference, const Context& context) {
  Translation& translation = context.translation;
  const ParameterUse use{reference.value("number", 0U), OffsetOf(reference)};
  Term term = value.kind == BoundValue::Kind::kNull ? Term::Null()
                                                    : Term::Constant(value.text, Type::kLiteral);
  if (value.kind == BoundValue::Kind::kUnknown || translation.IsAmbiguousParameter(use.number)) {
    if (!translation.Grants(Assumption::kBoundValue)) return {};
    term = Term::Constant(translation.subject(), Type::kLiteral);
  }
  if (value.type.empty()) {
    term.parameter = use;
    translation.parameter_uses().Add(use);
    return term;
  }
  const NamedType* declared =
      FindOnPath(context.schema().types, {"", value.type}, *translation.session().search_path);
  if (declared == nullptr || declared->truncates) return {};
  if (declared->runs_code) {
    context.NoteDoubt(fmt::format("a value of '{}' may run a user's function", value.type),
                      reference);
  }
  if (declared->type == Type::kBoolean && (term.text == "t" || term.text == "f")) {
    term.text = term.text == "t" ? "true" : "false";
  }
  return CastConstant(std::move(term), declared->type);
}

}  // namespace

Term CurrentSetting(const std::vector<Term>& arguments, const Context& context) {
  const Term& name = arguments.at(0);
  // The server rewrites the values of its own settings, which have no dot.
  if (!IsKnownText(name) || !context.access.has_settings ||
      name.text.find('.') == std::string::npos) {
    return {};
  }
  Term value = ValueOfSetting(AsciiLower(name.text), context);
  // A second argument that is NULL makes the result NULL.
  if (value.kind == Term::Kind::kConstant && arguments.back().kind != Term::Kind::kConstant) {
    value.kind = Term::Kind::kConstantOrNull;
  }
  return value;
}

Term LowerSessionValue(const Tree& body, const Context& context) {
  const std::string_view op = TextAt(body, "op");
  const Session& session = context.translation.session();
  const bool is_role = op == "SVFOP_CURRENT_USER" || op == "SVFOP_CURRENT_ROLE";
  const bool is_known = is_role && session.is_role_named && context.access.has_settings &&
                        context.access.user == session.role;
  if (is_known) return Term::Constant(std::string(session.role), Type::kText);
  context.builder->block().obscures_caller |= is_role || op == "SVFOP_SESSION_USER";
  return {};
}

void NoteUnfollowed(const std::vector<Term>& operands, const Context& context) {
  for (const Term& term : operands) {
    context.builder->block().obscures_caller |=
        term.is_constant() && (term.type == Type::kText || term.type == Type::kJson) &&
        term.text.find(context.translation.subject()) != std::string::npos;
  }
}

Term LowerBoundValue(const Tree& reference, const Context& context) {
  return TermOfBoundValue(BoundValueOf(reference, context), reference, context);
}

std::optional<std::vector<Term>> LowerBoundArray(const Tree& reference, const Context& context) {
  if (context.arguments != nullptr) return std::nullopt;
  const BoundValue& array = BoundValueOf(reference, context);
  if (!array.type.empty() && !array.type.starts_with('_')) return std::nullopt;
  BoundValue element{.type = array.type.empty() ? "" : array.type.substr(1)};
  const auto items =
      array.kind == BoundValue::Kind::kText ? SimpleArrayElements(array.text) : std::nullopt;
  if (!items) {
    // Unless it is taken for the caller, it could also be empty.
    if (!context.translation.Grants(Assumption::kBoundValue)) return std::nullopt;
    return std::vector{TermOfBoundValue(element, reference, context)};
  }
  std::vector<Term> terms;
  for (const std::string& item : *items) {
    element.kind = AsciiLower(item) == "null" ? BoundValue::Kind::kNull : BoundValue::Kind::kText;
    element.text = item;
    terms.push_back(TermOfBoundValue(element, reference, context));
  }
  return terms;
}

}  // namespace gtest_ctx::scope
