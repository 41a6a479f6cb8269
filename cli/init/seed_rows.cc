#include "cli/init/seed_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <random>
#include <set>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "cli/init/made_up_values.h"
#include "db/words.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::init {
namespace {

using SqlRow = std::map<std::string, std::string>;  // Column to its value, as SQL.

// Columns whose values are chosen together: a foreign key's, or one by itself.
struct Slot {
  std::vector<SqlRow> choices = {};
  const Column* column = nullptr;  // Unless it is a key's.
  std::size_t chosen = 0;
};

Slot OnlyChoice(const SqlRow& values) { return {.choices = std::vector<SqlRow>(1, values)}; }

// Finds a row that the database takes: from the most natural values, it changes one column of
// whichever constraint was broken, until none is.
class RowSearch {
 public:
  RowSearch(db::Scratch& scratch, std::vector<Slot> slots, RowPlace place)
      : scratch_(scratch), slots_(std::move(slots)), place_(place) {}

  // `insert` is the statement up to its row.
  std::optional<SqlRow> Run(const std::string& insert, const std::vector<std::string>& columns) {
    constexpr int kMostTries = 150;
    for (int tries = 0; tries < kMostTries; ++tries) {
      SqlRow row;
      for (const Slot& slot : slots_) {
        for (const auto& [column, value] : slot.choices[slot.chosen]) row[column] = value;
      }
      const std::optional<db::Scratch::Refusal> refusal =
          scratch_.Try(insert + Tuple(row, columns));
      if (!refusal) return row;
      if (first_refusal_.empty()) first_refusal_ = refusal->message;
      if (!ChangeFor(refusal->constraint)) break;
    }
    return std::nullopt;
  }

  const std::string& first_refusal() const { return first_refusal_; }

  static std::string Tuple(const SqlRow& row, const std::vector<std::string>& columns) {
    std::vector<std::string> values;
    for (const std::string& column : columns) values.push_back(row.at(column));
    return fmt::format("\n  ({})", fmt::join(values, ", "));
  }

 private:
  bool ChangeFor(const std::string& constraint) {
    const db::Words words(constraint);
    std::set<std::string> named;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words.IsName(i)) named.insert(AsciiLower(words.Meaning(i)));
    }
    std::vector<Slot*> suspects;
    bool names_a_column = false;
    for (Slot& slot : slots_) {
      const auto is_named = [&](const auto& entry) {
        return named.contains(AsciiLower(entry.first));
      };
      if (std::ranges::none_of(slot.choices.front(), is_named)) continue;
      names_a_column = true;
      Suggest(slot, constraint);
      if (slot.choices.size() > 1) suspects.push_back(&slot);
    }
    if (!names_a_column) return ChangeValuesOfWrongType();
    if (suspects.empty()) return false;
    Slot& slot = *suspects[random_() % suspects.size()];
    // Most constraints over several columns are about which of them are null.
    const std::size_t last = slot.choices.size() - 1;
    const auto null = std::ranges::find_if(
        slot.choices, [](const SqlRow& choice) { return choice.begin()->second == "NULL"; });
    const auto null_at = static_cast<std::size_t>(null - slot.choices.begin());
    if (suspects.size() > 1 && null_at <= last && random_() % 2 == 0) {
      slot.chosen = slot.chosen == null_at ? (null_at + 1) % slot.choices.size() : null_at;
    } else {
      slot.chosen =
          (slot.chosen + 1 + (suspects.size() == 1 ? 0 : random_() % last)) % slot.choices.size();
    }
    return true;
  }

  void Suggest(Slot& slot, const std::string& constraint) const {
    if (slot.column == nullptr) return;
    for (const std::string& value : ValuesFrom(constraint, *slot.column, place_)) {
      const SqlRow choice = {{slot.column->name, value}};
      if (std::ranges::count(slot.choices, choice) == 0) slot.choices.push_back(choice);
    }
  }

  // Such an error names no column, so each is tried by itself.
  bool ChangeValuesOfWrongType() {
    bool changed = false;
    for (Slot& slot : slots_) {
      if (slot.column == nullptr || slot.column->type.empty()) continue;
      for (std::size_t tries = 0; tries < slot.choices.size(); ++tries) {
        const std::string& value = slot.choices[slot.chosen].begin()->second;
        const auto refusal =
            scratch_.Try(fmt::format("SELECT CAST({} AS {})", value, slot.column->type));
        if (!refusal) break;
        Suggest(slot, refusal->constraint);
        slot.chosen = (slot.chosen + 1) % slot.choices.size();
        changed = true;
      }
    }
    return changed;
  }

  db::Scratch& scratch_;
  std::vector<Slot> slots_;
  const RowPlace place_;
  std::minstd_rand random_;  // The standard fixes its sequence.
  std::string first_refusal_;
};

