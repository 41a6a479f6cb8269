// Money, padded text, arrays and intervals, in the forms that a reply would state them.
#ifndef GTEST_CTX_ACCURACY_PLAIN_VALUE_H_
#define GTEST_CTX_ACCURACY_PLAIN_VALUE_H_

#include <optional>

#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

// Money becomes a decimal and padded text loses its padding. Anything else is unchanged.
Value Plain(const Value& value);

// An array's elements at every depth, in order, each Plain and NULLs included. Nothing if it is no
// array.
std::optional<Row> ElementsOf(const Value& value);

// The rows as a reply would lay them out. A list's elements each have a row, and the fields of a
// struct, or a map's key and value, each have a column, so that it counts which goes with which.
ResultSet Unnested(const ResultSet& data);

// An interval's length, with a month as 30 days. Nothing if it is no interval.
std::optional<double> SecondsIn(const Value& value);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_PLAIN_VALUE_H_
