// What both engines do to give their results one spelling and one bound.
#ifndef GTEST_CTX_DB_RESULTS_H_
#define GTEST_CTX_DB_RESULTS_H_

#include <chrono>
#include <cstddef>
#include <string_view>

#include "gtest_ctx/database.h"

namespace gtest_ctx::db {

inline constexpr std::size_t kMaxResultRows = 1'000'000;
inline constexpr std::size_t kMaxResultBytes = std::size_t{256} << 20U;
inline constexpr std::size_t kBytesPerValue = 40;  // Fixed, so every build stops at the same row.

Value BlobValue(std::string_view bytes);
// Without the zeros that end its fraction.
Value DecimalValue(std::string_view text);
// These two give plain text for what is not in ISO form, such as "infinity".
Value DateValue(std::string_view text);
Value TimestampValue(std::string_view text);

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
