// The result of a question about the database or the role.
#ifndef GTEST_CTX_DB_SNOWFLAKE_LISTING_H_
#define GTEST_CTX_DB_SNOWFLAKE_LISTING_H_

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/error.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::db::snowflake {

// A row, by its columns' names in lower case. SHOW gains columns from release to release.
struct ListingRow {
  std::map<std::string, std::string> fields;

  const std::string& operator[](const std::string& column) const {
    const auto found = fields.find(column);
    if (found != fields.end()) return found->second;
    throw Outage(fmt::format("Snowflake's catalogue lacks the column '{}'", column));
  }
};

inline std::vector<ListingRow> ListingOf(const ResultSet& data) {
  std::vector<ListingRow> entries;
  for (const Row& row : data.rows) {
    ListingRow& entry = entries.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      entry.fields[AsciiLower(data.columns[i])] = row[i].text;
    }
  }
  return entries;
}

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_LISTING_H_
