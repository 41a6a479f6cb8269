#include "gtest_ctx/entity_model.h"

#include <algorithm>

namespace gtest_ctx {

const Field* Entity::FindField(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

const Entity* EntityModel::Find(std::string_view entity) const {
  const auto found = std::ranges::find(entities, entity, &Entity::name);
  return found == entities.end() ? nullptr : &*found;
}

}  // namespace gtest_ctx
