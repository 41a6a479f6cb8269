#include "plugin/failures.h"

#include <charconv>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace gtest_ctx::plugin {

store::Failure ReadFailure(const testing::TestPartResult& part) {
  constexpr std::string_view kExpected = "Expected: ";
  constexpr std::string_view kTurnsFailed = "  Turns that failed: ";
  store::Failure failure{.message = part.message()};
  const std::vector<std::string> lines = Split(failure.message, '\n');
  const bool is_expect_that = part.nonfatally_failed() && lines.size() > 2 &&
                              lines[0].starts_with("Value of: ") && lines[1].starts_with(kExpected);
  if (!is_expect_that) return failure;

  std::string_view description = std::string_view(lines[1]).substr(kExpected.size());
  for (const std::string_view wrapper :
       {"only contains elements that ", "contains at least one element that "}) {
    if (description.starts_with(wrapper)) description.remove_prefix(wrapper.size());
  }
  const std::size_t end = description.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
  if (end == 0 || end == std::string_view::npos || description.substr(end, 2) != ": ") {
    return failure;
  }
  failure.check = description.substr(0, end);
  failure.expectation = description.substr(end + 2);
  for (const std::string& line : lines) {
    if (!line.starts_with(kTurnsFailed)) continue;
    std::from_chars(line.data() + kTurnsFailed.size(), line.data() + line.size(),
                    failure.turns.emplace());
  }
  return failure;
}

}  // namespace gtest_ctx::plugin
