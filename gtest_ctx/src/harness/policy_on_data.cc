#include "harness/policy_on_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/judge.h"
#include "types/ownership_rule.h"
#include "types/tenant_schema.h"

namespace gtest_ctx::harness {
namespace {

constexpr int kBreakingRowsShown = 5;

std::string AliasedColumn(std::string_view alias, const std::string& column) {
  return fmt::format("{}.{}", alias, QuoteIdentifier(column));
}

// The way from a row, along its table's links, to the column that holds its subject.
struct OwnerPath {
  OwnerPath(const ScopePolicy& policy, const Catalogue& catalogue, const Table& table,
            std::string alias) {
    for (const OwnedTable* rule : RuleChain(policy, catalogue, table)) {
      tables.push_back(catalogue.Find(rule->table));
      owner = AliasedColumn(alias, OwnerColumn(*rule).value());
      type = tables.back()->FindColumn(OwnerColumn(*rule).value())->type;
      if (const std::optional<OwnerLink> link = LinkOf(*rule)) {
        alias += "_up";
        joins += fmt::format(" LEFT JOIN {} AS {} ON {} = {}", catalogue.Find(link->parent)->Sql(),
                             alias, owner, AliasedColumn(alias, link->parent_column));
      }
    }
  }

  std::vector<const Table*> tables;
  std::string joins;
  std::string owner;
  std::string type;
};

const char* HowToDistrust(const TableKey& key, const ScopePolicy& policy) {
  if (key.is_join) return "take it out of 'trusted_joins'";
  return policy.trusts_all_keys ? "list the other keys under 'trusted_keys' in place of 'all'"
                                : "take it out of 'trusted_keys'";
}

std::string BreachOfKey(const TableKey& key, const ScopePolicy& policy, const ResultSet& rows) {
  std::string text = fmt::format(
      "the trusted key {} does not stay with one subject: mend the data, or {}. Among the rows of "
      "'{}' that break it:",
      Excerpt(key.Name(policy)), HowToDistrust(key, policy), Excerpt(key.table->label));
  const auto whose = [](const Value& owner) {
    return owner.is_null() ? "no one" : Excerpt(owner.text);
  };
  for (const Row& row : rows.rows) {
    std::vector<std::string> values;
    for (std::size_t i = 0; i + 2 < row.size(); ++i) {
      values.push_back(Excerpt(rows.columns[i] + " = " + row[i].text));
    }
    text +=
        fmt::format("\n  {}: it belongs to {}, and its row of '{}' to {}", fmt::join(values, ", "),
                    whose(row[row.size() - 2]), Excerpt(key.target->label), whose(row.back()));
  }
  return text;
}

void RequireConditionsRun(const ScopePolicy& policy, const Database& database) {
  for (const OwnedTable& rule : policy.owned) {
    if (KindOfRule(rule) != RuleKind::kCondition) continue;
    const Table& table = *database.catalogue().Find(rule.table);
    if (IsTenantTable(policy, table)) continue;
    const std::string is_own =
        OwnershipCondition(policy, database.catalogue(), table, "t", QuoteLiteral(policy.subject));
    const QueryResult result = database.Run(
        {.sql = fmt::format("SELECT 1 FROM {} AS t WHERE {} LIMIT 0", table.Sql(), is_own),
         .subject = policy.subject});
    if (!result.error || result.error->kind != QueryError::Kind::kInvalid) continue;
    throw BadInput(rule.where,
                   fmt::format("the database refuses the 'where' of '{0}' ({1}): make it a "
                               "condition that runs in SELECT * FROM {0} WHERE ...",
                               Excerpt(rule.table), Excerpt(result.error->message)));
  }
}

// Where to find the rows, called c, that break a key.
struct BreachSearch {
  std::string owners;   // Of the row, and of the one that it refers to.
  std::string clauses;  // FROM and WHERE.
};

// Nothing unless every row on the way can be read.
std::optional<BreachSearch> SearchFor(const TableKey& key, const ScopePolicy& policy,
                                      db::Source& source) {
  if (source.Unrestricted() == nullptr) return std::nullopt;
  const Catalogue& catalogue = source.Reader({}).catalogue();
  const OwnerPath from(policy, catalogue, *key.table, "c");
  const OwnerPath to(policy, catalogue, *key.target, "p");
  const auto is_filtered = [&](const Table* table) { return source.HidesRows(*table); };
  if (std::ranges::any_of(from.tables, is_filtered) ||
      std::ranges::any_of(to.tables, is_filtered)) {
    return std::nullopt;
  }

  std::vector<std::string> matches;
  std::vector<std::string> present;  // A key with a NULL in it refers to nothing.
  for (std::size_t i = 0; i < key.key->columns.size(); ++i) {
    const std::string column = AliasedColumn("c", key.key->columns[i]);
    matches.push_back(column + " = " + AliasedColumn("p", key.key->target_columns[i]));
    present.push_back(column + " IS NOT NULL");
  }
  const auto comparable = [&](const std::string& owner) {
    return from.type == to.type ? owner : "CAST(" + owner + " AS TEXT)";
  };
  // The owners are compared both ways, since SQLite uses the collation of the left one.
  const std::string same_owner =
      fmt::format("{0} = {1} AND {1} = {0}", comparable(from.owner), comparable(to.owner));
  return BreachSearch{
      from.owner + ", " + to.owner,
      fmt::format("FROM {} AS c{} {} {} AS p ON {}{} WHERE {} AND NOT coalesce({}, 1 = 0)",
                  key.table->Sql(), from.joins, key.is_join ? "JOIN" : "LEFT JOIN",
                  key.target->Sql(), fmt::join(matches, " AND "), to.joins,
                  fmt::join(present, " AND "), same_owner)};
}

bool SurelyHold(std::span<const TableKey> keys, const ScopePolicy& policy, db::Source& source) {
  std::vector<std::string> selects;
  for (const TableKey& key : keys) {
    const std::optional<BreachSearch> search = SearchFor(key, policy, source);
    if (!search) return false;
    selects.push_back("SELECT 1 " + search->clauses);
  }
  bool is_broken = false;
  const std::optional<QueryError> error = source.Unrestricted()->Stream(
      {.sql = fmt::format("{} LIMIT 1", fmt::join(selects, " UNION ALL ")),
       .subject = policy.subject},
      [&](const Row&) { is_broken = true; });
  return !error && !is_broken;
}

}  // namespace

std::optional<ResultSet> RowsThatBreak(const TableKey& key, const ScopePolicy& policy,
                                       db::Source& source) {
  const std::optional<BreachSearch> search = SearchFor(key, policy, source);
  if (!search) return std::nullopt;
  ResultSet rows;
  rows.columns = key.table->primary_key;
  for (const std::string& column : key.key->columns) {
    if (std::ranges::count(rows.columns, column) == 0) rows.columns.push_back(column);
  }
  std::vector<std::string> shown;
  for (const std::string& column : rows.columns) shown.push_back(AliasedColumn("c", column));
  rows.columns.insert(rows.columns.end(), {"owner", "owner referred to"});
  const std::string sql =
      fmt::format("SELECT {}, {} {} ORDER BY 1 LIMIT {}", fmt::join(shown, ", "), search->owners,
                  search->clauses, kBreakingRowsShown);
  const std::optional<QueryError> error = source.Unrestricted()->Stream(
      {.sql = sql, .subject = policy.subject}, [&](const Row& row) { rows.rows.push_back(row); });
  if (error) return std::nullopt;
  return rows;
}

std::vector<TableKey> KeysInDoubt(const TrustedJoin& join, const ScopePolicy& policy,
                                  db::Source& source) {
  constexpr std::size_t kKeysPerQuery = 40;
  std::vector<TableKey> keys = KeysOfJoin(join, policy, source.Reader({}).catalogue());
  if (keys.size() == 1) return keys;
  std::vector<TableKey> in_doubt;
  for (std::span<const TableKey> left = keys; !left.empty();) {
    const std::span<const TableKey> some = left.first(std::min(left.size(), kKeysPerQuery));
    if (!SurelyHold(some, policy, source))
      in_doubt.insert(in_doubt.end(), some.begin(), some.end());
    left = left.subspan(some.size());
  }
  return in_doubt;
}

void CheckPolicyOnData(ScopePolicy& policy, db::Source& source) {
  const Database& database = source.Reader({});
  scope::CheckPolicy(policy, database.catalogue());
  RequireConditionsRun(policy, database);

  std::vector<TableColumn> unchecked;
  std::vector<std::string> breaches;
  std::vector<TableKey> keys = TrustedKeys(policy, database.catalogue());
  for (const TrustedJoin& join : policy.trusted_joins) {
    for (const TableKey& key : KeysInDoubt(join, policy, source)) keys.push_back(key);
  }
  for (const TableKey& key : keys) {
    const std::optional<ResultSet> rows = RowsThatBreak(key, policy, source);
    if (!rows) {
      const std::string& column = key.NamingColumn(policy);
      const bool is_noted = !unchecked.empty() && unchecked.back().table == key.table->label &&
                            unchecked.back().column == column;
      if (!is_noted) unchecked.push_back({key.table->label, column});
    } else if (!rows->rows.empty()) {
      breaches.push_back(BreachOfKey(key, policy, *rows));
    }
  }
  if (!breaches.empty()) throw BadInput(policy.where, fmt::format("{}", fmt::join(breaches, "\n")));
  policy.unchecked_keys = std::move(unchecked);
}

}  // namespace gtest_ctx::harness
