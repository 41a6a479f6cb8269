// What is known of any one element of an array that a query makes, as in `team = ANY (my_teams())`.
// Nothing here reads a table or notes a doubt for the statement: the array's own lowering does
// that.
#include <optional>
#include <string_view>
#include <utility>

#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

// The array under any casts and coalesce(..., '{}').
const Tree& BareArray(const Tree& array) {
  for (const Tree* node = &array;;) {
    const Tree& alternatives = At(At(*node, "CoalesceExpr"), "args");
    if (KindOf(*node) == "TypeCast") {
      node = &At(BodyOf(*node), "arg");
    } else if (alternatives.size() == 2 && IsEmptyArray(alternatives.back())) {
      node = &alternatives.front();
    } else {
      return *node;
    }
  }
}

// `member` is one of BareArray(array).
Term CastMember(Term member, const Tree& array, const Context& context) {
  const Effort::Level level(context.translation.effort());
  const Tree& body = BodyOf(array);
  if (&BareArray(array) == &array) return member;
  if (KindOf(array) == "TypeCast") {
    if (!At(body, "typeName").contains("arrayBounds")) return {};
    return Cast(CastMember(std::move(member), At(body, "arg"), context), At(body, "typeName"),
                context, /*element=*/true);
  }
  // The empty array's type is the other's too.
  return CastMember(CastMember(std::move(member), At(body, "args").front(), context),
                    At(body, "args").back(), context);
}

std::optional<Member> MemberFrom(const Use& use, const Context& context) {
  if (use.columns.size() != 1) return std::nullopt;
  return Member{{Yields{use}}, context.builder->TermOf(use.columns.front())};
}

std::optional<Member> MemberOfBareArray(const Tree& array, const Context& context) {
  const Tree& body = BodyOf(array);
  if (KindOf(array) == "FuncCall") {
    const std::optional<Use> use = OpenMembersOfCall(body, context);
    return use ? MemberFrom(*use, context) : std::nullopt;
  }
  const std::string_view link = TextAt(body, "subLinkType");
  if (link != "ARRAY_SUBLINK" && link != "EXPR_SUBLINK") return std::nullopt;
  const Tree& select = BodyOf(At(body, "subselect"));
  const Block& rows =
      link == "ARRAY_SUBLINK" ? LowerQuery(select, context) : LowerMembersOfQuery(select, context);
  return MemberFrom(context.builder->Open(rows), context);
}

}  // namespace

std::optional<Member> LowerMember(const Tree& array, const Context& context) {
  const Effort::Level level(context.translation.effort());
  std::optional<Member> member = MemberOfBareArray(BareArray(array), context);
  if (member) member->value = CastMember(std::move(member->value), array, context);
  return member;
}

const Block& LowerMembersOfQuery(const Tree& select, const Context& outer) {
  Builder builder(outer.translation);
  const Context context = outer.Inside(builder);
  const Tree& targets = At(select, "targetList");
  if (targets.size() != 1 || select.contains("withClause") || select.contains("groupClause")) {
    return builder.block();
  }
  const Tree& array = At(BodyOf(targets.front()), "val");
  const Tree& call = At(BareArray(array), "FuncCall");
  if (!call.contains("over") && At(call, "args").size() == 1 &&
      CallsBuiltIn(call, "array_agg", context)) {
    const Names from = LowerFrom(select, context);
    const Scope scope{.outer = context.scope, .names = {&from}};
    const Context rows = context.Seeing(scope);
    if (const Tree& where = At(select, "whereClause"); !where.is_null()) {
      rows.stage->holds.push_back(LowerTest(where, true, rows));
    }
    builder.AddColumn(
        "", builder.Hold(CastMember(LowerValue(At(call, "args").front(), rows), array, rows)));
  } else if (!select.contains("fromClause")) {
    if (std::optional<Member> member = LowerMember(array, context)) {
      context.stage->holds.push_back(std::move(member->holds));
      builder.AddColumn("", builder.Hold(member->value));
    }
  }
  return builder.block();
}

}  // namespace gtest_ctx::scope
