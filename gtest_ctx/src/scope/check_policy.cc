#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "base/text.h"
#include "scope/judge.h"
#include "types/ownership_rule.h"
#include "types/row_condition.h"
#include "types/tenant_schema.h"
#include "types/trusted_key.h"

namespace gtest_ctx::scope {
namespace {

class PolicyChecker {
 public:
  PolicyChecker(const ScopePolicy& policy, const Catalogue& catalogue)
      : policy_(policy), catalogue_(catalogue) {}

  std::vector<std::string> Problems() && {
    for (const OwnedTable& entry : policy_.owned) {
      const Location where = PlaceOf(entry.where);
      const Table* table = Listed(entry.table, where);
      if (const auto column = OwnerColumn(entry)) CheckColumn(table, *column, where);
      if (const std::optional<OwnerLink> link = LinkOf(entry)) {
        CheckColumn(Find(link->parent, where), link->parent_column, where);
        CheckChain(entry, where);
      }
      if (KindOfRule(entry) == RuleKind::kCondition) CheckCondition(entry);
    }
    for (const std::string& name : policy_.public_tables) Listed(name, policy_.where);
    if (problems_.empty()) CheckTrustedKeys();  // They are found by following the rules.
    if (problems_.empty()) CheckTrustedJoins();
    for (const TableColumn& entry : policy_.hidden) CheckHidden(entry, PlaceOf(entry.where));
    return std::move(problems_);
  }

 private:
  Location PlaceOf(const Location& own) const { return own.file.empty() ? policy_.where : own; }

  void CheckCondition(const OwnedTable& entry) {
    try {
      RowCondition(entry).TablesRead(catalogue_);
    } catch (const BadInput& error) {
      problems_.emplace_back(error.what());
    }
  }

  void CheckTrustedKeys() {
    const std::vector<TableKey> trusted = TrustedKeys(policy_, catalogue_);
    for (const TableColumn& entry : policy_.trusted_keys) {
      const Location where = PlaceOf(entry.where);
      const Table* table = Find(entry.table, where);
      CheckColumn(table, entry.column, where);
      if (table == nullptr || table->FindColumn(entry.column) == nullptr) continue;
      const auto refuse = [&](const std::string& why) {
        Report(where, fmt::format("'{}.{}' {}: take it out of 'trusted_keys'", entry.table,
                                  entry.column, why));
      };
      const std::vector<TableKey> keys = KeysOfColumn(catalogue_, *table, entry.column);
      if (keys.empty()) refuse("is not a foreign key, and so belongs under 'trusted_joins'");
      for (const TableKey& key : keys) {
        if (std::ranges::count(trusted, key) > 0) continue;
        refuse(
            fmt::format("joins '{}' to '{}', and a key can be trusted only between tables that "
                        "are owned by a column or by 'via' links to one",
                        table->label, key.target->label));
      }
    }
  }

  void CheckTrustedJoins() {
    for (const TrustedJoin& join : policy_.trusted_joins) {
      const Location where = PlaceOf(join.where);
      if (join.key.columns.size() != 1 || join.key.target_columns.size() != 1) {
        Report(where, "a trusted join has one column on each side");
        continue;
      }
      const std::size_t before = problems_.size();
      const std::string& column = join.key.columns.front();
      const std::string& key = join.key.target_columns.front();
      const Table* table = Find(join.table, where);
      const Table* target = join.key.target == kAnyTable ? nullptr : Find(join.key.target, where);
      CheckColumn(table, column, where);
      CheckColumn(target, key, where);
      if (table == nullptr || problems_.size() > before) continue;
      const std::string name = table->label + "." + column;
      if (target == nullptr && !IsUuid(*table->FindColumn(column))) {
        Report(where, fmt::format("'{}' is not a uuid, so it may match a row of any table by "
                                  "chance: name its targets in place of '*'",
                                  name));
      } else if (target != nullptr && !IsUniqueAlone(*target, key)) {
        Report(where, fmt::format("'{}.{}' is not unique by any constraint, and a trusted join "
                                  "must lead to a key: declare it PRIMARY KEY or UNIQUE",
                                  target->label, key));
      } else if (KeysOfJoin(join, policy_, catalogue_).empty()) {
        Report(where,
               target == nullptr && HasOwnerColumn(policy_, catalogue_, *table)
                   ? fmt::format("no owned table has a uuid key '{}': name the targets of '{}'",
                                 key, name)
                   : fmt::format("a join can be trusted only between tables that are owned by a "
                                 "column or by 'via' links to one: take '{}' out of "
                                 "'trusted_joins'",
                                 name));
      }
    }
  }

