#include "scope/ownership.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "scope/policy_keys.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::scope {
namespace {

using KeysByColumn = std::map<std::string, OwnerKeys>;

bool Overlap(const std::set<KeySet>& a, const std::set<KeySet>& b) {
  return std::ranges::any_of(a, [&](const KeySet& key) { return b.contains(key); });
}

// Returns whether `into` grew.
bool Absorb(std::set<KeySet>& into, const std::set<KeySet>& from) {
  const std::size_t before = into.size();
  into.insert(from.begin(), from.end());
  return into.size() > before;
}

class OwnerKeyFinder {
 public:
  OwnerKeyFinder(const Schema& schema, const ScopePolicy& policy, const Rules& rules,
                 const PolicyKeys& keys, bool assumes_keys_hold)
      : schema_(schema), policy_keys_(keys), assumes_keys_hold_(assumes_keys_hold) {
    for (const OwnedTable& entry : policy.owned) {
      if (const Relation* table = schema.FindListed(entry.table)) Seed(*table, entry);
    }
    for (const auto& [table, test] : rules.conditions) Seed(*table, test);
    for (const KeySet& key : rules.owned_keys) {
      keys_[key.table][key.table->columns[key.column].name].follows.insert(key);
    }
    for (const JoinEnd& end : keys.joined) {
      if (!end.types_agree && !assumes_keys_hold) continue;
      keys_[end.table][end.column].follows.insert(end.own);
      keys_[end.table][end.column].proofs.insert(end.others);
    }
  }

  std::map<const Relation*, KeysByColumn> Find() && {
    for (bool grew = true; grew;) {
      grew = false;
      for (const auto& [table, link] : links_) grew = FollowFromChild(*table, link) || grew;
      for (const auto& [table, key] : policy_keys_.trusted) {
        if (!TypesAgree(*table, key)) continue;
        grew = FollowFromChild(*table, key, /*keeps_owner=*/true) || grew;
        grew = FollowFromParent(*table, key, /*keeps_owner=*/true) || grew;
      }
      for (const auto& [table, owner] : owner_columns_) {
        for (const Reference& key : table->references) {
          if (!Holds(*table, key)) continue;
          grew = FollowFromChild(*table, key) || grew;
          grew = FollowFromParent(*table, key) || grew;
        }
      }
    }
    return std::move(keys_);
  }

 private:
  void Seed(const Relation& table, const OwnedTable& entry) {
    const std::string owner = owner_columns_[&table] =
        schema_.Fold(OwnerColumn(entry).value_or(""));
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (!table.columns[i].unique || (table.has_child_tables && !assumes_keys_hold_)) continue;
      keys_[&table][table.columns[i].name].proofs.insert({&table, i});
      keys_[&table][table.columns[i].name].follows.insert({&table, i});
    }
    if (KindOfRule(entry) == RuleKind::kCondition) return;

    KeySet owners;
    if (const std::optional<OwnerLink> via = LinkOf(entry)) {
      const Relation* parent = schema_.FindListed(via->parent);
      const std::string key = schema_.Fold(via->parent_column);
      if (parent == nullptr || !parent->Position(key)) return;
      owners = {parent, *parent->Position(key)};
      keys_[parent][key].follows.insert(owners);
      const Reference link{{owner}, parent->id, {key}};
      if (!TypesAgree(table, link)) return;
      links_.emplace_back(&table, link);
    }
    keys_[&table][owner].proofs.insert(owners);
    keys_[&table][owner].follows.insert(owners);
  }

  void Seed(const Relation& table, const RowTest& test) {
    for (const RowTest* part : PartsOf(test, RowTest::Kind::kAny)) {
      if (part->keys) keys_[&table][part->column].proofs.insert(*part->keys);
    }
    for (const RowTest* part : PartsOf(test, RowTest::Kind::kAll)) {
      if (part->keys) keys_[&table][part->column].follows.insert(*part->keys);
    }
  }

