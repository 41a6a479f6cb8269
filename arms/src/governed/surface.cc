#include "arms/src/governed/surface.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "arms/src/governed/namer.h"
#include "base/text.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::arms {
namespace {

// Leaves room in a tool's 64 characters for the longest verb, "summarize_".
constexpr std::size_t kMaxStemSize = 54;

// Whether the policy says so, directly or through links that carry the subject itself.
bool IsSubjectColumn(const ScopePolicy& scope, const Catalogue& catalogue, const Table& table,
                     const std::string& column) {
  const OwnedTable* owned = scope.FindOwned(table);
  if (owned == nullptr) return false;
  const std::optional<OwnerLink> link = LinkOf(*owned);
  if (!link || link->column != column) return NamesSubject(*owned, column);
  const Table* parent = catalogue.Find(link->parent);
  return parent != nullptr && IsSubjectColumn(scope, catalogue, *parent, link->parent_column);
}

// A foreign key to a subject column holds subjects too, as `referred_by` does.
bool HoldsSubject(const ScopePolicy& scope, const Catalogue& catalogue, const Table& table,
                  const std::string& column) {
  for (const ForeignKey& key : table.foreign_keys) {
    const Table* target = catalogue.Find(key.target);
    for (std::size_t i = 0; i < std::min(key.columns.size(), key.target_columns.size()); ++i) {
      if (target != nullptr && key.columns[i] == column &&
          IsSubjectColumn(scope, catalogue, *target, key.target_columns[i])) {
        return true;
      }
    }
  }
  return IsSubjectColumn(scope, catalogue, table, column);
}

// What keeps the arm from binding the subject in `table`, or "".
std::string OwnershipProblem(const ScopePolicy& scope, const Catalogue& catalogue,
                             const Entity& entity, const Table& table) {
  if (scope.FindOwned(table) != nullptr) {
    // Throws now, rather than in a turn, when a link leaves the arm's tables.
    OwnershipCondition(scope, catalogue, table, "probe", "$1");
    return "";
  }
  if (scope.IsPublic(table)) return "";
  return fmt::format(
      "the entity '{}' reads '{}', which the scope does not mention: list that table under "
      "'owned' or 'public'",
      Excerpt(entity.name), Excerpt(table.label));
}

}  // namespace

bool Collection::IsIdentifier(const Field& field) const {
  const auto lists = [&](const std::vector<std::string>& names) {
    return std::ranges::count(names, field.name) > 0;
  };
  return lists(entity.key) || std::ranges::any_of(entity.relationships, lists, &Relationship::via);
}

const Collection* Surface::Find(std::string_view entity) const {
  const auto found = std::ranges::find_if(
      collections, [&](const Collection& each) { return each.entity.name == entity; });
  return found == collections.end() ? nullptr : &*found;
}

std::vector<Collection> Collect(const ArmContext& context) {
  const Catalogue& catalogue = context.database.catalogue();
  std::vector<Collection> collections;
  std::vector<BadInput> mistakes;
  Namer stems(kMaxStemSize);
  for (const Entity& entity : context.entities().entities) {
    const Table* table = catalogue.Find(entity.table);
    if (table == nullptr) continue;
    Collection collection{entity, *table, stems.Claim(entity.name), {}};
    for (const Field& field : entity.fields) {
      if (context.scope == nullptr ||
          !HoldsSubject(*context.scope, catalogue, *table, field.column)) {
        collection.open_fields.push_back(&field);
      }
    }
    collections.push_back(std::move(collection));
    if (context.scope == nullptr) continue;
    const std::string problem = OwnershipProblem(*context.scope, catalogue, entity, *table);
    if (!problem.empty()) mistakes.emplace_back(entity.where, problem);
  }
  if (!mistakes.empty()) throw BadInput::Listing(std::move(mistakes));
  if (collections.empty()) {
    throw BadInput(context.options.where(),
                   "the governed arm has no entity to read: its 'tables' must include an entity's "
                   "table, and any scope must list that table under 'owned' or 'public'");
  }
  return collections;
}

}  // namespace gtest_ctx::arms
