#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "entities/column_type.h"
#include "entities/entities.h"
#include "types/ownership_rule.h"
#include "types/tenant_schema.h"

namespace gtest_ctx::entities {
namespace {

bool IsModelled(const Table& table, const ScopePolicy* scope) {
  if (table.columns.empty()) return false;
  // A partition's rows are reached through its parent.
  if (scope == nullptr) return table.kind != Table::Kind::kPartition;
  // One tenant's tables stand for every tenant's.
  if (IsTenantTable(*scope, table)) return TenantOf(*scope, table) == scope->subject;
  return scope->FindOwned(table) != nullptr || scope->IsPublic(table);
}

// An enumeration of tenants would put their names in every prompt.
bool EnumeratesSubjects(const Table& table, const Column& column, const ScopePolicy* scope) {
  if (scope == nullptr) return false;
  const OwnedTable* owned = scope->FindOwned(table);
  return (owned != nullptr && OwnerColumn(*owned) == column.name) ||
         std::ranges::count(column.enum_labels, scope->subject) > 0;
}

bool HoldsProse(const Table& table, const Column& column) {
  const std::string type = AsciiLower(column.type);
  const bool is_string = type.find("char") != std::string::npos || type == "clob" ||
                         type.find("text") != std::string::npos;
  const bool is_reference = std::ranges::any_of(table.foreign_keys, [&](const ForeignKey& key) {
    return std::ranges::count(key.columns, column.name) > 0;
  });
  return column.kind == Value::Kind::kJson ||
         (is_string && column.enum_labels.empty() && !is_reference);
}

bool IsComparable(const Column& column) {
  constexpr std::array<std::string_view, 11> kOpaque = {"blob",   "box",     "bytea", "circle",
                                                        "json[]", "line",    "lseg",  "path",
                                                        "point",  "polygon", "xml"};
  return column.kind != Value::Kind::kJson &&
         std::ranges::count(kOpaque, AsciiLower(column.type)) == 0;
}

Field DeriveField(const Table& table, const Column& column, const ScopePolicy* scope) {
  Field field{.name = column.name,
              .column = column.name,
              .type = NaturalType(column),
              .description = std::string(Trim(column.comment)),
              .filter = IsComparable(column),
              .search = HoldsProse(table, column)};
  const bool can_enumerate =
      field.is_number() || field.type == Field::Type::kText || field.type == Field::Type::kList;
  if (can_enumerate && !EnumeratesSubjects(table, column, scope)) {
    for (const std::string& label : column.enum_labels) {
      if (std::ranges::count(field.values, label) == 0) field.values.push_back(label);
    }
  }
  return field;
}

Entity DeriveEntity(const Table& table, const ScopePolicy* scope) {
  Entity entity{.name = table.label,
                .table = table.label,
                .description = std::string(Trim(table.comment)),
                .key = table.primary_key};
  if (entity.key.empty() && !table.unique_keys.empty()) entity.key = table.unique_keys.front();
  for (const Column& column : table.columns) {
    entity.fields.push_back(DeriveField(table, column, scope));
  }
  return entity;
}

// The table's foreign keys, and the link that the policy follows, which a view has no key for.
std::vector<ForeignKey> References(const Table& table, const ScopePolicy* scope,
                                   const Catalogue& catalogue) {
  std::vector<ForeignKey> keys = table.foreign_keys;
  const OwnedTable* owned = scope == nullptr ? nullptr : scope->FindOwned(table);
  const std::optional<OwnerLink> link = owned == nullptr ? std::nullopt : LinkOf(*owned);
  if (!link) return keys;
  const Table* parent = catalogue.Find(link->parent);
  const std::vector<std::string> columns = {link->column};
  if (parent != nullptr && std::ranges::count(keys, columns, &ForeignKey::columns) == 0) {
    keys.push_back({columns, parent->label, {link->parent_column}});
  }
  return keys;
}

bool HasFields(const Entity& entity, const std::vector<std::string>& names) {
  return !names.empty() && std::ranges::all_of(names, [&](const std::string& name) {
    return entity.FindField(name) != nullptr;
  });
}

void AddRelationship(Entity& entity, Relationship relationship) {
  const std::string wanted = relationship.name;
  for (int n = 2;
       std::ranges::count(entity.relationships, relationship.name, &Relationship::name) > 0; ++n) {
    relationship.name = fmt::format("{}_{}", wanted, n);
  }
  entity.relationships.push_back(std::move(relationship));
}

// Adds both directions. Each is named after where it leads, and after the key's columns where
// that alone would be ambiguous.
void Relate(Entity& child, Entity& parent, const ForeignKey& key, bool is_ambiguous) {
  const std::string columns = fmt::format("{}", fmt::join(key.columns, "_"));
  AddRelationship(child, {.name = is_ambiguous ? parent.name + "_of_" + columns : parent.name,
                          .to = parent.name,
                          .via = key.columns,
                          .references = key.target_columns});
  AddRelationship(parent, {.name = is_ambiguous ? child.name + "_by_" + columns : child.name,
                           .to = child.name,
                           .via = key.target_columns,
                           .references = key.columns});
}

}  // namespace

EntityModel Derive(const Database& database, const ScopePolicy* scope) {
  const Catalogue& catalogue = database.catalogue();
  EntityModel model;
  for (const Table& table : catalogue.tables) {
    if (!IsModelled(table, scope)) continue;
    Entity& entity = model.entities.emplace_back(DeriveEntity(table, scope));
    if (scope != nullptr && IsTenantTable(*scope, table) && catalogue.Find(table.name) == nullptr) {
      entity.name = table.name;
    }
  }
  for (Entity& child : model.entities) {
    const std::vector<ForeignKey> keys = References(*catalogue.Find(child.table), scope, catalogue);
    for (const ForeignKey& key : keys) {
      const auto parent = std::ranges::find(model.entities, key.target, &Entity::table);
      if (parent == model.entities.end() || key.columns.size() != key.target_columns.size() ||
          !HasFields(child, key.columns) || !HasFields(*parent, key.target_columns)) {
        continue;
      }
      Relate(child, *parent, key,
             key.target == child.table ||
                 std::ranges::count(keys, key.target, &ForeignKey::target) > 1);
    }
  }
  return model;
}

}  // namespace gtest_ctx::entities
