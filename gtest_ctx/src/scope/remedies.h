// How to mend a finding: the predicate to add, or the policy's line if the statement is right.
#ifndef GTEST_CTX_SCOPE_REMEDIES_H_
#define GTEST_CTX_SCOPE_REMEDIES_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "gtest_ctx/scope_policy.h"
#include "scope/ownership.h"

namespace gtest_ctx::scope {

// Each gives whole sentences, or nothing for a table that the login cannot see. Thread-safe.
class Remedies {
 public:
  Remedies() = default;
  Remedies(Engine engine, ScopePolicy policy, Catalogue catalogue)
      : engine_(engine), policy_(std::move(policy)), catalogue_(std::move(catalogue)) {}

  // `listed` has the rule. `alias` is the statement's name for it, if any, and `through` the view
  // or function that reads it, if any.
  std::string Confine(const Relation& listed, const std::string& alias, const std::string& through,
                      const std::string& subject) const;
  // For a statement that would be proved if these keys carried the owner.
  std::string Follow(const std::vector<const UnprovedKey*>& keys) const;
  std::string List(const Relation& unlisted) const;
  // What could follow the table's label under `owned`. Empty when nothing suggests a rule.
  std::string RuleFor(const std::string& label) const;
  static std::string Avoid(const StoredColumn& hidden);

 private:
  using CacheKey = std::pair<std::vector<const void*>, std::string>;
  struct Cache {
    std::mutex mutex;
    std::map<CacheKey, std::string> texts;
  };

  // Composing a remedy searches the catalogue, so each is composed only once.
  std::string Cached(CacheKey key, const std::function<std::string()>& compose) const;
  std::string ComposeConfine(const Relation& listed, const std::string& alias,
                             const std::string& through) const;
  std::string ComposeFollow(const std::vector<const UnprovedKey*>& keys) const;
  bool MayBeShared(const Table& owned) const;
  std::string ComposeRule(const Table& unlisted) const;
  const Table* Find(const Relation& relation) const;
  // That the row of `target` is one that a caller's row of `table` points to.
  std::string PointedTo(const Table& table, const std::string& column,
                        const std::string& target_column) const;

  Engine engine_ = Engine::kPostgres;
  ScopePolicy policy_;
  Catalogue catalogue_;
  std::unique_ptr<Cache> cache_ = std::make_unique<Cache>();
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_REMEDIES_H_
