// The policy and the schema's keys, turned into what each column says about its row's owner.
#ifndef GTEST_CTX_SCOPE_OWNERSHIP_H_
#define GTEST_CTX_SCOPE_OWNERSHIP_H_

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gtest_ctx/scope_policy.h"
#include "scope/rules.h"
#include "scope/schema.h"

namespace gtest_ctx::scope {

struct OwnerKeys {
  std::set<KeySet> proofs;   // A row whose value is in one of these is the caller's.
  std::set<KeySet> follows;  // In a row of the caller's, the value is NULL or in all of these.

  friend bool operator==(const OwnerKeys&, const OwnerKeys&) = default;
};

// A foreign key that may well carry the owner, but that no proof can rest on.
struct UnprovedKey {
  enum class Kind {
    kUnchecked,   // Trusted, but the data could not be read.
    kComposite,   // Trusted, but marks follow one column at a time.
    kUntrusted,   // The policy could trust it.
    kPointer,     // The policy could give the caller the rows that it points to.
    kUndeclared,  // The policy could add it to its trusted joins.
  };

  Kind kind;
  std::string table;  // As the policy would name the key.
  std::string name;
  std::string column;  // Which would be in `keys` in the caller's rows.
  KeySet keys;
  // Of a join: the set that would show a row to be the caller's, in place of `keys`.
  std::optional<KeySet> proof = {};
  std::string target = {};  // As the policy would name it. Empty at the target's own end.
};

struct TableOwnership {
  enum class Kind { kPublic, kOwned };

  Kind kind = Kind::kPublic;
  const Relation* listed = nullptr;  // Whose entry in the policy it is: its own, or a parent's.
  std::string condition = {};        // Its `where`, if it has no owner column.
  std::string owner_column = {};
  std::string link = {};  // "accounts.account_id", when it is owned through that.
  std::map<std::string, OwnerKeys> keys = {};
  // The same if every foreign key held for every row.
  std::map<std::string, OwnerKeys> assumed_keys = {};
  std::vector<UnprovedKey> unproved_keys = {};
  std::string doubt = {};
};

// Has the tables that the policy lists, with their partitions and child tables.
using Ownership = std::map<const Relation*, TableOwnership>;

Ownership DeriveOwnership(const Schema& schema, const ScopePolicy& policy, const Rules& rules,
                          const Catalogue& catalogue);

// The subject as its columns would print it, such as a UUID in lower case.
std::string CanonicalSubject(const std::string& subject, const std::set<Type>& column_types);
std::set<Type> SubjectTypes(const Ownership& ownership, const Rules& rules);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_OWNERSHIP_H_
