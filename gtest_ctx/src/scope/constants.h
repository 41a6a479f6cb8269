// Values that are known before a statement runs: literals, settings, and what is made from them.
// Each function gives an unknown term when it cannot be sure.
#ifndef GTEST_CTX_SCOPE_CONSTANTS_H_
#define GTEST_CTX_SCOPE_CONSTANTS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scope/term.h"

namespace gtest_ctx::scope {

// A text or a quoted constant that cannot be NULL.
bool IsKnownText(const Term& term);

// The elements of '{a,"b c"}', if it has some, and no inner arrays. "null" is NULL.
std::optional<std::vector<std::string>> SimpleArrayElements(std::string_view text);

// The elements of a JSON array, if it has only integers, or only strings with no escapes.
std::vector<Term> JsonElements(const Term& array);

// What a constant's text means as a boolean, if it is spelt in one of the usual ways.
std::optional<bool> TruthOf(const Term& constant);

// These follow PostgreSQL's rules. A value that makes the statement fail counts as NULL.
Term CastConstant(Term constant, Type type);
Term CoalesceConstants(const std::vector<Term>& terms);
Term NullIfConstants(Term left, const Term& right);
// The member at the end of `path`, as `type`: text or JSON.
Term JsonField(const Term& document, const std::vector<std::string>& path, Type type);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_CONSTANTS_H_
