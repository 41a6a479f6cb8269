// Names in an entity model.
#ifndef GTEST_CTX_ENTITIES_NAMES_H_
#define GTEST_CTX_ENTITIES_NAMES_H_

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/entity_model.h"

namespace gtest_ctx::entities {

// In the order of Field::Type.
inline constexpr std::array<std::string_view, 10> kTypeNames = {
    "text", "integer",   "decimal",  "money", "boolean",
    "date", "timestamp", "epoch_ms", "json",  "list"};

inline std::string_view TypeName(Field::Type type) {
  return kTypeNames.at(static_cast<std::size_t>(type));
}

template <typename Named>
std::vector<std::string> NamesOf(const std::vector<Named>& items) {
  std::vector<std::string> names;
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

}  // namespace gtest_ctx::entities

#endif  // GTEST_CTX_ENTITIES_NAMES_H_
