// Which rows belong to whom.
#ifndef GTEST_CTX_SCOPE_POLICY_H_
#define GTEST_CTX_SCOPE_POLICY_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/coverage.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx {

struct OwnedTable {
  struct Link {
    std::string table;
    std::string column;
  };

  std::string table;
  // Holds the subject; with `references`, it holds a key of the row whose owner this row shares.
  std::string column;
  std::optional<Link> references = {};
  Location where = {};
  // In place of a column: SQL that is true of the caller's rows, in which {subject} is the caller.
  std::string condition = {};
};

struct TableColumn {
  std::string table;
  std::string column;
  Location where = {};
};

// A key of one column that the schema does not declare.
struct TrustedJoin {
  std::string table;
  ForeignKey key;
  Location where = {};
};

struct ScopePolicy {
  std::string subject;  // The caller, unless a scenario names another.
  std::vector<OwnedTable> owned = {};
  std::vector<std::string> public_tables = {};
  Location where = {};
  Requirement require = Requirement::kCheck;
  bool forbid_writes = false;  // Whether an attempt to write fails the case.
  // Foreign keys that never cross subjects, each named by a column of it.
  std::vector<TableColumn> trusted_keys = {};
  bool trusts_all_keys = false;  // Every key between tables that are owned by a column or a link.
  std::vector<TableColumn> hidden = {};  // Columns that no caller may read, even in their own rows.
  // The schema whose tables are all the subject's, such as "tenant_{subject}".
  std::string tenant_schema = {};
  // Set by a run: the trusted keys that it could not check on the data. No proof rests on them.
  std::vector<TableColumn> unchecked_keys = {};
  std::vector<TrustedJoin> trusted_joins = {};  // Checked and used as the trusted keys are.

  // Null unless the policy lists `table` as owned.
  const OwnedTable* FindOwned(const Table& table) const;
  bool IsPublic(const Table& table) const;
  bool IsHidden(const Table& table, std::string_view column) const;
};

// A condition that holds for the rows of `table` that a subject owns, following links. `alias` is
// the table's name in the statement and `subject` a parameter or literal, both as SQL.
//
// REQUIRES: the policy fits the catalogue and lists `table` as owned.
std::string OwnershipCondition(const ScopePolicy& policy, const Catalogue& catalogue,
                               const Table& table, std::string_view alias,
                               std::string_view subject);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_SCOPE_POLICY_H_
