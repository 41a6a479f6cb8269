// The data that report.html carries for its script. Each is JSON that is safe inside <script>.
#ifndef GTEST_CTX_REPORT_PAGE_DATA_H_
#define GTEST_CTX_REPORT_PAGE_DATA_H_

#include <cstddef>
#include <string>
#include <vector>

#include "report/summary.h"

namespace gtest_ctx::report {

// What keeps the page quick, however large the run.
struct PageLimits {
  std::size_t cases = 12'000;
  std::size_t turns = 12'000;
  // Cases that went well may fill two thirds of this, which leaves room for those that did not.
  std::size_t transcript_bytes = 36'000'000;
};

struct PageData {
  std::string figures;      // The arms and the grid.
  std::string transcripts;  // Parsed only when a question is opened.
  std::string left_out;     // Sentences; empty when the page holds the whole run.
};

// Reads the runs' turns a second time.
PageData CollectPageData(const Summary& summary, const PageLimits& limits);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_PAGE_DATA_H_
