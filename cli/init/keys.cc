#include "cli/init/keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "cli/init/conditions.h"
#include "cli/init/implied_keys.h"
#include "cli/init/policy.h"
#include "cli/init/subject.h"
#include "harness/policy_on_data.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::init {
namespace {

bool IsKeyOf(const TableKey& key, const std::optional<std::string>& column) {
  return column && key.key->columns == std::vector{*column};
}

bool LeadsToSubject(const TableKey& key, const ScopePolicy& policy) {
  const std::optional<std::string> subject = SubjectColumn(*policy.FindOwned(*key.target));
  return subject && key.key->target_columns == std::vector{*subject};
}

// Whether it is the kind of key that exists to name someone else: a manager, or a transfer's payee.
bool IsMeantToCross(const TableKey& key, const ScopePolicy& policy) {
  const OwnedTable& rule = *policy.FindOwned(*key.table);
  if (IsKeyOf(key, OwnerColumn(rule))) return false;
  const std::optional<OwnerLink> link = LinkOf(rule);
  return LeadsToSubject(key, policy) || (link && link->parent == key.target->label);
}

std::optional<KeyEvidence> EvidenceAgainst(const TrustedJoin& join, const ScopePolicy& policy,
                                           db::Source& source) {
  for (const TableKey& key : harness::KeysInDoubt(join, policy, source)) {
    const std::optional<ResultSet> breaks = harness::RowsThatBreak(key, policy, source);
    if (!breaks) return KeyEvidence::kUnreadable;
    if (!breaks->rows.empty()) return KeyEvidence::kCrosses;
  }
  return std::nullopt;
}

// A schema does not say which tables such a column leads to. A uuid matches no row by chance, so
// it can be joined to them all.
void TrustPolymorphicUuids(InferredPolicy& scope, db::Source& loaded, KeyFindings& findings) {
  ScopePolicy& policy = scope.policy;
  for (const Table& table : scope.catalogue.tables) {
    for (const Column& column : table.columns) {
      if (table.kind != Table::Kind::kTable || !IsPolymorphicUuid(table, column) ||
          IsInAKey(table, column) || column.name.find('.') != std::string::npos) {
        continue;
      }
      const TrustedJoin join{table.label, {{column.name}, std::string(kAnyTable), {"id"}}};
      if (KeysOfJoin(join, policy, scope.catalogue).empty()) continue;
      if (const std::optional<KeyEvidence> evidence = EvidenceAgainst(join, policy, loaded)) {
        findings.distrusted.push_back({table.label + "." + column.name, *evidence});
      } else {
        policy.trusted_joins.push_back(join);
      }
    }
  }
}

}  // namespace

KeyEvidence EvidenceOn(const TableKey& key, const ScopePolicy& policy, db::Source& source) {
  std::vector<std::string> are_set;
  for (const std::string& column : key.key->columns) {
    are_set.push_back(QuoteIdentifier(column) + " IS NOT NULL");
  }
  const QueryResult links = AllRowsOf(source).Run({fmt::format(
      "SELECT 1 FROM {} WHERE {} LIMIT 1", key.table->Sql(), fmt::join(are_set, " AND "))});
  const std::optional<ResultSet> breaks = harness::RowsThatBreak(key, policy, source);
  if (links.error || !breaks) return KeyEvidence::kUnreadable;
  if (!breaks->rows.empty()) return KeyEvidence::kCrosses;
  return links.data.rows.empty() ? KeyEvidence::kNoRows : KeyEvidence::kHolds;
}

KeyFindings TrustKeys(InferredPolicy& scope, db::Source& given, db::Source& loaded) {
  ScopePolicy& policy = scope.policy;
  const Catalogue& catalogue = given.Reader({}).catalogue();
  const auto is_implied = [&](const TableKey& key) {
    return IsImplied(*key.table, *key.key, catalogue);
  };
  std::vector<TableKey> keys = TrustableKeys(policy, scope.catalogue);
  std::erase_if(keys, [&](const TableKey& key) {  // The rule itself says as much.
    return is_implied(key) && IsKeyOf(key, OwnerColumn(*policy.FindOwned(*key.table)));
  });
  for (TableKey& key : keys) key.is_join = is_implied(key);
  std::map<const ForeignKey*, KeyEvidence> evidence;
  for (const TableKey& key : keys) {
    KeyEvidence& found = evidence[key.key] = EvidenceOn(key, policy, given);
    if (&loaded != &given && EvidenceOn(key, policy, loaded) == KeyEvidence::kCrosses) {
      found = KeyEvidence::kCrosses;
    }
  }
  const auto is_safe = [&](const TableKey& key) {
    const auto found = evidence.find(key.key);
    return found != evidence.end() &&
           (found->second == KeyEvidence::kHolds ||
            (found->second == KeyEvidence::kNoRows && !IsMeantToCross(key, policy)));
  };

  KeyFindings findings;
  bool adds_to_the_rules = false;
  for (const TableKey& key : keys) {
    const std::optional<std::string> owner = OwnerColumn(*policy.FindOwned(*key.table));
    if (IsKeyOf(key, owner) && LeadsToSubject(key, policy)) continue;  // Both hold the subject.
    const std::string& column = key.NamingColumn(policy);
    // One name may stand for several keys.
    const std::vector<TableKey> named = KeysOfColumn(scope.catalogue, *key.table, column);
    if (!is_safe(key) || !std::ranges::all_of(named, is_safe)) {
      if (!is_safe(key)) findings.distrusted.push_back({key.Name(policy), evidence[key.key]});
      continue;
    }
    if (!is_implied(key)) {
      ++(evidence[key.key] == KeyEvidence::kHolds ? findings.confirmed : findings.untested);
    }
    adds_to_the_rules |= !is_implied(key) && !IsKeyOf(key, owner);
    if (is_implied(key)) {
      policy.trusted_joins.push_back({key.table->label, *key.key});
    } else if (key == named.front() && column.find('.') == std::string::npos) {
      policy.trusted_keys.push_back({key.table->label, column});
    }
    if (const auto links = scope.alternative_links.find(key.table->label);
        links != scope.alternative_links.end()) {
      std::erase(links->second, column);
      if (links->second.empty()) scope.alternative_links.erase(links);
    }
  }
  std::erase_if(keys, is_implied);
  policy.trusts_all_keys = adds_to_the_rules && std::ranges::all_of(keys, is_safe);
  if (policy.trusts_all_keys || !adds_to_the_rules) policy.trusted_keys.clear();
  if (!adds_to_the_rules) findings.confirmed = findings.untested = 0;
  TrustPolymorphicUuids(scope, loaded, findings);
  return findings;
}

}  // namespace gtest_ctx::init