class Seeder {
 public:
  Seeder(const Database& data, db::Scratch& scratch, const InferredPolicy& scope,
         const SeedRequest& request)
      : data_(data), scratch_(scratch), scope_(scope), now_(request.now) {
    std::vector<const Column*> columns;
    for (const TableColumn& each : scope.subject_columns) {
      columns.push_back(data.catalogue().Find(each.table)->FindColumn(each.column));
    }
    std::vector<std::string>& subjects = seeded_.subjects;
    if (!request.first_subject.empty()) subjects.push_back(request.first_subject);
    for (int number = 1; std::ssize(subjects) < kSeededTenants; ++number) {
      const std::string subject = SubjectNumbered(number, columns);
      if (std::ranges::count(request.taken, subject) + std::ranges::count(subjects, subject) == 0) {
        subjects.push_back(subject);
      }
    }
  }

  SeededRows Run() && {
    seeded_.sql =
        "-- Made-up rows for three tenants, which the schema's constraints accept. They know\n"
        "-- nothing else of your application: edit them, or replace them with your own.\n" +
        scratch_.Preamble();
    std::vector<const Table*> left;
    for (const Table& table : scope_.catalogue.tables) {
      if (table.kind != Table::Kind::kTable) continue;
      const bool is_tenants =
          RuleOf(table) != nullptr && !scope_.possible_lists.contains(table.label);
      if (is_tenants || ExistingRows(table, {}).empty()) left.push_back(&table);
    }
    for (const Table* table : left) waiting_.insert(table->label);
    while (!left.empty()) {
      // A cycle of keys is broken at one that may be null.
      const auto next = std::ranges::min_element(
          left, {}, [&](const Table* table) { return KeysToEmptyTables(*table); });
      Fill(**next);
      left.erase(next);
    }
    for (const Table& table : scope_.catalogue.tables) {
      if (table.kind != Table::Kind::kMaterializedView) continue;
      const std::string refresh = fmt::format("REFRESH MATERIALIZED VIEW {};\n", table.Sql());
      if (!scratch_.Try(refresh)) seeded_.sql += "\n" + refresh;
    }
    return std::move(seeded_);
  }

 private:
  const OwnedTable* RuleOf(const Table& table) const { return scope_.policy.FindOwned(table); }

  bool HoldsSubject(const Table& table, const std::string& column) const {
    return std::ranges::any_of(scope_.subject_columns, [&](const TableColumn& it) {
      return it.table == table.label && it.column == column;
    });
  }

  bool MayBeNull(const Table& table, const std::string& column) const {
    const OwnedTable* rule = RuleOf(table);
    return table.FindColumn(column)->nullable && !HoldsSubject(table, column) &&
           std::ranges::count(table.primary_key, column) == 0 &&
           (rule == nullptr || OwnerColumn(*rule) != column);
  }

  bool IsOptional(const Table& table, const ForeignKey& key) const {
    return std::ranges::any_of(key.columns,
                               [&](const std::string& it) { return MayBeNull(table, it); });
  }

