// Questions about a table's ownership rule. Ask these rather than read OwnedTable's fields: each
// answers with nothing for a kind of rule that it does not apply to.
#ifndef GTEST_CTX_TYPES_OWNERSHIP_RULE_H_
#define GTEST_CTX_TYPES_OWNERSHIP_RULE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx {

enum class RuleKind { kSubjectColumn, kLink, kCondition };

RuleKind KindOfRule(const OwnedTable& rule);

// The column that holds the subject itself.
std::optional<std::string> SubjectColumn(const OwnedTable& rule);

// Whether it is that column, or the only one that a `where` compares with the subject.
bool NamesSubject(const OwnedTable& rule, const std::string& column);

// A row has the owner of the row in `parent` whose `parent_column` equals its `column`.
struct OwnerLink {
  std::string column;
  std::string parent;
  std::string parent_column;
};
std::optional<OwnerLink> LinkOf(const OwnedTable& rule);

// The one column that decides a row's owner, in either of those ways.
std::optional<std::string> OwnerColumn(const OwnedTable& rule);

// Whether it is that column, or a `where` mentions it.
bool MayDecideOwner(const OwnedTable& rule, const std::string& column);

// Whether the policy hides the column, or it is a view's or a partition's of the same name.
bool MayBeHidden(const ScopePolicy& policy, const Table& table, const std::string& column);

// The table's rule, then that of each table that its links lead through. Empty unless it is owned.
// REQUIRES: the links do not go round in a circle.
std::vector<const OwnedTable*> RuleChain(const ScopePolicy& policy, const Catalogue& catalogue,
                                         const Table& table);
// Whether that chain ends in a `where`.
bool IsOwnedByCondition(const ScopePolicy& policy, const Catalogue& catalogue, const Table& table);

// All that the rule says. Stored runs hold a hash of it.
std::vector<std::string> RuleIdentity(const OwnedTable& rule);

// OwnershipCondition as a prompt shows it, with no aliases or casts.
std::string ReadableOwnershipCondition(const ScopePolicy& policy, const Catalogue& catalogue,
                                       const Table& table, std::string_view subject, Engine engine);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_OWNERSHIP_RULE_H_
