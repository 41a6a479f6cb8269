// The server gives a parameter of no declared type the type that its first use calls for, which can
// change the value that the other uses see: '07' becomes 7. So it is as good as a literal only if
// it is used once, or every use calls for the same type.
#ifndef GTEST_CTX_SCOPE_PARAMETER_USES_H_
#define GTEST_CTX_SCOPE_PARAMETER_USES_H_

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>

#include "scope/term.h"

namespace gtest_ctx::scope {

class ParameterUses {
 public:
  void Add(const ParameterUse& use) { types_[use.number].try_emplace(use.offset, Type::kOpaque); }

  // Does nothing unless the term is such a use.
  void NoteReadAs(const Term& term, Type type) {
    if (term.type != Type::kLiteral || term.parameter.number == 0) return;
    types_[term.parameter.number][term.parameter.offset] = type;
  }

  // The numbers of those whose uses may differ.
  std::set<std::size_t> Ambiguous() const {
    std::set<std::size_t> numbers;
    for (const auto& [number, uses] : types_) {
      const Type first = uses.begin()->second;
      const auto agrees = [&](const auto& use) { return use.second == first && !IsOpaque(first); };
      if (uses.size() > 1 && !std::ranges::all_of(uses, agrees)) numbers.insert(number);
    }
    return numbers;
  }

 private:
  std::map<std::size_t, std::map<std::size_t, Type>> types_;  // By number, then by offset.
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_PARAMETER_USES_H_
