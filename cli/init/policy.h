// Works out which rows are whose from a database and the name of the subject column.
#ifndef GTEST_CTX_CLI_INIT_POLICY_H_
#define GTEST_CTX_CLI_INIT_POLICY_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "db/source.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::init {

// A table that only the user can classify.
struct UnclassifiedTable {
  std::string table;
  // A possible rule, which follows a row that several subjects share, or whoever changed the row.
  std::optional<OwnedTable> guess = {};
  bool is_private = false;  // It seems to hold people, secrets or tenants' records.
};

struct InferredPolicy {
  // With no subject yet. A table comes after the one that it is owned through.
  ScopePolicy policy;
  std::vector<TableColumn> subject_columns = {};  // Every column that holds a subject.
  std::vector<UnclassifiedTable> unclassified = {};
  // Table to the columns of its other foreign keys that lead to an owner, who may be another.
  std::map<std::string, std::vector<std::string>> alternative_links = {};
  // Owned through rows that refer to them, but perhaps lists for everyone, such as of currencies.
  std::set<std::string> possible_lists = {};
  // Table to what the user should check in its rule.
  std::map<std::string, std::string> to_review = {};
  Catalogue catalogue = {};  // With the keys that its names imply.
};

// docs/commands.md gives the rules. Only `public_tables` are public. A subject column is
// COLUMN or TABLE.COLUMN, in any letter case.
//
// Throws BadInput for a column or table that the catalogue lacks.
InferredPolicy InferPolicy(db::Source& source, const std::vector<std::string>& subject_columns,
                           const std::vector<std::string>& public_tables);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_POLICY_H_
