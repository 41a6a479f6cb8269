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
    kStopwatch,  // A number that the text calls the time taken.
    kTiming,     // A time of day, or a number beside a word such as "seconds".
    kOther,
  };

  Kind kind = Kind::kOther;
  std::size_t offset = 0;  // In the first text.
  // For kOther, these have the words around it too.
  std::string before = {};
  std::string after = {};
};

// In order. Ends with the first that is kOther, after which the texts cannot be lined up.
std::vector<Change> CompareTexts(std::string_view before, std::string_view after);

// Whether a kMoment is within a day of `now`, which allows for any time zone.
bool IsAboutNow(const std::string& moment, std::chrono::sys_seconds now);

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_TEXT_COMPARISON_H_