  void CheckHidden(const TableColumn& entry, const Location& where) {
    const Table* table = Find(entry.table, where);
    CheckColumn(table, entry.column, where);
    if (table == nullptr) return;
    if (table->kind != Table::Kind::kTable && table->kind != Table::Kind::kForeign) {
      Report(where, fmt::format("'{}' has no rows of its own: under 'hidden', name the column of "
                                "the table that '{}' comes from",
                                table->label, entry.column));
    }
    const auto decides = [&](const OwnedTable& rule) {
      const std::optional<OwnerLink> link = LinkOf(rule);
      return (catalogue_.Find(rule.table) == table && MayDecideOwner(rule, entry.column)) ||
             (link && catalogue_.Find(link->parent) == table &&
              link->parent_column == entry.column);
    };
    if (std::ranges::any_of(policy_.owned, decides)) {
      Report(where, fmt::format("'{}.{}' says whose a row is, so every correct query reads it: "
                                "take it out of 'hidden'",
                                entry.table, entry.column));
    }
  }

  void Report(const Location& where, const std::string& problem) {
    problems_.emplace_back(BadInput(where, problem).what());
  }

  const Table* Find(const std::string& name, const Location& where) {
    const Table* table = catalogue_.Find(name);
    if (table == nullptr) {
      std::vector<std::string> labels;
      for (const Table& other : catalogue_.tables) labels.push_back(other.label);
      Report(where, fmt::format("the scope policy names the table '{}', which the database lacks{}",
                                name, DidYouMean(name, labels)));
    }
    return table;
  }

  const Table* Listed(const std::string& name, const Location& where) {
    const Table* table = Find(name, where);
    if (table != nullptr && !listed_.insert(table).second) {
      Report(where, fmt::format("the scope policy lists '{}' twice: keep one entry", table->label));
    }
    return table;
  }

  void CheckColumn(const Table* table, const std::string& name, const Location& where) {
    if (table == nullptr || table->FindColumn(name) != nullptr) return;
    std::vector<std::string> names;
    for (const Column& column : table->columns) names.push_back(column.name);
    Report(where, fmt::format("the scope policy names the column '{}', which '{}' lacks{}", name,
                              table->label, DidYouMean(name, names)));
  }

  void CheckChain(const OwnedTable& start, const Location& where) {
    std::set<const OwnedTable*> seen;
    for (const OwnedTable* entry = &start; const std::optional<OwnerLink> link = LinkOf(*entry);) {
      const Table* parent = catalogue_.Find(link->parent);
      if (parent == nullptr) return;
      entry = policy_.FindOwned(*parent);
      if (entry == nullptr) {
        Report(where, fmt::format("the links from '{}' never reach a subject: add '{}' to 'owned'",
                                  start.table, parent->label));
        return;
      }
      if (!seen.insert(entry).second) {
        Report(where, fmt::format("the links from '{}' go round in a circle and never reach a "
                                  "subject: give one of the tables a subject column",
                                  start.table));
        return;
      }
    }
  }

  const ScopePolicy& policy_;
  const Catalogue& catalogue_;
  std::set<const Table*> listed_;
  std::vector<std::string> problems_;
};

void CheckTenantSchema(const ScopePolicy& policy, const Catalogue& catalogue) {
  const auto is_callers = [&](const Table& table) {
    return TenantOf(policy, table) == policy.subject;
  };
  if (policy.tenant_schema.empty() || std::ranges::any_of(catalogue.tables, is_callers)) return;
  throw BadInput(
      policy.where,
      fmt::format("no table is in the caller's schema, '{}': make 'tenant_schema' and "
                  "'subject' name a tenant's schema",
                  Excerpt(ReplaceAll(policy.tenant_schema, "{subject}", policy.subject))));
}

}  // namespace

void CheckPolicy(const ScopePolicy& policy, const Catalogue& catalogue) {
  const std::vector<std::string> problems = PolicyChecker(policy, catalogue).Problems();
  if (!problems.empty()) throw BadInput(fmt::format("{}", fmt::join(problems, "\n")));
  CheckTenantSchema(policy, catalogue);
}

}  // namespace gtest_ctx::scope
