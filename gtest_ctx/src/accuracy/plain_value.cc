#include "accuracy/plain_value.h"

#include "types/value_meaning.h"

namespace gtest_ctx::accuracy {
namespace {

void AppendElements(const meaning::List& list, Row& flat) {
  for (const Value& element : list.elements) {
    if (const auto* inner = MeaningAs<meaning::List>(element)) {
      AppendElements(*inner, flat);
    } else {
      flat.push_back(Plain(element));
    }
  }
}

}  // namespace

Value Plain(const Value& value) {
  const auto* unformatted = MeaningAs<meaning::Unformatted>(value);
  return unformatted != nullptr ? unformatted->value : value;
}

std::optional<Row> ElementsOf(const Value& value) {
  const auto* list = MeaningAs<meaning::List>(value);
  if (list == nullptr) return std::nullopt;
  Row flat;
  AppendElements(*list, flat);
  return flat;
}

std::optional<double> SecondsIn(const Value& value) {
  const auto* interval = MeaningAs<meaning::Interval>(value);
  if (interval == nullptr) return std::nullopt;
  return static_cast<double>(interval->seconds) +
         (static_cast<double>(interval->microseconds) / 1e6);
}

}  // namespace gtest_ctx::accuracy
