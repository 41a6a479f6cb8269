#include <algorithm>

#include "entities/entities.h"

namespace gtest_ctx::entities {
namespace {

bool LacksAny(const Entity* entity, const std::vector<std::string>& fields) {
  return entity == nullptr || std::ranges::any_of(fields, [&](const std::string& name) {
           return entity->FindField(name) == nullptr;
         });
}

}  // namespace

EntityModel WithoutHidden(EntityModel model, const ScopePolicy& scope, const Catalogue& catalogue) {
  for (Entity& entity : model.entities) {
    const Table* table = catalogue.Find(entity.table);
    if (table == nullptr) continue;
    std::erase_if(entity.fields,
                  [&](const Field& field) { return scope.IsHidden(*table, field.column); });
    const auto is_gone = [&](const std::string& name) { return LacksAny(&entity, {name}); };
    if (LacksAny(&entity, entity.key)) entity.key.clear();
    if (is_gone(entity.sort)) entity.sort.clear();
    std::erase_if(entity.preview, is_gone);
  }
  std::erase_if(model.entities, [](const Entity& entity) { return entity.fields.empty(); });
  for (Entity& entity : model.entities) {
    std::erase_if(entity.relationships, [&](const Relationship& it) {
      return LacksAny(&entity, it.via) || LacksAny(model.Find(it.to), it.references);
    });
  }
  return model;
}

}  // namespace gtest_ctx::entities
