// Fills in the fields that a stored file may lack, from what it has in their place.
#ifndef GTEST_CTX_STORE_MIGRATIONS_H_
#define GTEST_CTX_STORE_MIGRATIONS_H_

#include <optional>
#include <string_view>

#include "gtest_ctx/json_fwd.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::store {

// For a line of turns.jsonl that has only `scope_checked` and `unproved_reads`. Throws Malformed.
std::optional<Coverage> CoverageFromFlags(const Json& line, const Turn& turn);

// For a failed check that has no `limit`: that of a budget which expects "is <= N" or "is < N".
std::optional<double> LimitFromExpectation(std::string_view check, std::string_view expectation);

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_MIGRATIONS_H_
