#include "gtest_ctx/coverage.h"

#include <algorithm>
#include <stdexcept>

namespace gtest_ctx {

std::string Coverage::Read::Describe() const {
  switch (source) {
    case Source::kStatement:
      return "a statement";
    case Source::kSampleRows:
      return "samples of " + name;
    case Source::kTool:
      return "tool " + name;
    case Source::kAgent:
    case Source::kSilence:
    case Source::kReportedStatement:
      return "what the agent did not report";
    case Source::kShownValues:
      return "values of " + name;
  }
  throw std::logic_error("a read has no source");
}

const Coverage::Read* Coverage::FindUnchecked() const {
  const auto found = std::ranges::find(reads, Level::kUnchecked, &Read::level);
  return found == reads.end() ? nullptr : &*found;
}

std::vector<Coverage::Read> Coverage::Unproved() const {
  std::vector<Read> unproved;
  for (const Read& read : reads) {
    const bool is_covered =
        read.source == Source::kStatement ||
        (read.source == Source::kSampleRows && read.level <= Level::kExecuted) ||
        (read.source == Source::kTool && read.level == Level::kProved);
    if (!is_covered && std::ranges::count(unproved, read.Describe(), &Read::Describe) == 0) {
      unproved.push_back(read);
    }
  }
  return unproved;
}

}  // namespace gtest_ctx