  // How many of its required keys, and of its optional ones, lead to a table that is still empty.
  std::pair<int, int> KeysToEmptyTables(const Table& table) const {
    std::pair<int, int> keys;
    for (const ForeignKey& key : table.foreign_keys) {
      if (key.target == table.label || !waiting_.contains(key.target)) continue;
      ++(IsOptional(table, key) ? keys.second : keys.first);
    }
    return keys;
  }

  // As subqueries, since their ids may differ on the next load.
  std::vector<SqlRow> ExistingRows(const Table& table,
                                   const std::vector<std::string>& columns) const {
    const QueryResult found = data_.Run(
        {fmt::format("SELECT 1 FROM {} LIMIT {}", table.Sql(), kSeededTenants * kRowsPerTenant)});
    std::vector<SqlRow> rows(found.data.rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (const std::string& column : columns) {
        rows[i][column] = fmt::format("(SELECT {} FROM {} LIMIT 1 OFFSET {})",
                                      QuoteIdentifier(column), table.Sql(), i);
      }
    }
    return rows;
  }

  std::vector<SqlRow> ParentsFor(const Table& table, const ForeignKey& key, RowPlace place) {
    const Table& target = *scope_.catalogue.Find(key.target);
    std::vector<SqlRow> parents = rows_[key.target].at(place.tenant);
    if (!parents.empty()) return parents;
    if (!waiting_.contains(key.target)) {
      const bool is_others = RuleOf(target) != nullptr && OwnerColumn(*RuleOf(target));
      return is_others ? parents : ExistingRows(target, key.target_columns);
    }
    if (IsOptional(table, key)) return {};
    // In a cycle of required keys, refer to the target's first row, which is inserted later.
    SqlRow& coming = promised_[key.target].at(place.tenant);
    for (const std::string& name : key.target_columns) {
      coming[name] =
          HoldsSubject(target, name)
              ? QuoteLiteral(seeded_.subjects.at(place.tenant))
              : ValuesFor(target, *target.FindColumn(name), {place.tenant, 0}, now_).front();
    }
    return {coming};
  }

  Slot SlotOfKey(const Table& table, const ForeignKey& key, RowPlace place) {
    const std::vector<SqlRow> parents = ParentsFor(table, key, place);
    Slot slot;
    for (std::size_t n = 0; n < parents.size(); ++n) {
      const SqlRow& parent = parents[(n + static_cast<std::size_t>(place.row)) % parents.size()];
      SqlRow choice;
      for (std::size_t i = 0; i < key.columns.size(); ++i) {
        const auto value = parent.find(key.target_columns[i]);
        if (value != parent.end()) choice[key.columns[i]] = value->second;
      }
      if (choice.size() == key.columns.size()) slot.choices.push_back(std::move(choice));
    }
    SqlRow nothing;
    for (const std::string& column : key.columns) {
      if (MayBeNull(table, column)) nothing[column] = "NULL";
    }
    if (!nothing.empty()) slot.choices.push_back(std::move(nothing));
    return slot;
  }

  // Later slots overrule earlier ones. Nothing when a required key has no row to refer to.
  std::optional<std::vector<Slot>> SlotsOf(const Table& table,
                                           const std::vector<std::string>& columns,
                                           RowPlace place) {
    std::vector<Slot> keys;
    std::set<std::string> decided;
    // A second owner is the next tenant.
    int owners = 0;
    std::vector<Slot> fixed;
    for (const std::string& column : columns) {
      if (!HoldsSubject(table, column)) continue;
      const std::string& subject = seeded_.subjects.at((place.tenant + owners++) % kSeededTenants);
      fixed.push_back(OnlyChoice({{column, QuoteLiteral(subject)}}));
      decided.insert(column);
    }
    for (const ForeignKey& key : table.foreign_keys) {
      Slot slot = SlotOfKey(table, key, place);
      if (slot.choices.empty()) return std::nullopt;
      decided.insert(key.columns.begin(), key.columns.end());
      keys.push_back(std::move(slot));
    }
    std::vector<Slot> slots;
    for (const std::string& name : columns) {
      Slot slot{.column = table.FindColumn(name)};
      for (const std::string& value : ValuesFor(table, *slot.column, place, now_)) {
        slot.choices.push_back(SqlRow{{name, value}});
      }
      if (decided.contains(name)) slot = OnlyChoice(slot.choices.front());
      slots.push_back(std::move(slot));
    }
    slots.insert(slots.end(), keys.begin(), keys.end());
    const SqlRow& promised = promised_[table.label].at(place.tenant);
    if (place.row == 0 && !promised.empty()) slots.push_back(OnlyChoice(promised));
    slots.insert(slots.end(), fixed.begin(), fixed.end());
    return slots;
  }

