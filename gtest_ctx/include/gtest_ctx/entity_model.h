// The records that governed tools are generated from. docs/entities.md gives the file's format.
#ifndef GTEST_CTX_ENTITY_MODEL_H_
#define GTEST_CTX_ENTITY_MODEL_H_

#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/error.h"

namespace gtest_ctx {

struct Field {
  enum class Type {
    kText,  // Also uuid, enums and whatever has no type here.
    kInteger,
    kDecimal,
    kMoney,  // A decimal with two places.
    kBoolean,
    kDate,
    kTimestamp,
    kEpochMs,  // An integer that counts milliseconds since 1970, UTC.
    kJson,
    kList,  // An array.
  };

  std::string name;
  std::string column;
  Type type = Type::kText;
  std::string description = {};
  std::vector<std::string> values = {};  // When not empty, all that it can hold.
  bool filter = false;                   // Whether tools can filter, sort and group by it.
  bool search = false;                   // Whether text search reads it.
  Location where = {};

  bool is_number() const {
    return type == Type::kInteger || type == Type::kDecimal || type == Type::kMoney;
  }
  bool is_time() const {
    return type == Type::kDate || type == Type::kTimestamp || type == Type::kEpochMs;
  }
};

// Leads to the records of the entity `to` whose `references` fields equal this one's `via` fields.
struct Relationship {
  std::string name;
  std::string to;
  std::vector<std::string> via;
  std::vector<std::string> references;
  Location where = {};
};

struct Entity {
  std::string name;
  std::string table;
  std::string description = {};
  std::vector<std::string> key = {};  // Empty when records have no identity, as in many views.
  std::vector<Field> fields = {};
  std::vector<Relationship> relationships = {};
  std::vector<std::string> preview = {};  // The fields that a page of records shows; else all.
  std::string sort = {};                  // The field that pages are sorted by; else the key.
  bool descending = false;
  Location where = {};

  const Field* FindField(std::string_view field) const;
};

// Every name in a loaded or derived model refers to something in it.
struct EntityModel {
  std::vector<Entity> entities;

  const Entity* Find(std::string_view entity) const;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_ENTITY_MODEL_H_
