// The policy and the schema's keys, turned into what each column says about its row's owner.
#ifndef GTEST_CTX_SCOPE_OWNERSHIP_H_
#define GTEST_CTX_SCOPE_OWNERSHIP_H_

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "gtest_ctx/scope_policy.h"
#include "scope/schema.h"

namespace gtest_ctx::scope {

// A set of values: those that a column has in the caller's rows. With no table, the subject alone.
struct KeySet {
  const Relation* table = nullptr;
  std::size_t column = 0;

  friend bool operator==(const KeySet&, const KeySet&) = default;
  friend bool operator<(const KeySet& a, const KeySet& b) {
    return a.table == b.table ? a.column < b.column : std::less<>()(a.table, b.table);
  }
};

struct OwnerKeys {
  std::set<KeySet> proofs;   // A row whose value is in one of these is the caller's.
  std::set<KeySet> follows;  // In a row of the caller's, the value is NULL or in all of these.

  friend bool operator==(const OwnerKeys&, const OwnerKeys&) = default;
};

struct TableOwnership {
  enum class Kind { kPublic, kOwned };

  Kind kind = Kind::kPublic;
  std::string owner_column = {};
  std::string link = {};  // "accounts.account_id", when it is owned through that.
  std::map<std::string, OwnerKeys> keys = {};
  // The same if every foreign key held for every row.
  std::map<std::string, OwnerKeys> assumed_keys = {};
  std::string doubt = {};
};

// Has the tables that the policy lists, with their partitions and heirs.
using Ownership = std::map<const Relation*, TableOwnership>;

Ownership DeriveOwnership(const Schema& schema, const ScopePolicy& policy);

// The subject as its columns would print it, such as a UUID in lower case.
std::string CanonicalSubject(const std::string& subject, const std::set<Type>& column_types);
std::set<Type> SubjectTypes(const Ownership& ownership);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_OWNERSHIP_H_
