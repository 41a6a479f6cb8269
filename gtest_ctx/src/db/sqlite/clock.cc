#include "db/sqlite/clock.h"

#include <cstddef>

#include "base/text.h"
#include "db/words.h"
#include "sql/sqlite_tokens.h"

namespace gtest_ctx::db::sqlite {

bool ReadsClock(std::string_view sql) {
  const Words words(sql::ScanSqlite(sql));
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words.Is(at, {"current_date", "current_time", "current_timestamp"})) return true;
    const bool has_format = words.Is(at, {"strftime"});
    const bool takes_time =
        has_format || words.Is(at, {"date", "time", "datetime", "julianday", "unixepoch"});
    if (!takes_time || !words.Is(at + 1, {"("})) continue;
    if (words.Is(at + (has_format ? 3 : 2), {")"})) return true;
    if (AsciiLower(words.Meaning(at + (has_format ? 4 : 2))) == "now") return true;
  }
  return false;
}

}  // namespace gtest_ctx::db::sqlite
