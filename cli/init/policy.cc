#include "cli/init/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>

#include "base/text.h"
#include "cli/init/conditions.h"
#include "cli/init/keys.h"
#include "cli/init/names.h"
#include "cli/init/subject.h"
#include "types/ownership_rule.h"
#include "types/sql_name.h"

namespace gtest_ctx::init {
namespace {

bool IsPartition(const Table& table) { return table.kind == Table::Kind::kPartition; }

// SQL folds the case of unquoted names, so people rarely type them as the catalogue has them.
const Column* ColumnCalled(const Table& table, const std::string& name) {
  if (const Column* exact = table.FindColumn(name)) return exact;
  const std::string wanted = AsciiLower(name);
  for (const Column& column : table.columns) {
    for (const std::string& prefix :
         {std::string(), table.label + ".", table.schema + "." + table.name + "."}) {
      if (AsciiLower(prefix + column.name) == wanted) return &column;
    }
  }
  return nullptr;
}

BadInput NoSuchColumn(const Catalogue& catalogue, const std::string& name) {
  std::set<std::string> names;
  const bool is_qualified = name.find('.') != std::string::npos;
  for (const Table& table : catalogue.tables) {
    for (const Column& column : table.columns) {
      names.insert(is_qualified ? table.label + "." + column.name : column.name);
    }
  }
  return BadInput(fmt::format(
      "no table has the column '{}'{}. --subject-column names the one that says whose a row is",
      Excerpt(name), Printable(DidYouMean(name, {names.begin(), names.end()}))));
}

const Table& TableCalled(const Catalogue& catalogue, const std::string& name) {
  if (const Table* exact = catalogue.Find(name)) return *exact;
  std::vector<std::string> labels;
  for (const Table& table : catalogue.tables) {
    if (AsciiLower(table.label) == AsciiLower(name)) return table;
    labels.push_back(table.label);
  }
  throw BadInput(fmt::format("--public names the table '{}', which the database lacks{}",
                             Excerpt(name), Printable(DidYouMean(name, labels))));
}

bool IsRequired(const Table& table, const ForeignKey& key) {
  return std::ranges::all_of(key.columns, [&](const std::string& name) {
    const Column* column = table.FindColumn(name);
    return column != nullptr && !column->nullable;
  });
}

bool IsUniqueAlone(const Table& table, const std::string& column) {
  const std::vector<std::string> key = {column};
  return table.primary_key == key || std::ranges::count(table.unique_keys, key) > 0;
}

bool HoldsSecrets(const Table& table) {
  return std::ranges::any_of(table.columns,
                             [&](const Column& column) { return LooksSecret(table, column); });
}

// One way from a table's rows to their owner.
struct Way {
  OwnedTable rule;
  const ForeignKey* key;
  const Table* parent;
  bool is_required;
  bool is_actor;
};

class Inference {
 public:
  explicit Inference(db::Source& source)
      : source_(source),
        data_(AllRowsOf(source)),
        catalogue_(data_.catalogue()),
        conditions_(data_, inferred_.policy) {}

  void FindSubjectColumn(const std::string& name) {
    bool found = false;
    for (const Table& table : catalogue_.tables) {
      const Column* column = ColumnCalled(table, name);
      if (column == nullptr || IsPartition(table)) continue;
      found = true;
      AddSubjectColumn(table, column->name);
    }
    if (!found) throw NoSuchColumn(catalogue_, name);
  }

  void OwnTablesWithSubjectColumns() {
    // The list grows as it is walked, so what those columns refer to is followed in turn.
    for (std::size_t i = 0; i < inferred_.subject_columns.size(); ++i) {
      const TableColumn source = inferred_.subject_columns[i];
      for (const ForeignKey& key : catalogue_.Find(source.table)->foreign_keys) {
        const Table* target = catalogue_.Find(key.target);
        const auto place = static_cast<std::size_t>(std::ranges::find(key.columns, source.column) -
                                                    key.columns.begin());
        if (target == nullptr || IsPartition(*target) || place >= key.target_columns.size())
          continue;
        AddSubjectColumn(*target, key.target_columns[place]);
      }
    }
    for (const TableColumn& first : inferred_.subject_columns) {
      const Table& table = *catalogue_.Find(first.table);
      if (!IsOpen(table)) continue;
      std::vector<OwnedTable> rules;
      for (const TableColumn& each : inferred_.subject_columns) {
        if (each.table == first.table) rules.push_back({each.table, each.column});
      }
      policy().owned.push_back(rules.size() == 1 ? rules.front() : RuleOfOwners(table, rules));
    }
  }