  bool TypesAgree(const Relation& table, const Reference& key) const {
    const Relation& target = schema_.relations.at(key.target);
    if (key.columns.size() != key.target_columns.size()) return false;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      const auto from = table.Position(key.columns[i]);
      const auto to = target.Position(key.target_columns[i]);
      if (!from || !to) return false;
      if (!assumes_keys_hold_ && !Comparable(table.columns[*from].type, target.columns[*to].type)) {
        return false;
      }
    }
    return true;
  }

  bool Holds(const Relation& table, const Reference& key) const {
    const auto target = schema_.relations.find(key.target);
    return target != schema_.relations.end() && owner_columns_.contains(&target->second) &&
           (assumes_keys_hold_ || (key.enforced && !table.has_child_tables)) &&
           TypesAgree(table, key);
  }

  // A key with a NULL in it refers to nothing. `known` is a column that is not NULL in this row.
  bool IsComplete(const Relation& table, const Reference& key, const std::string& column,
                  const std::string& known) const {
    return assumes_keys_hold_ || std::ranges::all_of(key.columns, [&](const std::string& other) {
             return other == column || other == known ||
                    table.columns[*table.Position(other)].not_null;
           });
  }

  // If the caller's row refers to a row that must be the caller's too, it shares what follows.
  bool FollowFromChild(const Relation& table, const Reference& key, bool keeps_owner = false) {
    KeysByColumn& child = keys_[&table];
    KeysByColumn& parent = keys_[&schema_.relations.at(key.target)];
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      keeps_owner |= Overlap(child[key.columns[i]].follows, parent[key.target_columns[i]].proofs);
    }
    bool grew = false;
    for (std::size_t i = 0; keeps_owner && i < key.columns.size(); ++i) {
      if (!IsComplete(table, key, key.columns[i], owner_columns_.at(&table))) continue;
      grew |= Absorb(child[key.columns[i]].follows, parent[key.target_columns[i]].follows);
    }
    return grew;
  }

  // If a row that refers to the caller's row must be the caller's too, it shares the proofs.
  bool FollowFromParent(const Relation& table, const Reference& key, bool keeps_owner = false) {
    KeysByColumn& child = keys_[&table];
    KeysByColumn& parent = keys_[&schema_.relations.at(key.target)];
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      keeps_owner |= Overlap(parent[key.target_columns[i]].follows, child[key.columns[i]].proofs);
    }
    bool grew = false;
    for (std::size_t i = 0; keeps_owner && i < key.columns.size(); ++i) {
      if (!IsComplete(table, key, key.columns[i], key.columns[i])) continue;
      grew |= Absorb(child[key.columns[i]].proofs, parent[key.target_columns[i]].proofs);
    }
    return grew;
  }

  const Schema& schema_;
  const PolicyKeys& policy_keys_;
  bool assumes_keys_hold_;
  std::map<const Relation*, std::string> owner_columns_;
  std::vector<std::pair<const Relation*, Reference>> links_;
  std::map<const Relation*, KeysByColumn> keys_;
};

// A partition or a child table is owned as its parent is, and reading the parent reads it too.
void Inherit(const Schema& schema, Ownership& ownership) {
  const Ownership listed = ownership;
  for (const auto& [id, table] : schema.relations) {
    for (const Relation* ancestor : schema.Ancestors(table)) {
      const auto above = listed.find(ancestor);
      if (above == listed.end()) continue;
      TableOwnership& own = ownership.try_emplace(&table, above->second).first->second;
      const TableOwnership& theirs = above->second;
      if (own.kind != theirs.kind || own.owner_column != theirs.owner_column ||
          own.link != theirs.link || own.condition != theirs.condition) {
        own.doubt = ownership.at(ancestor).doubt =
            fmt::format("the policy treats '{}' and '{}' differently, though they share rows",
                        ancestor->label, table.label);
      }
    }
  }
}

void DropEmpty(KeysByColumn& keys) {
  std::erase_if(keys, [](const auto& entry) { return entry.second == OwnerKeys{}; });
}

}  // namespace

Ownership DeriveOwnership(const Schema& schema, const ScopePolicy& policy, const Rules& rules,
                          const Catalogue& catalogue) {
  PolicyKeys policy_keys = ClassifyKeys(schema, policy, catalogue);
  auto keys =
      OwnerKeyFinder(schema, policy, rules, policy_keys, /*assumes_keys_hold=*/false).Find();
  auto assumed_keys =
      OwnerKeyFinder(schema, policy, rules, policy_keys, /*assumes_keys_hold=*/true).Find();

  Ownership ownership;
  for (const std::string& name : policy.public_tables) {
    if (const Relation* table = schema.FindListed(name)) ownership[table] = {.listed = table};
  }
  for (const OwnedTable& entry : policy.owned) {
    const Relation* table = schema.FindListed(entry.table);
    if (table == nullptr) continue;
    DropEmpty(keys[table]);
    DropEmpty(assumed_keys[table]);
    TableOwnership& owned =
        ownership[table] = {.kind = TableOwnership::Kind::kOwned,
                            .listed = table,
                            .owner_column = schema.Fold(OwnerColumn(entry).value_or("")),
                            .keys = keys[table],
                            .assumed_keys = assumed_keys[table],
                            .unproved_keys = std::move(policy_keys.unproved[table])};
    switch (KindOfRule(entry)) {  // Each kind needs its own proof.
      case RuleKind::kSubjectColumn:
        break;
      case RuleKind::kLink:
        owned.link = LinkOf(entry)->parent + "." + LinkOf(entry)->parent_column;
        break;
      case RuleKind::kCondition:
        owned.condition = entry.condition;
        break;
    }
  }
  Inherit(schema, ownership);
  return ownership;
}

std::set<Type> SubjectTypes(const Ownership& ownership, const Rules& rules) {
  std::set<Type> types = rules.subject_types;
  for (const auto& [table, owned] : ownership) {
    const std::optional<std::size_t> column = table->Position(owned.owner_column);
    if (column && owned.link.empty()) types.insert(table->columns[*column].type);
  }
  return types;
}

std::string CanonicalSubject(const std::string& subject, const std::set<Type>& column_types) {
  if (column_types.size() != 1) return subject;
  return Canonical(subject, *column_types.begin()).value_or(subject);
}

}  // namespace gtest_ctx::scope
