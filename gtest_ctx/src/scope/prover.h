// The proof: every row of an owned table that can affect the result is the caller's.
//
// It walks down from the result, carrying marks that all the rows that matter must have. The marks
// follow from conditions that hold in any database, so a row without them has no effect either
// with or without the other subjects' rows.
#ifndef GTEST_CTX_SCOPE_PROVER_H_
#define GTEST_CTX_SCOPE_PROVER_H_

#include <vector>

#include "scope/effort.h"
#include "scope/form.h"

namespace gtest_ctx::scope {

struct Unconfined {
  const TableRead* read;
  const BlockRead* through = nullptr;  // The outermost view, function or policy on the way.
};

// Each table's first occurrence for which there is no proof. Throws Undecidable when the effort
// runs out before it has found one.
std::vector<Unconfined> FindUnconfined(const Block& statement, Effort& effort);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_PROVER_H_
