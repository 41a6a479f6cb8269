#include "scope/form.h"

#include <algorithm>
#include <utility>

namespace gtest_ctx::scope {
namespace {

template <typename Connective>
bool IsEmpty(const Condition& condition) {
  const auto* connective = std::get_if<Connective>(&condition.rule);
  return connective != nullptr && connective->parts.empty();
}

// An empty `Connective` changes nothing, and an empty `Opposite` decides the matter.
template <typename Connective, typename Opposite>
Condition Connect(std::vector<Condition> parts) {
  if (std::ranges::any_of(parts, IsEmpty<Opposite>)) return {Opposite{}};
  std::erase_if(parts, IsEmpty<Connective>);
  if (parts.size() == 1) return std::move(parts.front());
  return {Connective{std::move(parts)}};
}

// A braced list would copy them.
std::vector<Condition> PairOf(Condition first, Condition second) {
  std::vector<Condition> pair;
  pair.reserve(2);
  pair.push_back(std::move(first));
  pair.push_back(std::move(second));
  return pair;
}

}  // namespace

Condition Always() { return {AllOf{}}; }
Condition Never() { return {AnyOf{}}; }
Condition All(std::vector<Condition> parts) { return Connect<AllOf, AnyOf>(std::move(parts)); }
Condition Any(std::vector<Condition> parts) { return Connect<AnyOf, AllOf>(std::move(parts)); }

Condition Both(Condition first, Condition second) {
  return All(PairOf(std::move(first), std::move(second)));
}

Condition Either(Condition first, Condition second) {
  return Any(PairOf(std::move(first), std::move(second)));
}

Condition Marked(Var var, Marks marks) { return {Has{var, marks}}; }

Condition Same(Var a, Var b) {
  return Both({Passes{a, b, kEveryMark}}, {Passes{b, a, kEveryMark}});
}

Condition AllNull(const std::vector<Var>& vars) {
  std::vector<Condition> parts;
  for (const Var var : vars) parts.push_back(Marked(var, kNull));
  return All(std::move(parts));
}

}  // namespace gtest_ctx::scope
