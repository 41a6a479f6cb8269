// Arms that read different copies of the records are only comparable when the copies agree.
#ifndef GTEST_CTX_HARNESS_PARITY_H_
#define GTEST_CTX_HARNESS_PARITY_H_

#include <string>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/entity_model.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::harness {

// Compares each copy that the arm reads, be it a wide table or a table in a database of its own,
// with the records in `original`. Throws BadInput when they differ, or when none can be compared.
// Returns a sentence for each table that was not compared in full.
std::vector<std::string> CheckParity(const Suite& suite, const EntityModel* entities,
                                     const Database& original, const ArmEntry& arm,
                                     const Database& arms_view);

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_PARITY_H_
