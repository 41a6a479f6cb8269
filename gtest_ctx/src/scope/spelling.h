// One text for a test of a row's columns, whatever the row is called.
#ifndef GTEST_CTX_SCOPE_SPELLING_H_
#define GTEST_CTX_SCOPE_SPELLING_H_

#include <functional>
#include <optional>
#include <string>

#include "scope/schema.h"
#include "scope/syntax.h"

namespace gtest_ctx::scope {

// Spells a ColumnRef or a ParamRef, or refuses it.
using LeafSpeller = std::function<std::optional<std::string>(const Tree& node)>;

// Tests that are spelled alike have the same outcome on any row, under the session's search path.
// Nothing for one that may depend on more than its leaves and the clock.
std::optional<std::string> SpellTest(const Tree& node, bool outcome, const Schema& schema,
                                     const LeafSpeller& leaf);

// Stands for the subject in a rule's spelling. No statement can hold it.
inline constexpr std::string_view kSubjectSpelling("\0", 1);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_SPELLING_H_
