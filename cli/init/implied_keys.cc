#include "cli/init/implied_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/init/conditions.h"
#include "cli/init/names.h"
#include "types/trusted_key.h"

namespace gtest_ctx::init {
namespace {

// One in the same schema comes first. Null unless that leaves one.
const Table* NearestOf(std::vector<const Table*> tables, const Table& from) {
  const auto is_elsewhere = [&](const Table* table) { return table->schema != from.schema; };
  if (!std::ranges::all_of(tables, is_elsewhere)) std::erase_if(tables, is_elsewhere);
  return tables.size() == 1 ? tables.front() : nullptr;
}

// Where `customers` has a `customer_id` beside its `id`, that is the one that others mean.
const Column* KeyOf(const Table& target, const Column& link, bool has_prefix) {
  const Column* key = has_prefix ? nullptr : target.FindColumn(link.name);
  if (key == nullptr) key = target.FindColumn(target.primary_key.front());
  return key != nullptr && IsUniqueAlone(target, key->name) && AreComparable(link, *key) ? key
                                                                                         : nullptr;
}

// With nothing to enforce it, a few rows outlive what they refer to.
bool RowsAgree(const Database& data, const Table& table, const Column& column, const Table& target,
               const Column& key, bool needs_a_row) {
  constexpr int kRowsTried = 1'000;
  const QueryResult counts = data.Run({fmt::format(
      "SELECT count(*), count(p.{3}) FROM (SELECT {0} AS link FROM {1} WHERE {0} IS NOT NULL "
      "LIMIT {4}) AS c LEFT JOIN {2} AS p ON p.{3} = c.link",
      QuoteIdentifier(column.name), table.Sql(), target.Sql(), QuoteIdentifier(key.name),
      kRowsTried)});
  if (counts.error) return false;
  const Row& row = counts.data.rows.front();
  const int matched = std::stoi(row[1].text);
  return matched * 4 >= std::stoi(row[0].text) * 3 && (matched > 0 || !needs_a_row);
}

// The longest ending of the name, as `plan id` of `previous_plan_id`, that is among those.
std::string KnownEnding(std::string name,
                        const std::map<std::string, std::vector<const Table*>>& names) {
  while (!name.empty() && !names.contains(name)) {
    const std::size_t space = name.find(' ');
    name.erase(0, space == std::string::npos ? space : space + 1);
  }
  return name;
}

}  // namespace

Catalogue WithImpliedKeys(const Database& data) {
  std::map<std::string, std::vector<const Table*>> by_id_name;
  for (const Table& table : data.catalogue().tables) {
    if (table.kind == Table::Kind::kTable && table.primary_key.size() == 1) {
      by_id_name[Name(table.name).Joined() + " id"].push_back(&table);
    }
  }
  Catalogue catalogue = data.catalogue();
  for (Table& table : catalogue.tables) {
    if (table.kind != Table::Kind::kTable) continue;
    const std::optional<PolymorphicLink> link = PolymorphicLinkOf(table);
    for (const Column& column : table.columns) {
      const Name name(column.name);
      const auto named = by_id_name.find(KnownEnding(name.Joined(), by_id_name));
      if (named == by_id_name.end() || IsInAKey(table, column)) continue;
      const Table* target = NearestOf(named->second, table);
      if (target == nullptr || (link && link->id == &column)) continue;
      const bool has_prefix = named->first != name.Joined();
      const bool is_self = target->label == table.label;
      if (has_prefix ? name.Has({"external"}) : is_self) continue;
      const Column* key = KeyOf(*target, column, has_prefix);
      if (key == nullptr || (is_self && key->name == column.name)) continue;
      // A prefix may name another system, as in `stripe_customer_id`, whose ids are seldom uuids.
      const bool needs_a_row =
          has_prefix && !IsUuid(column) && !name.Has({"parent", "previous", "next", "original"});
      const bool can_be_written = (column.name + key->name).find('.') == std::string::npos;
      if (can_be_written && RowsAgree(data, table, column, *target, *key, needs_a_row)) {
        table.foreign_keys.push_back({{column.name}, target->label, {key->name}});
      }
    }
  }
  return catalogue;
}

bool IsImplied(const Table& table, const ForeignKey& key, const Catalogue& declared) {
  return std::ranges::count(declared.Find(table.label)->foreign_keys, key.columns,
                            &ForeignKey::columns) == 0;
}

}  // namespace gtest_ctx::init
