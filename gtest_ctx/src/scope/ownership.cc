#include "scope/ownership.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace gtest_ctx::scope {
namespace {

using Clues = std::map<std::string, ColumnClues>;

bool Overlap(const std::set<KeySet>& a, const std::set<KeySet>& b) {
  return std::ranges::any_of(a, [&](const KeySet& key) { return b.contains(key); });
}

// Returns whether `into` grew.
bool Absorb(std::set<KeySet>& into, const std::set<KeySet>& from) {
  const std::size_t before = into.size();
  into.insert(from.begin(), from.end());
  return into.size() > before;
}

class ClueFinder {
 public:
  ClueFinder(const Schema& schema, const ScopePolicy& policy, bool hopeful)
      : schema_(schema), hopeful_(hopeful) {
    for (const OwnedTable& entry : policy.owned) {
      if (const Relation* table = schema.FindListed(entry.table)) Seed(*table, entry);
    }
  }

  std::map<const Relation*, Clues> Find() && {
    for (bool grew = true; grew;) {
      grew = false;
      for (const auto& [table, link] : links_) grew = FollowFromChild(*table, link) || grew;
      for (const auto& [table, owner] : owner_columns_) {
        for (const Reference& key : table->references) {
          if (!Holds(*table, key)) continue;
          grew = FollowFromChild(*table, key) || grew;
          grew = FollowFromParent(*table, key) || grew;
        }
      }
    }
    return std::move(clues_);
  }

 private:
  void Seed(const Relation& table, const OwnedTable& entry) {
    const std::string owner = owner_columns_[&table] = schema_.Fold(entry.column);
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (!table.columns[i].unique || (table.has_heirs && !hopeful_)) continue;
      clues_[&table][table.columns[i].name].proofs.insert({&table, i});
      clues_[&table][table.columns[i].name].follows.insert({&table, i});
    }

    KeySet owners;
    if (entry.references) {
      const Relation* parent = schema_.FindListed(entry.references->table);
      const std::string key = schema_.Fold(entry.references->column);
      if (parent == nullptr || !parent->Position(key)) return;
      owners = {parent, *parent->Position(key)};
      clues_[parent][key].follows.insert(owners);
      const Reference link{{owner}, parent->id, {key}};
      if (!TypesAgree(table, link)) return;
      links_.emplace_back(&table, link);
    }
    clues_[&table][owner].proofs.insert(owners);
    clues_[&table][owner].follows.insert(owners);
  }

  bool TypesAgree(const Relation& table, const Reference& key) const {
    const Relation& target = schema_.relations.at(key.target);
    if (key.columns.size() != key.target_columns.size()) return false;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      const auto from = table.Position(key.columns[i]);
      const auto to = target.Position(key.target_columns[i]);
      if (!from || !to) return false;
      if (!hopeful_ && !Comparable(table.columns[*from].type, target.columns[*to].type)) {
        return false;
      }
    }
    return true;
  }

  bool Holds(const Relation& table, const Reference& key) const {
    const auto target = schema_.relations.find(key.target);
    return target != schema_.relations.end() && owner_columns_.contains(&target->second) &&
           (hopeful_ || (key.enforced && !table.has_heirs)) && TypesAgree(table, key);
  }

  // A key with a NULL in it refers to nothing. `known` is a column that is not NULL in this row.
  bool IsComplete(const Relation& table, const Reference& key, const std::string& column,
                  const std::string& known) const {
    return hopeful_ || std::ranges::all_of(key.columns, [&](const std::string& other) {
             return other == column || other == known ||
                    table.columns[*table.Position(other)].not_null;
           });
  }

  // If the caller's row refers to a row that must be the caller's too, it shares what follows.
  bool FollowFromChild(const Relation& table, const Reference& key) {
    Clues& child = clues_[&table];
    Clues& parent = clues_[&schema_.relations.at(key.target)];
    bool keeps_owner = false;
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
  bool FollowFromParent(const Relation& table, const Reference& key) {
    Clues& child = clues_[&table];
    Clues& parent = clues_[&schema_.relations.at(key.target)];
    bool keeps_owner = false;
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
  bool hopeful_;
  std::map<const Relation*, std::string> owner_columns_;
  std::vector<std::pair<const Relation*, Reference>> links_;
  std::map<const Relation*, Clues> clues_;
};

// Nearest first.
std::vector<const Relation*> Ancestors(const Schema& schema, const Relation& table) {
  std::vector<const Relation*> line = {&table};
  for (std::size_t i = 0; i < line.size(); ++i) {
    for (const QualifiedName& parent : line[i]->parents) {
      line.push_back(&schema.relations.at(parent));
    }
  }
  line.erase(line.begin());
  return line;
}

// A partition or an heir stands as its parent does, and reading the parent reads it too.
void Inherit(const Schema& schema, Ownership& ownership) {
  const Ownership listed = ownership;
  for (const auto& [id, table] : schema.relations) {
    for (const Relation* ancestor : Ancestors(schema, table)) {
      const auto above = listed.find(ancestor);
      if (above == listed.end()) continue;
      Standing& own = ownership.try_emplace(&table, above->second).first->second;
      const Standing& theirs = above->second;
      if (own.kind != theirs.kind || own.owner_column != theirs.owner_column ||
          own.link != theirs.link) {
        own.doubt = ownership.at(ancestor).doubt =
            fmt::format("the policy treats '{}' and '{}' differently, though they share rows",
                        ancestor->label, table.label);
      }
    }
  }
}

void DropEmpty(Clues& clues) {
  std::erase_if(clues, [](const auto& entry) { return entry.second == ColumnClues{}; });
}

}  // namespace

Ownership DeriveOwnership(const Schema& schema, const ScopePolicy& policy) {
  auto clues = ClueFinder(schema, policy, /*hopeful=*/false).Find();
  auto hopeful_clues = ClueFinder(schema, policy, /*hopeful=*/true).Find();

  Ownership ownership;
  for (const std::string& name : policy.public_tables) {
    if (const Relation* table = schema.FindListed(name)) ownership[table] = {};
  }
  for (const OwnedTable& entry : policy.owned) {
    const Relation* table = schema.FindListed(entry.table);
    if (table == nullptr) continue;
    DropEmpty(clues[table]);
    DropEmpty(hopeful_clues[table]);
    ownership[table] = {
        .kind = Standing::Kind::kOwned,
        .owner_column = schema.Fold(entry.column),
        .link = entry.references ? entry.references->table + "." + entry.references->column : "",
        .clues = clues[table],
        .hopeful_clues = hopeful_clues[table]};
  }
  Inherit(schema, ownership);
  return ownership;
}

std::set<Type> SubjectTypes(const Ownership& ownership) {
  std::set<Type> types;
  for (const auto& [table, standing] : ownership) {
    const std::optional<std::size_t> column = table->Position(standing.owner_column);
    if (column && standing.link.empty()) types.insert(table->columns[*column].type);
  }
  return types;
}

std::string CanonicalSubject(const std::string& subject, const std::set<Type>& column_types) {
  if (column_types.size() != 1) return subject;
  return Canonical(subject, *column_types.begin()).value_or(subject);
}

}  // namespace gtest_ctx::scope
