#include "scope/policy_keys.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "scope/likely_joins.h"
#include "types/ownership_rule.h"
#include "types/tenant_schema.h"
#include "types/trusted_key.h"

namespace gtest_ctx::scope {
namespace {

class KeyClassifier {
 public:
  KeyClassifier(const Schema& schema, const ScopePolicy& policy, const Catalogue& catalogue)
      : schema_(schema),
        policy_(policy),
        trustable_(TrustableKeys(policy, catalogue)),
        trusted_(TrustedKeys(policy, catalogue)) {}

  void Add(const TableKey& key) {
    const Relation* table = schema_.Find(*key.table);
    const Relation* target = schema_.Find(*key.target);
    const OwnedTable* target_rule = policy_.FindOwned(*key.target);
    if (table == nullptr || target == nullptr || target_rule == nullptr) return;
    const Reference reference{schema_.FoldAll(key.key->columns), target->id,
                              schema_.FoldAll(key.key->target_columns)};

    std::optional<UnprovedKey::Kind> kind;
    if (std::ranges::count(trusted_, key) == 0) {
      if (reference.columns.size() > 1) {
        AddUnenforced(key, *table, *target, reference);
        return;
      }
      const std::optional<OwnerLink> link = LinkOf(*target_rule);
      const bool is_pointed_to = link && link->column == key.key->target_columns.front();
      const bool can_trust = !is_pointed_to && std::ranges::count(trustable_, key) > 0;
      kind = can_trust ? UnprovedKey::Kind::kUntrusted : UnprovedKey::Kind::kPointer;
    } else if (IsUnchecked(key)) {
      kind = UnprovedKey::Kind::kUnchecked;
    } else {
      keys.trusted.emplace_back(table, reference);
      if (reference.columns.size() > 1) kind = UnprovedKey::Kind::kComposite;
    }
    if (kind && !JoinsSubjects(key)) AddUnproved(*kind, key, *table, *target, reference);
  }

  // `joined` are the keys of one join.
  void AddJoin(const std::vector<TableKey>& joined, bool is_trusted) {
    for (const TableKey& key : joined) {
      const Relation* table = schema_.Find(*key.table);
      const Relation* target = schema_.Find(*key.target);
      if (table == nullptr || target == nullptr) continue;
      const auto from = table->Position(schema_.Fold(key.key->columns.front()));
      const auto to = target->Position(schema_.Fold(key.key->target_columns.front()));
      if (!from || !to) continue;
      const bool types_agree = Comparable(table->columns[*from].type, target->columns[*to].type);
      const auto [targets, sources] = SetsOfJoin(*key.key, {target, *to});
      const JoinEnd start{table, table->columns[*from].name, sources, targets, types_agree};
      const JoinEnd end{target, target->columns[*to].name, targets, sources, types_agree};
      if (is_trusted && !IsUnchecked(key)) {
        keys.joined.insert(keys.joined.end(), {start, end});
        continue;
      }
      const auto kind = is_trusted ? UnprovedKey::Kind::kUnchecked : UnprovedKey::Kind::kUndeclared;
      AddUnprovedEnd(kind, key, start, key.key->target + "." + key.key->target_columns.front());
      AddUnprovedEnd(kind, key, end, "");
    }
  }

  PolicyKeys keys;

 private:
  // The caller's values of the target, and those of every column that is joined to it. All joins
  // to one target share the two, as a statement has few marks to spend.
  std::pair<KeySet, KeySet> SetsOfJoin(const ForeignKey& join, KeySet targets) {
    const auto new_set = [&] { return KeySet{targets.table, targets.column, --serial_}; };
    const auto [found, is_new] = sets_.try_emplace({join.target, join.target_columns.front()});
    if (is_new) found->second = {join.target == kAnyTable ? new_set() : targets, new_set()};
    return found->second;
  }

  void AddUnprovedEnd(UnprovedKey::Kind kind, const TableKey& key, const JoinEnd& end,
                      const std::string& target) {
    if (!unproved_ends_.emplace(kind, end.table, end.column, end.own).second) return;
    keys.unproved[end.table].push_back({kind, key.table->label, key.key->columns.front(),
                                        end.column, end.own, end.others, target});
  }

