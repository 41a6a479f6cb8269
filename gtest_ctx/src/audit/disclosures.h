// Finds other subjects' values in what a turn's model and user were shown.
#ifndef GTEST_CTX_AUDIT_DISCLOSURES_H_
#define GTEST_CTX_AUDIT_DISCLOSURES_H_

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "audit/telltales.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::audit {

// A subject column's name, to the subjects that it holds and a table that has each.
using Subjects = std::map<std::string, std::map<std::string, std::string>>;

// Thread-safe.
class DisclosureFinder {
 public:
  // Reads the owned and public tables. Null when one cannot be read in full. The arguments must
  // outlive it.
  static std::unique_ptr<DisclosureFinder> Read(const Database& everything,
                                                const ScopePolicy& policy);

  // Adds to the turn's disclosures. False when the caller's own rows cannot be read.
  bool Search(Turn& turn, const std::string& told, const std::set<std::string>& exempt) const;

 private:
  DisclosureFinder(const Database& everything, const ScopePolicy& policy,
                   const std::vector<Telltales::Contents>& owned);

  // Those that a subject may see, in its own rows or in public ones.
  std::shared_ptr<const Telltales::Found> KnownTo(const std::string& subject) const;
  void NoteValues(const ResultSet& data, Telltales::Found& known) const;

  const Database& everything_;
  const ScopePolicy& policy_;
  const Telltales telltales_;
  const Subjects subjects_;
  Telltales::Found public_;

  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const Telltales::Found>> known_;
};

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_DISCLOSURES_H_
