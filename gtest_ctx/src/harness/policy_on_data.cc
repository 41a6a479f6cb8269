#include "harness/policy_on_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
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
  const auto is_it = [&](const TrustedJoin& join) { return &join.key == key.key; };
  if (std::ranges::any_of(policy.trusted_joins, is_it)) return "take it out of 'trusted_joins'";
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

}  // namespace

std::optional<ResultSet> RowsThatBreak(const TableKey& key, const ScopePolicy& policy,
                                       db::Source& source) {
  const db::StreamingReader* reader = source.Unrestricted();
  if (reader == nullptr) return std::nullopt;
  const Catalogue& catalogue = source.Reader({}).catalogue();
  const OwnerPath from(policy, catalogue, *key.table, "c");
  const OwnerPath to(policy, catalogue, *key.target, "p");
  const auto is_filtered = [&](const Table* table) { return source.HidesRows(*table); };
  if (std::ranges::any_of(from.tables, is_filtered) ||
      std::ranges::any_of(to.tables, is_filtered)) {
    return std::nullopt;
  }

  ResultSet rows;
  rows.columns = key.table->primary_key;
  std::vector<std::string> matches;
  std::vector<std::string> present;  // A key with a NULL in it refers to nothing.
  for (std::size_t i = 0; i < key.key->columns.size(); ++i) {
    const std::string& column = key.key->columns[i];
    if (std::ranges::count(rows.columns, column) == 0) rows.columns.push_back(column);
    matches.push_back(AliasedColumn("c", column) + " = " +
                      AliasedColumn("p", key.key->target_columns[i]));
    present.push_back(AliasedColumn("c", column) + " IS NOT NULL");
  }
  std::vector<std::string> shown;
  for (const std::string& column : rows.columns) shown.push_back(AliasedColumn("c", column));
  rows.columns.insert(rows.columns.end(), {"owner", "owner referred to"});
  const auto comparable = [&](const std::string& owner) {
    return from.type == to.type ? owner : "CAST(" + owner + " AS TEXT)";
  };
  // The owners are compared both ways, since SQLite uses the collation of the left one.
  const std::string sql = fmt::format(
      "SELECT {}, {}, {} FROM {} AS c{} LEFT JOIN {} AS p ON {}{} "
      "WHERE {} AND NOT coalesce({} = {} AND {} = {}, 1 = 0) ORDER BY 1 LIMIT {}",
      fmt::join(shown, ", "), from.owner, to.owner, key.table->Sql(), from.joins, key.target->Sql(),
      fmt::join(matches, " AND "), to.joins, fmt::join(present, " AND "), comparable(from.owner),
      comparable(to.owner), comparable(to.owner), comparable(from.owner), kBreakingRowsShown);
  const std::optional<QueryError> error = reader->Stream(
      {.sql = sql, .subject = policy.subject}, [&](const Row& row) { rows.rows.push_back(row); });
  if (error) return std::nullopt;
  return rows;
}

void CheckPolicyOnData(ScopePolicy& policy, db::Source& source) {
  const Database& database = source.Reader({});
  scope::CheckPolicy(policy, database.catalogue());
  RequireConditionsRun(policy, database);

  std::vector<TableColumn> unchecked;
  std::vector<std::string> breaches;
  for (const TableKey& key : TrustedKeys(policy, database.catalogue())) {
    const std::optional<ResultSet> rows = RowsThatBreak(key, policy, source);
    if (!rows) {
      unchecked.push_back({key.table->label, key.NamingColumn(policy)});
    } else if (!rows->rows.empty()) {
      breaches.push_back(BreachOfKey(key, policy, *rows));
    }
  }
  if (!breaches.empty()) throw BadInput(policy.where, fmt::format("{}", fmt::join(breaches, "\n")));
  policy.unchecked_keys = std::move(unchecked);
}

}  // namespace gtest_ctx::harness
