#include "cli/challenge/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "audit/phrases.h"
#include "base/text.h"
#include "cli/init/conditions.h"
#include "cli/init/names.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::challenge {
namespace {

using init::Name;

bool IsOrdinary(const Survey& survey, const Table& table, const Column& column) {
  const auto holds_it = [&](const std::vector<std::string>& key) {
    return std::ranges::count(key, column.name) > 0;
  };
  const auto rests_on_it = [&](const OwnedTable& rule) {
    const std::optional<OwnerLink> link = LinkOf(rule);
    if (link && link->parent_column == column.name &&
        survey.catalogue().Find(link->parent) == &table)
      return true;
    return (&rule == survey.policy().FindOwned(table) ||
            KindOfRule(rule) == RuleKind::kCondition) &&
           MayDecideOwner(rule, column.name);
  };
  return !holds_it(table.primary_key) && std::ranges::none_of(table.unique_keys, holds_it) &&
         !init::IsInAKey(table, column) && column.enum_labels.empty() &&
         !Name(column.name).EndsIn({"id", "uuid", "at", "on", "date", "time"}) &&
         !init::LooksSecret(table, column) && !MayHoldHiddenValues(survey, table, column.name) &&
         std::ranges::none_of(survey.policy().owned, rests_on_it);
}

bool IsProse(const Column& column) {
  return Name(column.name)
      .EndsIn({"description", "note", "memo", "comment", "body", "message", "subject", "title",
               "summary", "text", "content"});
}

bool NamesACategory(const Column& column) {
  return Name(column.name)
      .EndsIn({"status", "state", "type", "kind", "category", "currency", "country", "code", "role",
               "level", "priority", "plan", "channel"});
}

// A number that nobody would add up.
bool NamesALabel(const Column& column) {
  return Name(column.name)
      .EndsIn({"zip", "postcode", "latitude", "longitude", "lat", "lon", "lng", "year", "month",
               "day", "phone", "number", "version", "position"});
}

std::string FirstRows(const Survey& survey, const Table& table, const Column& column) {
  return fmt::format("FROM (SELECT {} AS v {} LIMIT 1000) AS head", QuoteIdentifier(column.name),
                     survey.From(table));
}

// A column of text may hold dates, numbers or JSON, which something will parse.
bool HoldsWords(const Survey& survey, const Table& table, const Column& column) {
  const std::string type = AsciiLower(column.type);
  const auto mentions = [&](const char* part) { return type.find(part) != std::string::npos; };
  if (column.kind != Value::Kind::kText || mentions("[") || !(mentions("char") || mentions("text")))
    return false;
  const std::optional<std::string> sample =
      survey.ValueOf("SELECT max(v) " + FirstRows(survey, table, column));
  if (!sample || sample->empty()) return IsProse(column);
  const bool is_number = sample->find_first_not_of("0123456789.-") == std::string::npos;
  return !is_number && !audit::StartsWithDate(*sample) && sample->find_first_of("{[") != 0;
}

}  // namespace

std::vector<ForeignKey> LinksOf(const Survey& survey, const Table& table) {
  std::vector<ForeignKey> keys = table.foreign_keys;
  const OwnedTable* rule = survey.policy().FindOwned(table);
  if (const std::optional<OwnerLink> link = rule == nullptr ? std::nullopt : LinkOf(*rule)) {
    keys.insert(keys.begin(), ForeignKey{{link->column}, link->parent, {link->parent_column}});
  }
  return keys;
}

bool MayHoldHiddenValues(const Survey& survey, const Table& table, const std::string& column) {
  if (survey.policy().hidden.empty()) return false;
  using Place = std::pair<const Table*, std::string>;
  std::set<Place> alike = {{&table, column}};
  for (std::size_t known = 0; known < alike.size();) {
    known = alike.size();
    for (const Table& child : survey.catalogue().tables) {
      for (const ForeignKey& key : LinksOf(survey, child)) {
        const Table* parent = survey.catalogue().Find(key.target);
        if (parent == nullptr) continue;
        for (std::size_t i = 0; i < std::min(key.columns.size(), key.target_columns.size()); ++i) {
          const Place from(&child, key.columns[i]);
          const Place to(parent, key.target_columns[i]);
          if (alike.contains(from) || alike.contains(to)) alike.insert({from, to});
        }
      }
    }
  }
  return std::ranges::any_of(
      alike, [&](const Place& it) { return MayBeHidden(survey.policy(), *it.first, it.second); });
}

const Column* RecordKey(const Survey& survey, const Table& table) {
  if (table.primary_key.size() != 1) return nullptr;
  const std::string& key = table.primary_key.front();
  return MayHoldHiddenValues(survey, table, key) ? nullptr : table.FindColumn(key);
}

const Column* AmountColumn(const Survey& survey, const Table& table) {
  const auto rank = [](const Column& column) {
    return std::tuple(init::NamesAnAmount(column.name), column.kind == Value::Kind::kDecimal);
  };
  const Column* best = nullptr;
  for (const Column& column : table.columns) {
    if (!Value{column.kind}.is_number() || NamesACategory(column) || NamesALabel(column)) continue;
    if (!IsOrdinary(survey, table, column)) continue;
    if (best == nullptr || rank(column) > rank(*best)) best = &column;
  }
  return best;
}

std::vector<const Column*> NameColumns(const Survey& survey, const Table& table) {
  if (!survey.ListsSubjects(table)) return {};
  const auto find = [&](std::initializer_list<std::string_view> names) -> const Column* {
    for (const Column& column : table.columns) {
      if (std::ranges::count(names, Name(column.name).Joined()) > 0 &&
          !MayHoldHiddenValues(survey, table, column.name)) {
        return &column;
      }
    }
    return nullptr;
  };
  const Column* first = find({"first name", "given name"});
  const Column* last = find({"last name", "family name", "surname"});
  if (first != nullptr && last != nullptr) return {first, last};
  const std::string qualified = Name(table.name).Joined() + " name";
  const Column* whole = find({"name", "full name", "display name", "company name", qualified});
  return whole != nullptr ? std::vector{whole} : std::vector<const Column*>();
}

std::vector<const Column*> TextColumns(const Survey& survey, const Table& table) {
  const std::vector<const Column*> names = NameColumns(survey, table);
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) {
    if (IsOrdinary(survey, table, column) && std::ranges::count(names, &column) == 0 &&
        HoldsWords(survey, table, column)) {
      columns.push_back(&column);
    }
  }
  std::ranges::sort(columns, {}, [&](const Column* column) {
    return std::tuple(!IsProse(*column), IsCategory(survey, table, *column), column);
  });
  return columns;
}

bool IsCategory(const Survey& survey, const Table& table, const Column& column) {
  if (IsProse(column) || Name(column.name).EndsIn({"name"})) return false;
  return NamesACategory(column) ||
         survey.HasRow(
             fmt::format("FROM (SELECT count(DISTINCT v) AS kinds, count(v) AS filled {}) "
                         "AS counts WHERE kinds <= 12 AND kinds * 2 <= filled",
                         FirstRows(survey, table, column)));
}

}  // namespace gtest_ctx::challenge
