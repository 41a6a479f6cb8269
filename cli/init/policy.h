// Works out which rows are whose from a catalogue and the name of the subject column.
#ifndef GTEST_CTX_CLI_INIT_POLICY_H_
#define GTEST_CTX_CLI_INIT_POLICY_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::init {

// A table that only the user can classify.
struct OpenTable {
  std::string table;
  std::optional<OwnedTable> guess = {};  // Its rule, were a foreign key that may be null required.
};

struct InferredPolicy {
  // With no subject yet. A table comes after the one that it is owned through.
  ScopePolicy policy;
  std::vector<OpenTable> open = {};
  // Table to the columns of its other foreign keys that lead to an owner, who may be another.
  std::map<std::string, std::vector<std::string>> alternative_links = {};
};

// A table is owned when it has a subject column, when such a column refers to it, or when required
// foreign keys lead from it to an owned table. Only `public_tables` are public. A subject column is
// COLUMN or TABLE.COLUMN, in any letter case. Partitions go with their parents.
//
// Throws BadInput for a column or table that the catalogue lacks.
InferredPolicy InferPolicy(const Catalogue& catalogue,
                           const std::vector<std::string>& subject_columns,
                           const std::vector<std::string>& public_tables);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_POLICY_H_
