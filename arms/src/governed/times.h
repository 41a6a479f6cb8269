// Dates, timestamps and epoch milliseconds, which a model names in ISO 8601 and UTC alike.
#ifndef GTEST_CTX_ARMS_GOVERNED_TIMES_H_
#define GTEST_CTX_ARMS_GOVERNED_TIMES_H_

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "arms/src/governed/sql_builder.h"

namespace gtest_ctx::arms {

using Moment = std::chrono::sys_time<std::chrono::microseconds>;

// All that a text names: "2026-08-31" lasts a day, and "2026-08-31T10:00:00Z" a second.
struct TimeSpan {
  Moment start;
  Moment end;  // The first moment after it.
};

std::optional<TimeSpan> ParseTimeSpan(std::string_view text);

// A predicate such as "field >= moment". REQUIRES: field.is_time().
std::string CompareTime(SqlBuilder& builder, const Alias& alias, const Field& field,
                        std::string_view comparison, Moment moment);

// The first `size` characters of the field's date: 4 for its year, 7 its month and 10 its day.
std::string DatePrefix(const SqlBuilder& builder, const Alias& alias, const Field& field, int size);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_GOVERNED_TIMES_H_
