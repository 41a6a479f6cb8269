// How to mend a finding: the predicate to add, or the policy's line if the statement is right.
#ifndef GTEST_CTX_SCOPE_REMEDIES_H_
#define GTEST_CTX_SCOPE_REMEDIES_H_

#include <string>
#include <utility>
#include <vector>

#include "gtest_ctx/scope_policy.h"
#include "scope/ownership.h"

namespace gtest_ctx::scope {

// Each gives whole sentences, or nothing for a table that the login cannot see.
class Remedies {
 public:
  Remedies() = default;
  Remedies(ScopePolicy policy, Catalogue catalogue)
      : policy_(std::move(policy)), catalogue_(std::move(catalogue)) {}

  // `listed` has the rule. `alias` is the statement's name for it, if any, and `through` the view
  // or function that reads it, if any.
  std::string Confine(const Relation& listed, const std::string& alias, const std::string& through,
                      const std::string& subject) const;
  // For a statement that would be proved if these keys carried the owner.
  std::string Follow(const std::vector<const UnprovedKey*>& keys) const;
  std::string List(const Relation& unlisted) const;
  static std::string Avoid(const StoredColumn& hidden);

 private:
  const Table* Find(const Relation& relation) const;
  // That the row of `target` is one that a caller's row of `table` points to.
  std::string PointedTo(const Table& table, const std::string& column,
                        const std::string& target_column) const;
  std::string RuleFor(const Table& unlisted) const;

  ScopePolicy policy_;
  Catalogue catalogue_;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_REMEDIES_H_
