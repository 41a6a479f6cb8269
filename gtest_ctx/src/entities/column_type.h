#ifndef GTEST_CTX_ENTITIES_COLUMN_TYPE_H_
#define GTEST_CTX_ENTITIES_COLUMN_TYPE_H_

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/entity_model.h"

namespace gtest_ctx::entities {

// The type of a field that says nothing more than the catalogue does.
inline Field::Type NaturalType(const Column& column) {
  if (column.type.ends_with("[]")) return Field::Type::kList;
  switch (column.kind) {
    case Value::Kind::kBoolean:
      return Field::Type::kBoolean;
    case Value::Kind::kInteger:
      return Field::Type::kInteger;
    case Value::Kind::kDecimal:
      return column.type.ends_with(",0)") ? Field::Type::kInteger : Field::Type::kDecimal;
    case Value::Kind::kDate:
      return Field::Type::kDate;
    case Value::Kind::kTimestamp:
      return Field::Type::kTimestamp;
    case Value::Kind::kJson:
      return Field::Type::kJson;
    default:
      return Field::Type::kText;
  }
}

}  // namespace gtest_ctx::entities

#endif  // GTEST_CTX_ENTITIES_COLUMN_TYPE_H_
