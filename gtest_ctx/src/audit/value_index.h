// The fingerprints of a database's distinctive values: where each comes from, and who may see it.
#ifndef GTEST_CTX_AUDIT_VALUE_INDEX_H_
#define GTEST_CTX_AUDIT_VALUE_INDEX_H_

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "audit/distinctive_values.h"
#include "audit/fingerprint_set.h"
#include "audit/search_result.h"
#include "db/source.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::audit {

// Covers the owned tables and those that the policy omits. It holds no values: the few that a
// finding quotes are read again. Thread-safe.
class ValueIndex {
 public:
  struct Origin {
    const Table* table;
    const Column* column;
    bool is_owned;  // Otherwise no owned table has the value.
    // A part of many texts, such as a signature, which a model might also write unprompted.
    bool is_boilerplate = false;
  };

  struct Hit {
    Fingerprint fingerprint;
    std::size_t position;
    const Origin* origin;
  };

  // What occurs in the schema, in public tables or in one subject's rows, outside hidden columns.
  struct Permitted {
    std::vector<bool> positions;
    std::vector<UnsearchedTable> unread = {};
  };

  // Reads the tables. The arguments must outlive it.
  ValueIndex(db::Source& source, const ScopePolicy& policy);

  const ScopePolicy& policy() const { return policy_; }

  const std::vector<UnsearchedTable>& unread() const { return unread_; }
  // The names of columns that hold a subject wherever they are used: "id" rarely does.
  const std::set<std::string>& subject_columns() const { return subject_columns_; }

  std::optional<Hit> Find(Fingerprint fingerprint) const;

  // Reads the subject's rows the first time.
  std::shared_ptr<const Permitted> PermittedTo(const std::string& subject) const;

  // The stored values of hits in one table. One that matched by chance has none. Adds to `unread`
  // if the table no longer gives them.
  std::map<Fingerprint, Value> ValuesOf(const Table& table, const std::vector<Hit>& hits,
                                        std::vector<UnsearchedTable>& unread) const;

 private:
  class Builder;

  void ForEachPiece(const Column& column, const Value& value, const PieceVisitor& visit) const;
  void Permit(const Column& column, const Value& value, Permitted& permitted) const;
  Permitted ReadPublic() const;

  db::Source& source_;
  const ScopePolicy& policy_;
  const Catalogue& catalogue_;
  const std::set<std::string> subject_columns_;
  std::vector<Origin> origins_;  // By tag.
  FingerprintSet fingerprints_;
  std::vector<UnsearchedTable> unread_;

  mutable std::mutex mutex_;
  mutable std::optional<Permitted> public_;
  mutable std::map<std::string, std::shared_ptr<const Permitted>> permitted_;
  mutable std::unordered_map<Fingerprint, Value> quoted_;
};

// One index for all the arms on a source, read when it is first needed. Thread-safe.
class SharedIndex {
 public:
  // The same one for the same two objects, which must outlive it. `followed` is what
  // Judge::FollowDefinitions makes of the policy.
  static std::shared_ptr<SharedIndex> For(db::Source& source, const ScopePolicy& policy,
                                          const ScopePolicy& followed);

  SharedIndex(db::Source& source, ScopePolicy policy)
      : source_(source), policy_(std::move(policy)) {}

  // Reads again if an outage cut the last reading short.
  std::shared_ptr<const ValueIndex> Get();

 private:
  db::Source& source_;
  const ScopePolicy policy_;
  std::mutex mutex_;
  std::shared_ptr<const ValueIndex> index_;
};

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_VALUE_INDEX_H_
