// Reads the text that the server writes for an interval.
#ifndef GTEST_CTX_DB_POSTGRES_INTERVAL_H_
#define GTEST_CTX_DB_POSTGRES_INTERVAL_H_

#include <optional>
#include <string_view>

#include "types/value_meaning.h"

namespace gtest_ctx::db::postgres {

// In any IntervalStyle. Nothing for other text, such as "infinity".
std::optional<meaning::Interval> ParseInterval(std::string_view text);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_INTERVAL_H_
