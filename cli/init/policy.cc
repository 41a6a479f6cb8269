#include "cli/init/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "cli/init/conditions.h"
#include "cli/init/implied_keys.h"
#include "cli/init/keys.h"
#include "cli/init/names.h"
#include "cli/init/private_data.h"
#include "cli/init/subject.h"
#include "db/words.h"
#include "types/dialect.h"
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

std::string WhereLine(const std::string& condition) {
  return fmt::format("{{where: \"{}\"}}",
                     ReplaceAll(ReplaceAll(condition, "\\", "\\\\"), "\"", "\\\""));
}

// A foreign key that leads from a table's rows to their owner.
struct OwnerPath {
  OwnedTable rule;
  const ForeignKey* key;
  const Table* parent;
  bool is_required;
  bool is_actor;
  bool is_implied;
};

class Inference {
 public:
  explicit Inference(db::Source& source)
      : source_(source),
        data_(AllRowsOf(source)),
        catalogue_(WithImpliedKeys(data_)),
        private_(PrivateTables(catalogue_)),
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
    for (std::size_t walked = 0; walked < inferred_.subject_columns.size();) {
      const TableColumn source = inferred_.subject_columns[walked++];
      for (const ForeignKey& key : catalogue_.Find(source.table)->foreign_keys) {
        const Table* target = catalogue_.Find(key.target);
        const auto place = static_cast<std::size_t>(std::ranges::find(key.columns, source.column) -
                                                    key.columns.begin());
        if (target == nullptr || IsPartition(*target) || place >= key.target_columns.size())
          continue;
        const bool is_new = AddSubjectColumn(*target, key.target_columns[place]);
        if (IsDeclared(*catalogue_.Find(source.table), key)) {
          inferred_.to_review.erase(target->label);
        } else if (is_new) {
          Review(*target, "only its name says that it lists the subjects.");
        }
      }
    }
    for (const TableColumn& first : inferred_.subject_columns) {
      const Table& table = *catalogue_.Find(first.table);
      if (!IsUnclassified(table)) continue;
      std::vector<OwnedTable> rules;
      for (const TableColumn& each : inferred_.subject_columns) {
        if (each.table == first.table) rules.push_back({each.table, each.column});
      }
      policy().owned.push_back(rules.size() == 1 ? rules.front() : RuleOfOwners(table, rules));
    }
  }

  void MakePublic(const std::string& name) {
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
      if (!IsUnclassified(table)) continue;
      std::vector<std::string> conditions;
      for (const TableKey& key : OwnedKeysTo(table)) {
        if (!ListsMembers(*key.table) || !HasPersonAsSubject(*key.table) ||
            !IsTeamOf(*key.table, table) || !IsRequired(*key.table, *key.key) ||
            NamesAnActor(key.key->columns.back())) {
          continue;
        }
        conditions.push_back(conditions_.ReferredToBy(*key.table, *key.key));
        memberships_.push_back(key);
      }
      if (conditions.empty()) continue;
      for (const OwnerPath& path : PathsFrom(table)) {
        const std::optional<std::string> column = SubjectColumn(path.rule);
        if (column && Name(*column).Has({"owner"})) conditions.push_back(conditions_.Of(path.rule));
      }
      round.push_back(RuleOfAny(table, conditions));
      teams_.insert(table.label);
      Review(table, "each member may read it, and the rows that belong to it.");
    }
    Own(round);
    while (!teams_.empty() && OwnByRequiredKeys(/*from_teams=*/true)) {
    }
  }

  // The surest links first. Every step back along a key nests the rule deeper, and is less likely
  // to be meant.
  void OwnByKeys() {
    constexpr int kMostStepsBack = 2;
    for (int steps = 0;; ++steps) {
      while (OwnByRequiredKeys(/*from_teams=*/false) || OwnByWeakerLinks(/*steps_back=*/false)) {
      }
      if (steps == kMostStepsBack || !OwnByWeakerLinks(/*steps_back=*/true)) return;
    }
  }

  bool OwnByPolymorphicLinks() {
    std::vector<OwnedTable> round;
    for (const Table& table : catalogue_.tables) {
      const std::optional<PolymorphicLink> link = PolymorphicLinkOf(table);
      if (!link || !IsUnclassified(table) || table.kind != Table::Kind::kTable) continue;
      const ConditionWriter::Kinds kinds = conditions_.AboutOwnedRow(table, *link, shared_);
      if (kinds.conditions.empty()) continue;
      round.push_back(RuleOfAny(table, kinds.conditions));
      Review(table,
             fmt::format("a row goes with the row that it is about. Other types are nobody's{}{}.",
                         kinds.others.empty() ? "" : ": ", fmt::join(kinds.others, ", ")));
    }
    return Own(round);
  }

  // Last, so that no other rule rests on what it adds.
  void ShowMembersEachOther() {
    for (const TableKey& key : memberships_) {
      OwnedTable& rule = *std::ranges::find(policy().owned, key.table->label, &OwnedTable::table);
      if (KindOfRule(rule) == RuleKind::kCondition) continue;
      const OwnedTable wider = RuleOfAny(
          *key.table, {conditions_.Of(rule), conditions_.SharesKey(*key.table, *key.key)});
      const auto is_owned_through_it = [&](const OwnedTable& other) {
        const std::optional<OwnerLink> link = LinkOf(other);
        return link && link->parent == key.table->label;
      };
      if (IsReadByTeam(key) && std::ranges::none_of(policy().owned, is_owned_through_it)) {
        rule = wider;
        Review(*key.table, "members may see each other, as its row-level security suggests.");
      } else {
        Review(*key.table,
               fmt::format("if members may see each other, write {}.", WhereLine(wider.condition)));
      }
    }
  }

  InferredPolicy Finish() && {
    for (const Table& table : catalogue_.tables) {
      if (const OwnedTable* rule = policy().FindOwned(table)) NoteWhatToReview(table, *rule);
      if (!IsUnclassified(table)) continue;
      const std::vector<OwnerPath> paths = PathsFrom(table);
      const bool refers_to_owned =
          std::ranges::any_of(table.foreign_keys, [&](const ForeignKey& key) {
            const Table* target = catalogue_.Find(key.target);
            return target != nullptr && policy().FindOwned(*target) != nullptr &&
                   !inferred_.possible_lists.contains(key.target);
          });
      UnclassifiedTable& entry = inferred_.unclassified.emplace_back();
      entry.table = table.label;
      entry.guess = paths.empty() ? LinkToKeylessTable(table) : paths.front().rule;
      entry.is_private = refers_to_owned || private_.contains(table.label) ||
                         NamesOwnedRow(table) || (paths.empty() && entry.guess);
      std::vector<std::string> reversed;
      for (const TableKey& key : OwnedKeysTo(table)) {
        reversed.push_back(conditions_.ReferredToBy(*key.table, *key.key));
      }
      if (!reversed.empty() && entry.is_private) entry.guess = RuleOfAny(table, reversed);
    }
    inferred_.catalogue = catalogue_;
    return std::move(inferred_);
  }

 private:
  ScopePolicy& policy() { return inferred_.policy; }

  bool IsUnclassified(const Table& table) const {
    return !IsPartition(table) && inferred_.policy.FindOwned(table) == nullptr &&
           !inferred_.policy.IsPublic(table);
  }

  bool NamesOwnedRow(const Table& table) const {
    return std::ranges::any_of(inferred_.policy.owned, [&](const OwnedTable& rule) {
      return !inferred_.possible_lists.contains(rule.table) &&
             MayReferTo(table, *catalogue_.Find(rule.table));
    });
  }

  // Tables that were loaded from files declare no keys, so only names and data suggest a link.
  std::optional<OwnedTable> LinkToKeylessTable(const Table& table) const {
    for (const OwnedTable& rule : inferred_.policy.owned) {
      const Table& parent = *catalogue_.Find(rule.table);
      if (parent.kind != Table::Kind::kTable || !parent.primary_key.empty()) continue;
      for (const Column& column : table.columns) {
        if (Name(column.name).Joined() != Name(parent.name).Joined() + " id") continue;
        const Column* key = parent.FindColumn(column.name);
        if (key == nullptr) key = parent.FindColumn("id");
        if (key == nullptr || !AreComparable(column, *key)) continue;
        const QueryResult repeats =
            data_.Run({fmt::format("SELECT 1 FROM {} GROUP BY {} HAVING count(*) > 1 LIMIT 1",
                                   parent.Sql(), QuoteIdentifier(key->name))});
        if (repeats.error || !repeats.data.rows.empty()) continue;
        return OwnedTable{table.label, column.name, OwnedTable::Link{parent.label, key->name}};
      }
    }
    return std::nullopt;
  }

  bool Own(const std::vector<OwnedTable>& rules) {
    policy().owned.insert(policy().owned.end(), rules.begin(), rules.end());
    return !rules.empty();
  }

  void Review(const Table& table, const std::string& note) {
    std::string& notes = inferred_.to_review[table.label];
    if (notes.find(note) == std::string::npos) notes += (notes.empty() ? "" : " Also, ") + note;
  }

  bool IsDeclared(const Table& table, const ForeignKey& key) const {
    return !IsImplied(table, key, data_.catalogue());
  }

  bool HasRow(const Table& table, const std::string& condition = "1 = 1") const {
    const std::string sql =
        fmt::format("SELECT 1 FROM {} WHERE {} LIMIT 1", table.Sql(), condition);
    const QueryResult result = data_.Run({sql});
    // A timeout counts as a row, since finding one only ever makes a rule more careful.
    return !result.data.rows.empty() ||
           (result.error && result.error->kind == QueryError::Kind::kTimedOut);
  }

  // Returns whether it is new.
  bool AddSubjectColumn(const Table& table, const std::string& column) {
    const auto is_it = [&](const TableColumn& it) {
      return it.table == table.label && it.column == column;
    };
    if (std::ranges::any_of(inferred_.subject_columns, is_it)) return false;
    inferred_.subject_columns.push_back({table.label, column});
    return true;
  }

  // Whether a policy of the database's own lets its rows be read by the team that they name.
  bool IsReadByTeam(const TableKey& key) const {
    if (!DialectOf(data_.engine()).has_settings) return false;
    const QueryResult policies = data_.Run({fmt::format(
        "SELECT qual FROM pg_policies WHERE schemaname = {} AND tablename = {} AND cmd = 'SELECT' "
        "AND permissive = 'PERMISSIVE'",
        QuoteLiteral(key.table->schema), QuoteLiteral(key.table->name))});
    return std::ranges::any_of(policies.data.rows, [&](const Row& row) {
      return db::Words(row[0].text).HasName({key.key->columns.back()});
    });
  }

  // Whether its subjects are the members. Otherwise they are the teams themselves.
  bool HasPersonAsSubject(const Table& members) const {
    const std::optional<std::string> column = SubjectColumn(*inferred_.policy.FindOwned(members));
    return column && Name(*column).Has({"user", "person", "member", "profile", "employee", "uid"});
  }

  OwnedTable RuleOfOwners(const Table& table, const std::vector<OwnedTable>& rules) {
    std::vector<std::string> conditions;
    for (const OwnedTable& rule : rules) conditions.push_back(conditions_.Of(rule));
    Review(table, "a row has several owners, and each may read it.");
    return RuleOfAny(table, conditions);
  }

  // A round at a time, so that each table takes its shortest way to a subject.
  bool OwnByRequiredKeys(bool from_teams) {
    std::vector<OwnedTable> round;
    for (const bool takes_implied : {false, true}) {
      for (const Table& table : catalogue_.tables) {
        if (!IsUnclassified(table)) continue;
        std::vector<OwnerPath> paths = PathsFrom(table);
        std::erase_if(paths, [&](const OwnerPath& path) {
          return !path.is_required || shared_.contains(path.parent->label) ||
                 (path.is_implied && !takes_implied) ||
                 (from_teams && !teams_.contains(path.parent->label));
        });
        if (paths.empty()) continue;
        round.push_back(RuleOfPaths(table, paths));
        NoteImplied(table, paths.front());
        if (from_teams) NotePersonalRows(table);
      }
      if (!round.empty()) break;
    }
    for (const OwnedTable& rule : round) {
      if (from_teams) teams_.insert(rule.table);
    }
    return Own(round);
  }

  void NoteImplied(const Table& table, const OwnerPath& path) {
    if (!path.is_implied) return;
    Review(table, fmt::format("only its name says that {} refers to {}.", path.key->columns.front(),
                              path.parent->label));
  }

  // A team's tasks are for all of it, but a class's grades are not.
  void NotePersonalRows(const Table& table) {
    for (const OwnerPath& path : PathsFrom(table)) {
      const std::optional<std::string> column = SubjectColumn(path.rule);
      if (!column || path.is_actor) continue;
      Review(table,
             fmt::format("if a row is only for the subject in {0}, make the rule {0}.", *column));
    }
  }

  // Two keys to one table are two owners, as a letter's sender and recipient, unless they lead to
  // rows that the data gives to one subject, as a task and the task that it waits for.
  OwnedTable RuleOfPaths(const Table& table, const std::vector<OwnerPath>& paths) {
    const OwnerPath& first = paths.front();
    std::vector<OwnedTable> owners = {first.rule};
    for (const OwnerPath& path : paths) {
      if (OwnerColumn(path.rule) == OwnerColumn(first.rule)) continue;
      const bool is_peer = path.parent == first.parent && !path.is_actor;
      if (is_peer &&
          (SubjectColumn(path.rule) || Crosses(first.rule, {&table, path.key, path.parent}))) {
        owners.push_back(path.rule);
      } else {
        inferred_.alternative_links[table.label].push_back(OwnerColumn(path.rule).value());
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

  // Keys that may be null and, with `steps_back`, tables that only keys from owned rows lead to.
  bool OwnByWeakerLinks(bool steps_back) {
    std::vector<OwnedTable> round;
    std::vector<std::string> shared;
    for (const Table& table : catalogue_.tables) {
      if (!IsUnclassified(table)) continue;
      std::vector<OwnerPath> paths = PathsFrom(table);
      std::erase_if(paths, [&](const OwnerPath& path) {
        return path.is_actor || shared_.contains(path.parent->label);
      });
      if (paths.empty() && !steps_back) continue;
      const std::vector<TableKey> keys = KeysToReverse(table, paths);
      std::vector<std::string> conditions;
      for (const OwnerPath& path : paths) {
        conditions.push_back(conditions_.Of(path.rule));
        NoteImplied(table, path);
      }
      for (const TableKey& key : keys) {
        conditions.push_back(conditions_.ReferredToBy(*key.table, *key.key));
      }
      if (conditions.empty()) continue;
      round.push_back(keys.empty() && paths.size() == 1 ? paths.front().rule
                                                        : RuleOfAny(table, conditions));
      if (keys.empty()) {
        Review(table, "its link may be null, and such a row is nobody's.");
        continue;
      }
      const bool is_shared =
          !std::ranges::all_of(keys, [&](const TableKey& key) { return IsExclusive(key); });
      if (is_shared || IsPersonal(table)) shared.push_back(table.label);
      Review(table, "the caller may read the rows that theirs refer to.");
      const auto is_one_to_one = [](const TableKey& key) {
        return IsUniqueAlone(*key.table, key.key->columns.front());
      };
      if (paths.empty() && !private_.contains(table.label) &&
          std::ranges::none_of(keys, is_one_to_one)) {
        inferred_.to_review[table.label] += " If it is a list for everyone, move it to `public`.";
        inferred_.possible_lists.insert(table.label);
      }
    }
    shared_.insert(shared.begin(), shared.end());
    return Own(round);
  }

  // Whether no two subjects can refer to one row by it.
  bool IsExclusive(const TableKey& key) const {
    return IsUniqueAlone(*key.table, key.key->columns.front()) &&
           !shared_.contains(key.table->label);
  }

  // A row that leads to an owner of its own is not also given to whoever refers to it.
  std::vector<TableKey> KeysToReverse(const Table& table,
                                      const std::vector<OwnerPath>& paths) const {
    std::vector<TableKey> keys = OwnedKeysTo(table);
    if (private_.contains(table.label)) {  // To see a user is not to be given their address.
      std::erase_if(keys, [&](const TableKey& key) { return shared_.contains(key.table->label); });
    }
    const auto is_guess = [&](const TableKey& key) { return !IsDeclared(*key.table, *key.key); };
    if (!std::ranges::all_of(keys, is_guess)) std::erase_if(keys, is_guess);
    if (keys.empty() || paths.empty() || IsPersonal(table)) return keys;
    std::vector<std::string> unset;
    for (const OwnerPath& path : paths) {
      unset.push_back(QuoteIdentifier(OwnerColumn(path.rule).value()) + " IS NULL");
    }
    if (!HasRow(table, fmt::to_string(fmt::join(unset, " AND ")))) {
      std::erase_if(keys, [&](const TableKey& key) { return !IsExclusive(key); });
    }
    return keys;
  }

  void NoteWhatToReview(const Table& table, const OwnedTable& rule) {
    const std::optional<std::string> column = SubjectColumn(rule);
    if (!column || table.kind != Table::Kind::kTable) return;
    const bool has_links = inferred_.alternative_links.contains(table.label);
    for (const OwnerPath& path : has_links ? std::vector<OwnerPath>() : PathsFrom(table)) {
      if (path.is_actor || path.parent == &table || OwnerColumn(path.rule) == column ||
          ListsMembers(table)) {
        continue;
      }
      if (SubjectColumn(path.rule)) {
        inferred_.alternative_links[table.label].push_back(OwnerColumn(path.rule).value());
      } else if (teams_.contains(path.parent->label)) {
        Review(table,
               fmt::format("if it is for each member of its {}, write {}.", path.parent->label,
                           WhereLine(conditions_.Of(rule) + " OR " + conditions_.Of(path.rule))));
      }
    }
    if (!table.FindColumn(*column)->nullable) return;
    // Where the column is required elsewhere, NULL is allowed for a reason.
    const bool has_unowned = HasRow(table, QuoteIdentifier(*column) + " IS NULL");
    if (!has_unowned && (HasRow(table) || !MostSubjectColumnsAreRequired())) return;
    Review(table, fmt::format("some rows {}have no owner. If those are for everyone, write {}.",
                              has_unowned ? "" : "may ",
                              WhereLine(conditions_.Of(rule) + " OR " +
                                        SqlNameOn(data_.engine(), *column) + " IS NULL")));
  }

  bool MostSubjectColumnsAreRequired() const {
    int balance = 0;
    for (const TableColumn& each : inferred_.subject_columns) {
      const Table& table = *catalogue_.Find(each.table);
      if (table.kind != Table::Kind::kTable) continue;
      balance += table.FindColumn(each.column)->nullable ? -1 : 1;
    }
    return balance > 0;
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
  std::vector<OwnerPath> PathsFrom(const Table& table) const {
    std::vector<OwnerPath> paths;
    for (const ForeignKey& key : table.foreign_keys) {
      if (const std::optional<OwnedTable> rule = RuleThrough(table, key)) {
        paths.push_back({*rule, &key, catalogue_.Find(key.target), IsRequired(table, key),
                         NamesAnActor(OwnerColumn(*rule).value()), !IsDeclared(table, key)});
      }
    }
    std::ranges::sort(paths, {}, [&](const OwnerPath& path) {
      return std::tuple(path.is_actor, path.is_implied,
                        table.FindColumn(OwnerColumn(path.rule).value()));
    });
    return paths;
  }

  db::Source& source_;
  const Database& data_;
  const Catalogue catalogue_;
  const std::set<std::string> private_;
  InferredPolicy inferred_;
  const ConditionWriter conditions_;
  std::vector<TableKey> memberships_;  // From the lists of members to their teams.
  std::set<std::string> teams_;        // With the tables that belong to one.
  // Owned only because a subject's row refers to them. What belongs to such a row, as a user's
  // sessions or a shop's bank details, need not be that subject's to read.
  std::set<std::string> shared_;
};

}  // namespace

InferredPolicy InferPolicy(db::Source& source, const std::vector<std::string>& subject_columns,
                           const std::vector<std::string>& public_tables) {
  Inference inference(source);
  for (const std::string& column : subject_columns) inference.FindSubjectColumn(column);
  inference.OwnTablesWithSubjectColumns();
  for (const std::string& table : public_tables) inference.MakePublic(table);
  inference.OwnTeams();
  inference.OwnByKeys();
  if (inference.OwnByPolymorphicLinks()) inference.OwnByKeys();
  inference.ShowMembersEachOther();
  InferredPolicy inferred = std::move(inference).Finish();
  inferred.policy.hidden = SecretColumns(inferred.policy, inferred.catalogue);
  return inferred;
}

}  // namespace gtest_ctx::init
