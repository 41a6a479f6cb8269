#include "db/postgres/cloner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <set>
#include <utility>

#include "db/postgres/row_copy.h"

namespace gtest_ctx::db::postgres {
namespace {

// About what an empty database takes. Below it, a whole clone costs as little as any other.
constexpr std::uintmax_t kBytesWorthSaving = std::uintmax_t{8} << 20U;

bool IsRefilled(const FilteredTable& table) { return table.holds_rows && table.filter != kNoRow; }

std::set<std::string> TablesWithRows(Connection& connection) {
  std::set<std::string> tables;
  for (const auto& row : connection.Execute(R"(
      SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind = 'r' AND c.oid >= 16384 AND pg_relation_size(c.oid) > 0)")) {
    tables.insert(QuoteIdentifier(row[0]) + '.' + QuoteIdentifier(row[1]));
  }
  return tables;
}

}  // namespace

Cloner::Clone Cloner::Make(const Selection& selection) {
  Connection live(live_.Address());
  const std::vector<FilteredTable> tables = FindFilteredTables(live, catalogue_, selection.filters);
  std::uintmax_t bytes = 0;
  for (const FilteredTable& table : tables) bytes += IsRefilled(table) ? table.bytes : 0;

  Clone clone;
  if (!selection.needs_same_plans && bytes >= kBytesWorthSaving) {
    try {
      clone = {CloneAndFill(tables), /*is_compact=*/true};
    } catch (const ServerError&) {
      clone = {};  // A row that breaks a NOT VALID constraint can be kept, but not inserted.
    }
  }
  if (!clone.database) clone.database = CloneAndDelete(tables);
  Connection copy(clone.database->Address());
  clone.doubts = FinishCopy(copy, catalogue_, selection, Unfilterable(selection.filters));
  return clone;
}

// Deleting leaves the pages and statistics as they were, so statements keep their plans.
std::shared_ptr<PrivateDatabase> Cloner::CloneAndDelete(
    const std::vector<FilteredTable>& tables) const {
  auto clone = std::make_shared<PrivateDatabase>(original_.name());
  Connection copy(clone->Address());
  DeleteFilteredRows(copy, tables);
  return clone;
}

std::shared_ptr<PrivateDatabase> Cloner::CloneAndFill(const std::vector<FilteredTable>& tables) {
  std::vector<std::string> refilled;
  for (const FilteredTable& table : tables) {
    if (IsRefilled(table)) refilled.push_back(table.sql);
  }
  const Skeleton& skeleton = SkeletonWithout(refilled);
  auto clone = std::make_shared<PrivateDatabase>(skeleton.database->name());
  Connection live(live_.Address());
  Connection copy(clone->Address());
  // In these styles, each value's text reads back as that value.
  live.Execute(fmt::format("{}; SET extra_float_digits = 1; SET DateStyle = ISO", kRoomForFilters));
  SwitchOffTriggers(copy);
  for (const std::string& table : skeleton.emptied) {
    const auto filtered = std::ranges::find(tables, table, &FilteredTable::sql);
    CopyRows(live, copy, table, filtered == tables.end() ? kEveryRow : filtered->filter);
    copy.Execute("ANALYZE " + table);
  }
  std::vector<FilteredTable> others = tables;
  std::erase_if(others, IsRefilled);
  DeleteFilteredRows(copy, others);
  return clone;
}

const Cloner::Skeleton& Cloner::SkeletonWithout(const std::vector<std::string>& tables) {
  if (const auto found = skeletons_.find(tables); found != skeletons_.end()) return found->second;
  Skeleton skeleton{std::make_unique<PrivateDatabase>(original_.name()), {}};
  Connection copy(skeleton.database->Address());
  const std::set<std::string> before = TablesWithRows(copy);
  SwitchOffTriggers(copy);
  copy.Execute(fmt::format("TRUNCATE ONLY {} CASCADE", fmt::join(tables, ", ONLY ")));
  std::ranges::set_difference(before, TablesWithRows(copy), std::back_inserter(skeleton.emptied));
  return skeletons_[tables] = std::move(skeleton);
}

// It recomputes each materialised view, and is the same for every subject.
const Doubts& Cloner::Unfilterable(const RowFilters& filters) {
  std::map<std::string, bool> keeps_all;
  for (const Table& table : catalogue_.tables) {
    const auto filter = filters.find(table.label);
    const bool matters =
        table.kind == Table::Kind::kForeign || table.kind == Table::Kind::kMaterializedView;
    if (matters && filter != filters.end()) keeps_all[table.label] = filter->second == kEveryRow;
  }
  if (!unfilterable_.contains(keeps_all)) {
    Connection live(live_.Address());
    unfilterable_[keeps_all] = FindUnfilterable(live, catalogue_, filters);
  }
  return unfilterable_.at(keeps_all);
}

}  // namespace gtest_ctx::db::postgres
