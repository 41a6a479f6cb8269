// Compares two texts that may differ in ids and times.
#ifndef GTEST_CTX_GATEWAY_TEXT_COMPARISON_H_
#define GTEST_CTX_GATEWAY_TEXT_COMPARISON_H_

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::gateway {

// A place where the texts differ.
struct Change {
  // What both texts have there, going by its form alone.
  enum class Kind {
    kId,         // A UUID, or a run of random letters and digits.
    kMoment,     // A date, with or without a time.
    kClock,      // A time of day.
    kStopwatch,  // A number that the text calls the time taken.
    kDuration,   // Another number beside a word such as "seconds".
    kOther,
  };

  Kind kind = Kind::kOther;
  std::size_t offset = 0;   // In the first text.
  std::string before = {};  // Both are empty for kOther.
  std::string after = {};
  std::string around_before = {};  // With the words on each side.
  std::string around_after = {};
};

// In order. Ends with the first that is kOther, after which the texts cannot be lined up.
std::vector<Change> CompareTexts(std::string_view before, std::string_view after);

// Whether the text of a kMoment or a kClock could be `now`, or shortly before, in some time zone.
bool IsAboutNow(const std::string& time, std::chrono::sys_seconds now);

// Whether such a text has a time of day.
bool HasTimeOfDay(const std::string& time);

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_TEXT_COMPARISON_H_
