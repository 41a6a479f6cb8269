#include "plugin/failures.h"

#include <algorithm>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "gmock/gmock.h"
#include "gtest/gtest-spi.h"

namespace gtest_ctx::plugin {
namespace {

constexpr std::string_view kPlaceholder = "<the check>";

struct Placeholder {
  using is_gtest_matcher = void;
  static bool MatchAndExplain(int /*value*/, std::ostream* /*why*/) { return false; }
  static void DescribeTo(std::ostream* out) { *out << kPlaceholder; }
  static void DescribeNegationTo(std::ostream* /*out*/) {}
};

// The line in which this gMock describes a check that is alone, under Each, and under Contains.
std::vector<std::string> LinesOfALoneCheck() {
  testing::TestPartResultArray failures;
  {
    const testing::ScopedFakeTestPartResultReporter interceptor(&failures);
    EXPECT_THAT(0, Placeholder());
    EXPECT_THAT(std::vector{0}, testing::Each(Placeholder()));
    EXPECT_THAT(std::vector{0}, testing::Contains(Placeholder()));
  }
  std::vector<std::string> lines;
  for (int i = 0; i < failures.size(); ++i) {
    for (std::string& line : Split(failures.GetTestPartResult(i).message(), '\n')) {
      if (line.find(kPlaceholder) != std::string::npos) lines.push_back(std::move(line));
    }
  }
  return lines;
}

}  // namespace

CheckOutcome ReadFailure(const testing::TestPartResult& part, const checks::OutcomeTags& tags) {
  static const std::vector<std::string> kLoneLines = LinesOfALoneCheck();
  const std::vector<std::string> lines = Split(part.message(), '\n');
  CheckOutcome failure;
  for (const checks::OutcomeTags::Tagged& it : tags.tagged()) {
    const std::string description = it.tag + it.outcome.check + ": " + it.outcome.expectation;
    const auto is_printed = [&](const std::string& line) {
      return std::ranges::count(lines, ReplaceAll(line, kPlaceholder, description)) > 0;
    };
    if (part.nonfatally_failed() && std::ranges::any_of(kLoneLines, is_printed))
      failure = tags.OutcomeOf(it);
  }
  failure.expectation = tags.WithoutTags(failure.expectation);
  failure.message = tags.WithoutTags(part.message());
  return failure;
}

}  // namespace gtest_ctx::plugin