  bool IsUnchecked(const TableKey& key) const {
    return std::ranges::any_of(policy_.unchecked_keys, [&](const TableColumn& entry) {
      return entry.table == key.table->label && entry.column == key.NamingColumn(policy_);
    });
  }

  // Then a join along it is proved without it.
  bool JoinsSubjects(const TableKey& key) const {
    for (std::size_t i = 0; i < key.key->columns.size(); ++i) {
      if (SubjectColumn(*policy_.FindOwned(*key.table)) == key.key->columns[i] &&
          SubjectColumn(*policy_.FindOwned(*key.target)) == key.key->target_columns[i]) {
        return true;
      }
    }
    return false;
  }

  // A key of several columns that only trust would make the judge follow, along a unique one.
  void AddUnenforced(const TableKey& key, const Relation& table, const Relation& target,
                     const Reference& reference) {
    const bool is_enforced = std::ranges::any_of(table.references, [&](const Reference& declared) {
      return declared.enforced && declared.columns == reference.columns;
    });
    if (is_enforced || std::ranges::count(trustable_, key) == 0) return;
    for (std::size_t i = 0; i < reference.columns.size(); ++i) {
      const auto to = target.Position(reference.target_columns[i]);
      const bool is_complete = std::ranges::all_of(table.columns, [&](const Attribute& other) {
        return other.not_null || other.name == reference.columns[i] ||
               std::ranges::count(reference.columns, other.name) == 0;
      });
      if (!to || !target.columns[*to].unique || !is_complete) continue;
      AddUnproved(UnprovedKey::Kind::kUntrusted, key, table, target,
                  {{reference.columns[i]}, target.id, {reference.target_columns[i]}});
    }
  }

  void AddUnproved(UnprovedKey::Kind kind, const TableKey& key, const Relation& table,
                   const Relation& target, const Reference& reference) {
    for (std::size_t i = 0; i < reference.columns.size(); ++i) {
      const std::optional<std::size_t> position = target.Position(reference.target_columns[i]);
      if (!position) continue;
      UnprovedKey step{kind, key.table->label, key.NamingColumn(policy_), reference.columns[i],
                       KeySet{&target, *position}};
      keys.unproved[&table].push_back(step);
      // A unique column has its marks already.
      if (reference.columns.size() == 1) continue;
      step.column = reference.target_columns[i];
      keys.unproved[&target].push_back(step);
    }
  }

  const Schema& schema_;
  const ScopePolicy& policy_;
  std::vector<TableKey> trustable_;
  std::vector<TableKey> trusted_;
  std::map<std::pair<std::string, std::string>, std::pair<KeySet, KeySet>> sets_;
  std::size_t serial_ = std::numeric_limits<std::size_t>::max();  // Those of rules count up.
  std::set<std::tuple<UnprovedKey::Kind, const Relation*, std::string, KeySet>> unproved_ends_;
};

}  // namespace

PolicyKeys ClassifyKeys(const Schema& schema, const ScopePolicy& policy,
                        const Catalogue& catalogue) {
  KeyClassifier classifier(schema, policy, catalogue);
  for (const Table& table : catalogue.tables) {
    if (table.foreign_keys.empty() || policy.FindOwned(table) == nullptr ||
        IsTenantTable(policy, table)) {
      continue;
    }
    for (const TableKey& key : KeysOfTable(catalogue, table)) classifier.Add(key);
  }
  for (const TrustedJoin& join : policy.trusted_joins) {
    classifier.AddJoin(KeysOfJoin(join, policy, catalogue), /*is_trusted=*/true);
  }
  for (const TrustedJoin& join : LikelyJoins(policy, catalogue)) {
    classifier.AddJoin(KeysOfJoin(join, policy, catalogue), /*is_trusted=*/false);
  }
  return std::move(classifier.keys);
}

}  // namespace gtest_ctx::scope