  // Many applications make their partitions as they run. Fails for a table of any other kind.
  bool AddPartition(const Table& table) {
    for (const char* bounds : {"DEFAULT", "FOR VALUES WITH (MODULUS 1, REMAINDER 0)"}) {
      const std::string create =
          fmt::format("CREATE TABLE {}.made_up_{} PARTITION OF {} {};\n",
                      QuoteIdentifier(table.schema), ShortHash(table.label), table.Sql(), bounds);
      if (scratch_.Try(create)) continue;
      seeded_.sql += "\n" + create;
      return true;
    }
    return false;
  }

  void Fill(const Table& table) {
    const std::vector<std::string> columns = scratch_.WritableColumns(table);
    std::vector<std::string> quoted;
    for (const std::string& column : columns) quoted.push_back(QuoteIdentifier(column));
    const std::string insert = fmt::format("INSERT INTO {} ({}) {}", table.Sql(),
                                           fmt::join(quoted, ", "), scratch_.ValuesKeyword());
    std::vector<std::string> tuples;
    for (int tenant = 0; tenant < kSeededTenants && !columns.empty(); ++tenant) {
      for (int number = 0; number < kRowsPerTenant; ++number) {
        std::optional<std::vector<Slot>> slots = SlotsOf(table, columns, {tenant, number});
        if (!slots) {
          seeded_.refused.emplace(table.label, "a table that it must refer to has no row");
          break;
        }
        std::optional<RowSearch> search(std::in_place, scratch_, *slots, RowPlace{tenant, number});
        std::optional<SqlRow> row = search->Run(insert, columns);
        if (!row && number == 0 && AddPartition(table)) {
          row = search.emplace(scratch_, *slots, RowPlace{tenant, number}).Run(insert, columns);
        }
        if (!row) {
          // A unique key may well allow a tenant only one.
          if (number == 0) seeded_.refused.emplace(table.label, search->first_refusal());
          break;
        }
        rows_[table.label].at(tenant).push_back(*row);
        tuples.push_back(RowSearch::Tuple(*row, columns));
      }
    }
    waiting_.erase(table.label);
    seeded_.rows += std::ssize(tuples);
    if (tuples.empty()) return;
    // DuckDB looks for a row's parent only among those of earlier statements.
    const bool refers_to_itself =
        std::ranges::count(table.foreign_keys, table.label, &ForeignKey::target) > 0;
    seeded_.sql += fmt::format("\n{}{};\n", insert,
                               fmt::join(tuples, refers_to_itself ? ";\n" + insert : ","));
  }

  const Database& data_;
  db::Scratch& scratch_;
  const InferredPolicy& scope_;
  const std::chrono::sys_seconds now_;
  SeededRows seeded_;
  std::set<std::string> waiting_;
  // By table, then by tenant.
  std::map<std::string, std::array<std::vector<SqlRow>, kSeededTenants>> rows_;
  std::map<std::string, std::array<SqlRow, kSeededTenants>> promised_;  // Of the first row.
};

}  // namespace

SeededRows SeedRows(const Database& data, db::Scratch& scratch, const InferredPolicy& scope,
                    const SeedRequest& request) {
  return Seeder(data, scratch, scope, request).Run();
}

}  // namespace gtest_ctx::init