  void Publish(const std::string& name) {
    const Table& table = TableCalled(catalogue_, name);
    if (policy().FindOwned(table) != nullptr) {
      throw BadInput(fmt::format("'{}' holds the subject column, so it cannot be --public",
                                 Excerpt(table.label)));
    }
    if (!policy().IsPublic(table)) policy().public_tables.push_back(table.label);
  }

  // Where subjects are members of teams, a team's rows are each member's, whoever made them.
  void OwnTeams() {
    std::vector<OwnedTable> round;
    for (const Table& table : catalogue_.tables) {
      if (!IsOpen(table) || Name(table.name).EndsIn({"role", "permission"})) continue;
      std::vector<std::string> conditions;
      for (const TableKey& key : OwnedKeysTo(table)) {
        if (!ListsMembers(*key.table) || !HasPersonAsSubject(*key.table) ||
            !IsRequired(*key.table, *key.key) || NamesAnActor(key.key->columns.back())) {
          continue;
        }
        conditions.push_back(conditions_.ReferredToBy(*key.table, *key.key));
      }
      if (conditions.empty()) continue;
      round.push_back(RuleOfAny(table, conditions));
      teams_.insert(table.label);
      inferred_.to_review[table.label] = "each member may read it, and the rows that belong to it.";
    }
    Own(round);
    while (!teams_.empty() && OwnByRequiredKeys(/*from_teams=*/true)) {
    }
  }

  // Every step back along a key nests the rule deeper, and is less likely to be meant.
  void Spread() {
    constexpr int kMostStepsBack = 2;
    for (int steps = 0;; ++steps) {
      while (OwnByRequiredKeys(/*from_teams=*/false)) {
      }
      if (steps == kMostStepsBack || !OwnByWeakerLinks()) return;
    }
  }

  bool OwnByPolymorphicLinks() {
    std::vector<OwnedTable> round;
    for (const Table& table : catalogue_.tables) {
      const std::optional<PolymorphicLink> link = PolymorphicLinkOf(table);
      if (!link || !IsOpen(table) || table.kind != Table::Kind::kTable) continue;
      const ConditionWriter::Kinds kinds = conditions_.AboutOwnedRow(table, *link);
      if (kinds.conditions.empty()) continue;
      round.push_back(RuleOfAny(table, kinds.conditions));
      inferred_.to_review[table.label] =
          fmt::format("a row goes with the row that it is about. Other types are nobody's{}{}.",
                      kinds.others.empty() ? "" : ": ", fmt::join(kinds.others, ", "));
    }
    return Own(round);
  }

  InferredPolicy Finish() && {
    for (const Table& table : catalogue_.tables) {
      if (const OwnedTable* rule = policy().FindOwned(table)) NoteDoubts(table, *rule);
      if (!IsOpen(table)) continue;
      const std::vector<Way> ways = WaysFrom(table);
      inferred_.open.push_back(
          {.table = table.label,
           .is_private = IsAboutPeople(table) || HoldsSecrets(table) || PolymorphicLinkOf(table)});
      if (!ways.empty()) inferred_.open.back().guess = ways.front().rule;
    }
    return std::move(inferred_);
  }

 private:
  ScopePolicy& policy() { return inferred_.policy; }

  bool IsOpen(const Table& table) const {
    return !IsPartition(table) && inferred_.policy.FindOwned(table) == nullptr &&
           !inferred_.policy.IsPublic(table);
  }

  bool Own(const std::vector<OwnedTable>& rules) {
    policy().owned.insert(policy().owned.end(), rules.begin(), rules.end());
    return !rules.empty();
  }

  void AddSubjectColumn(const Table& table, const std::string& column) {
    const auto is_it = [&](const TableColumn& it) {
      return it.table == table.label && it.column == column;
    };
    if (std::ranges::none_of(inferred_.subject_columns, is_it)) {
      inferred_.subject_columns.push_back({table.label, column});
    }
  }

  // Rather than the team itself, whose members the table would then list.
  bool HasPersonAsSubject(const Table& members) const {
    const std::optional<std::string> column = SubjectColumn(*inferred_.policy.FindOwned(members));
    return column && Name(*column).Has({"user", "person", "member", "profile", "employee", "uid"});
  }

  OwnedTable RuleOfOwners(const Table& table, const std::vector<OwnedTable>& rules) {
    std::vector<std::string> conditions;
    for (const OwnedTable& rule : rules) conditions.push_back(conditions_.Of(rule));
    inferred_.to_review[table.label] = "a row has several owners, and each may read it.";
    return RuleOfAny(table, conditions);
  }

