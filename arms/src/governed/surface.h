// The entities that a governed arm offers, each tied to its table and its owner.
#ifndef GTEST_CTX_ARMS_GOVERNED_SURFACE_H_
#define GTEST_CTX_ARMS_GOVERNED_SURFACE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/arm.h"
#include "gtest_ctx/entity_model.h"

namespace gtest_ctx::arms {

struct Collection {
  const Entity& entity;
  const Table& table;
  std::string stem;  // What its tools' names end with.
  // The fields that an argument may mention: all but those that hold a subject.
  std::vector<const Field*> open_fields;

  // Whether the field is part of the key or of a relationship, and so no quantity.
  bool IsIdentifier(const Field& field) const;
};

// Does not change once its tools are made.
struct Surface {
  const Database& database;
  const ScopePolicy* scope;
  std::vector<Collection> collections;
  std::int64_t page_size;
  bool keeps_results;  // Whether results get handles, which costs tokens.

  const Collection* Find(std::string_view entity) const;
};

// The entities whose tables the arm can see. Throws BadInput when there is none, or when the suite
// has a scope that does not say who owns one.
std::vector<Collection> Collect(const ArmContext& context);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_GOVERNED_SURFACE_H_
