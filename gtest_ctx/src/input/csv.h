// Tables as spreadsheets save them.
#ifndef GTEST_CTX_INPUT_CSV_H_
#define GTEST_CTX_INPUT_CSV_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/error.h"

namespace gtest_ctx::input {

struct CsvRow {
  std::map<std::string, std::string, std::less<>> cells;  // By header, trimmed and in lower case.
  Location where;

  // "" when there is no such column.
  std::string operator[](std::string_view header) const;
};

// The rows below the first one that holds every header in `needed`, which is in lower case. That
// row also decides between commas, semicolons, tabs and bars. Title rows, blank rows and repeats of
// the header row are skipped. "sql|query" accepts either header, and files its cells under "sql".
//
// Throws BadInput when there is no such row, a quote is left open or a row has too many cells.
std::vector<CsvRow> ParseCsv(std::string_view text, const std::string& file,
                             const std::vector<std::string>& needed);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_CSV_H_