  // A round at a time, so that each table takes its shortest way to a subject.
  bool OwnByRequiredKeys(bool from_teams) {
    std::vector<OwnedTable> round;
    for (const Table& table : catalogue_.tables) {
      if (!IsOpen(table)) continue;
      std::vector<Way> ways = WaysFrom(table);
      std::erase_if(ways, [&](const Way& way) {
        return !way.is_required || shared_.contains(way.parent->label) ||
               (from_teams && !teams_.contains(way.parent->label));
      });
      if (!ways.empty()) round.push_back(RuleOfWays(table, ways));
    }
    for (const OwnedTable& rule : round) {
      if (from_teams) teams_.insert(rule.table);
    }
    return Own(round);
  }

  // Two keys to one table are two owners, as a letter's sender and recipient, unless they lead to
  // rows that the data gives to one subject, as a task and the task that it waits for.
  OwnedTable RuleOfWays(const Table& table, const std::vector<Way>& ways) {
    const Way& first = ways.front();
    std::vector<OwnedTable> owners = {first.rule};
    for (const Way& way : ways) {
      if (OwnerColumn(way.rule) == OwnerColumn(first.rule)) continue;
      const bool is_peer = way.parent == first.parent && !way.is_actor;
      if (is_peer &&
          (SubjectColumn(way.rule) || Crosses(first.rule, {&table, way.key, way.parent}))) {
        owners.push_back(way.rule);
      } else {
        inferred_.alternative_links[table.label].push_back(OwnerColumn(way.rule).value());
      }
    }
    for (const OwnedTable& rule : owners) {
      if (const auto column = SubjectColumn(rule)) AddSubjectColumn(table, *column);
    }
    return owners.size() == 1 ? first.rule : RuleOfOwners(table, owners);
  }

  bool Crosses(const OwnedTable& rule, const TableKey& key) const {
    if (IsOwnedByCondition(inferred_.policy, catalogue_, *key.target)) return false;
    ScopePolicy trial = inferred_.policy;
    trial.owned.push_back(rule);
    return EvidenceOn(key, trial, source_) == KeyEvidence::kCrosses;
  }

  // Keys that may be null, and keys that point to the table from owned rows.
  bool OwnByWeakerLinks() {
    std::vector<OwnedTable> round;
    std::vector<std::string> shared;
    for (const Table& table : catalogue_.tables) {
      if (!IsOpen(table)) continue;
      std::vector<Way> ways = WaysFrom(table);
      std::erase_if(ways, [&](const Way& way) {
        return way.is_actor || shared_.contains(way.parent->label);
      });
      const std::vector<TableKey> keys = OwnedKeysTo(table);
      std::vector<std::string> conditions;
      for (const Way& way : ways) conditions.push_back(conditions_.Of(way.rule));
      for (const TableKey& key : keys) {
        conditions.push_back(conditions_.ReferredToBy(*key.table, *key.key));
      }
      if (conditions.empty()) continue;
      round.push_back(keys.empty() && ways.size() == 1 ? ways.front().rule
                                                       : RuleOfAny(table, conditions));
      std::string& note = inferred_.to_review[table.label];
      if (keys.empty()) {
        note = "its link may be null, and such a row is nobody's.";
        continue;
      }
      const auto is_exclusive = [&](const TableKey& key) {
        return IsUniqueAlone(*key.table, key.key->columns.front()) &&
               !shared_.contains(key.table->label);
      };
      const bool is_personal = IsAboutPeople(table) || HoldsSecrets(table);
      const bool is_shared = ways.empty() && !std::ranges::all_of(keys, is_exclusive);
      if (is_shared || is_personal) shared.push_back(table.label);
      note = "the caller may read the rows that theirs refer to.";
      if (is_shared && !is_personal) {
        note += " If it is a list for everyone, move it to `public`.";
        inferred_.possible_lists.insert(table.label);
      }
    }
    shared_.insert(shared.begin(), shared.end());
    return Own(round);
  }

  void NoteDoubts(const Table& table, const OwnedTable& rule) {
    const std::optional<std::string> column = SubjectColumn(rule);
    if (!column || table.kind != Table::Kind::kTable) return;
    const bool has_links = inferred_.alternative_links.contains(table.label);
    for (const Way& way : has_links ? std::vector<Way>() : WaysFrom(table)) {
      const bool is_owner = SubjectColumn(way.rule) || teams_.contains(way.parent->label);
      if (is_owner && !way.is_actor && way.parent != &table && OwnerColumn(way.rule) != column &&
          !ListsMembers(table)) {
        inferred_.alternative_links[table.label].push_back(OwnerColumn(way.rule).value());
      }
    }
    if (!table.FindColumn(*column)->nullable) return;
    const QueryResult unowned = data_.Run({fmt::format("SELECT 1 FROM {} WHERE {} IS NULL LIMIT 1",
                                                       table.Sql(), QuoteIdentifier(*column))});
    if (unowned.data.rows.empty()) return;
    inferred_.to_review[table.label] = fmt::format(
        "some rows have no owner. If those are for everyone, write {{where: \"{} OR {} IS "
        "NULL\"}}.",
        ReplaceAll(conditions_.Of(rule), "\"", "\\\""), ReplaceAll(SqlName(*column), "\"", "\\\""));
  }

