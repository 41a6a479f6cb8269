// Values that come from the session: its settings and its role.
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

}  // namespace gtest_ctx::scope
