// How every engine's values are spelled, and the limits on a result.
#ifndef GTEST_CTX_DB_RESULTS_H_
#define GTEST_CTX_DB_RESULTS_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "gtest_ctx/database.h"

namespace gtest_ctx::db {

inline constexpr std::size_t kMaxResultRows = 1'000'000;
inline constexpr std::size_t kMaxResultBytes = std::size_t{256} << 20U;
inline constexpr std::size_t kBytesPerValue = 40;  // Fixed, so every build stops at the same row.

Value BlobValue(std::string_view bytes);
// Without the zeros that end its fraction.
Value DecimalValue(std::string_view text);
// The integer `digits`, of which the last `scale` are decimal places.
Value ScaledValue(std::string digits, std::size_t scale);
// In the fewest digits that give the same number back.
Value FloatValue(float number);
Value FloatValue(double number);
// These two give plain text for what is not in ISO form, such as "infinity".
Value DateValue(std::string_view text);
Value TimestampValue(std::string_view text);
// "09:30:05.25". `fraction` has `digits` decimal places, and the hours may pass 24.
std::string TimeOfDayText(std::int64_t seconds, std::int64_t fraction, int digits);

class RowCollector {
 public:
  explicit RowCollector(ResultSet& data) : data_(data) {}

  // False once the result is past a limit.
  bool Add(Row row);

 private:
  ResultSet& data_;
  std::size_t bytes_ = 0;
};

QueryResult Refused(std::string why);
QueryResult TooLarge();
QueryResult TimedOut(std::chrono::milliseconds timeout);

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_RESULTS_H_