  std::vector<TableKey> OwnedKeysTo(const Table& target) const {
    std::vector<TableKey> keys;
    for (const OwnedTable& rule : inferred_.policy.owned) {
      const Table* source = catalogue_.Find(rule.table);
      for (const ForeignKey& key : source->foreign_keys) {
        if (key.target == target.label) keys.push_back({source, &key, &target});
      }
    }
    return keys;
  }

  // A rule has one column, so of a composite key it needs one that alone decides the owner.
  std::optional<OwnedTable> RuleThrough(const Table& table, const ForeignKey& key) const {
    const Table* parent = catalogue_.Find(key.target);
    const OwnedTable* parents = parent == nullptr ? nullptr : inferred_.policy.FindOwned(*parent);
    if (parents == nullptr || key.columns.size() != key.target_columns.size()) return std::nullopt;

    std::optional<OwnedTable> rule;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      const std::string& target = key.target_columns[i];
      if (table.FindColumn(key.columns[i]) == nullptr) continue;
      if (target == OwnerColumn(*parents)) {
        return OwnedTable{table.label, key.columns[i], parents->references};
      }
      const bool can_be_written = target.find('.') == std::string::npos;  // As TABLE.COLUMN.
      if (!rule && can_be_written && IsUniqueAlone(*parent, target)) {
        rule = OwnedTable{table.label, key.columns[i], OwnedTable::Link{parent->label, target}};
      }
    }
    return rule;
  }

  // In the order of the table's columns, where the owner's usually comes first.
  std::vector<Way> WaysFrom(const Table& table) const {
    std::vector<Way> ways;
    for (const ForeignKey& key : table.foreign_keys) {
      if (const std::optional<OwnedTable> rule = RuleThrough(table, key)) {
        ways.push_back({*rule, &key, catalogue_.Find(key.target), IsRequired(table, key),
                        NamesAnActor(OwnerColumn(*rule).value())});
      }
    }
    std::ranges::sort(ways, {}, [&](const Way& way) {
      return std::pair(way.is_actor, table.FindColumn(OwnerColumn(way.rule).value()));
    });
    return ways;
  }

  db::Source& source_;
  const Database& data_;
  const Catalogue& catalogue_;
  InferredPolicy inferred_;
  const ConditionWriter conditions_;
  std::set<std::string> teams_;  // With the tables that belong to one.
  // Owned only because a subject's row refers to them. What hangs from such a row, as a user's
  // sessions or a shop's bank details, need not be that subject's to read.
  std::set<std::string> shared_;
};

// A column that joins tables or decides an owner is read by every correct query.
std::vector<TableColumn> SecretColumns(const ScopePolicy& policy, const Catalogue& catalogue) {
  std::set<std::pair<std::string, std::string>> links;
  for (const Table& table : catalogue.tables) {
    for (const ForeignKey& key : table.foreign_keys) {
      for (const std::string& column : key.columns) links.emplace(table.label, column);
      for (const std::string& column : key.target_columns) links.emplace(key.target, column);
    }
  }
  for (const OwnedTable& rule : policy.owned)
    links.emplace(rule.table, OwnerColumn(rule).value_or(""));

  std::vector<TableColumn> secrets;
  for (const Table& table : catalogue.tables) {
    if (table.kind != Table::Kind::kTable) continue;
    for (const Column& column : table.columns) {
      if (LooksSecret(table, column) && !links.contains({table.label, column.name}) &&
          column.name.find('.') == std::string::npos) {
        secrets.push_back({table.label, column.name});
      }
    }
  }
  return secrets;
}

}  // namespace

InferredPolicy InferPolicy(db::Source& source, const std::vector<std::string>& subject_columns,
                           const std::vector<std::string>& public_tables) {
  Inference inference(source);
  for (const std::string& column : subject_columns) inference.FindSubjectColumn(column);
  inference.OwnTablesWithSubjectColumns();
  for (const std::string& table : public_tables) inference.Publish(table);
  inference.OwnTeams();
  inference.Spread();
  if (inference.OwnByPolymorphicLinks()) inference.Spread();
  InferredPolicy inferred = std::move(inference).Finish();
  inferred.policy.hidden = SecretColumns(inferred.policy, source.Reader({}).catalogue());
  return inferred;
}

}  // namespace gtest_ctx::init
