// Decides which foreign keys the policy can trust.
#ifndef GTEST_CTX_CLI_INIT_KEYS_H_
#define GTEST_CTX_CLI_INIT_KEYS_H_

#include <string>
#include <vector>

#include "db/source.h"
#include "gtest_ctx/scope_policy.h"
#include "types/trusted_key.h"

namespace gtest_ctx::init {

struct InferredPolicy;

enum class KeyEvidence { kHolds, kNoRows, kCrosses, kUnreadable };

// REQUIRES: the key is among the policy's TrustableKeys.
KeyEvidence EvidenceOn(const TableKey& key, const ScopePolicy& policy, db::Source& source);

struct KeyFindings {
  struct Distrusted {
    std::string name;
    KeyEvidence evidence;
  };

  int confirmed = 0;  // Declared and trusted keys that the user's own rows confirm.
  int untested = 0;   // Declared and trusted keys that no such row uses.
  std::vector<Distrusted> distrusted = {};
};

// Sets the policy's trusted keys and joins, and drops the alternative links that they settle.
// `given` is the user's data, and `loaded` the same with any seeded rows.
KeyFindings TrustKeys(InferredPolicy& scope, db::Source& given, db::Source& loaded);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_KEYS_H_
